import json
from types import SimpleNamespace

import httpx2
import pytest

from dubito.ingest.fetch import Fetcher
from dubito.ingest.sources.outside import Outside
from dubito.settings import load_settings


@pytest.fixture
def settings(server):
    """Settings in which every service is the loopback server."""

    def make(*use, evidence=None, **more):
        urls = {f"{name}_url": f"{server.url}/{name}" for name in ("brave", "tavily", "searxng", "wikipedia")}
        keys = {"brave_key": "not-a-real-key", "tavily_key": "not-a-real-key", "contact": "desk@example.org"}
        return load_settings(sources={"use": use, **urls, **keys, **more}, evidence=evidence)

    return make


@pytest.fixture
def web(server, settings):
    """A made-up web. `pages` maps an address to its paragraphs or a reply; a search gives `results(query)`."""
    state = SimpleNamespace(pages={}, fetched=[], results=lambda _: list(state.pages))

    def answer(request):
        state.fetched.append(url := str(request.url))
        page = state.pages[url]
        if isinstance(page, list):
            return httpx2.Response(200, text="\n\n".join(page))
        return page() if callable(page) else page

    def search(query):
        found = [each if isinstance(each, dict) else {"url": each} for each in state.results(query["q"])]
        return json.dumps({"web": {"results": found}}).encode()

    server.routes["/brave"] = search
    state.fetcher = Fetcher(transport=httpx2.MockTransport(answer), limit=100_000, patience=0)
    state.outside = lambda **more: Outside(settings("web", **more), state.fetcher)
    return state
