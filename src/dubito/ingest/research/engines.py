"""Web search engines."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from dubito.errors import InputError
from dubito.ingest.fetch import FetchError, is_url
from dubito.ingest.lists.claimreview import day, words
from dubito.ingest.research.source import SEARCHES, Link
from dubito.ingest.sources.service import Service, api_key, json_object, objects
from dubito.lexicon import LANGUAGES
from dubito.settings.desk import EngineName, SourceSettings

RESULTS = 10
_AT_ONCE = 3
_BAD_KEY, _SPENT = "its key was refused, so check it", "the plan's quota or rate limit is spent"


class Engine(Protocol):
    """Finds addresses."""

    name: str
    searches: int

    def search(self, query: str, language: str) -> list[Link]:
        """Best first."""


def _links(results: Iterable[Mapping[str, Any]], address: str, excerpt: str, date: str = "") -> list[Link]:
    return [
        Link(each[address], " ".join(filter(None, map(words, map(each.get, ("title", excerpt))))), day(each.get(date)))
        for each in results
        if is_url(each.get(address)) and each[address].isprintable()
    ]


class Brave:
    """Brave Search's API."""

    name, searches = "Brave Search", SEARCHES

    def __init__(self, settings: SourceSettings) -> None:
        headers = {"X-Subscription-Token": api_key(settings.brave_key, "Brave"), "Accept": "application/json"}
        remedies = {401: _BAD_KEY, 422: _BAD_KEY, 402: _SPENT, 429: _SPENT}
        self._url, self._service = settings.brave_url, Service(settings, headers, remedies, at_once=_AT_ONCE)

    def search(self, query: str, language: str) -> list[Link]:
        """It refuses a language that it does not know."""
        params = {"q": query, "count": str(RESULTS), "result_filter": "web", "text_decorations": "false"}
        reply = self._service.ask(self._url, params | ({"search_lang": language} if language in LANGUAGES else {}))
        return _links(objects(reply, "web", "results"), "url", "description", "page_age")


class Tavily:
    """Tavily's API."""

    name, searches = "Tavily", SEARCHES

    def __init__(self, settings: SourceSettings) -> None:
        headers = {"Authorization": f"Bearer {api_key(settings.tavily_key, 'Tavily')}"}
        remedies = {401: _BAD_KEY, 429: _SPENT, 432: _SPENT, 433: _SPENT}
        self._url = settings.tavily_url
        self._service = Service(settings, headers, remedies, post=True, at_once=_AT_ONCE)

    def search(self, query: str, language: str) -> list[Link]:
        """It goes by the query's own language."""
        reply = self._service.ask(self._url, {"query": query, "max_results": RESULTS})
        return _links(objects(reply, "results"), "url", "content", "published_date")


class DuckDuckGo:
    """Its result pages, as the ddgs library reads them. That is no official API, and needs no key."""

    name, searches = "DuckDuckGo", SEARCHES

    def __init__(self, settings: SourceSettings) -> None:
        self._timeout = max(round(settings.timeout), 1)

    def search(self, query: str, language: str) -> list[Link]:
        """The library does not tell a refusal from an empty list."""
        from ddgs import DDGS
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException

        # A release that has this engine switched off would send the query to all its others instead.
        if "duckduckgo" not in ENGINES["text"]:
            raise FetchError("this release of ddgs cannot search it, so upgrade ddgs or choose another engine")
        region = {"en": "us-en", "it": "it-it"}.get(language, "wt-wt")
        try:
            found = DDGS(timeout=self._timeout).text(query, region=region, max_results=RESULTS, backend="duckduckgo")
        except DDGSException:
            raise FetchError("it gave no results, as it also does when it is down or limits a caller") from None
        return _links(found, "href", "body")


def _answered(body: bytes) -> dict[str, Any]:
    """With its engines down it still answers 200. That is no "nothing found", and must not be cached as one."""
    reply = json_object(body)
    if reply.get("unresponsive_engines") and not reply.get("results"):
        raise FetchError("its search engines did not answer")
    return reply


class Searxng:
    """The desk's own instance. It gets one search a claim, as its limiter allows few."""

    name, searches = "SearXNG", 1

    def __init__(self, settings: SourceSettings) -> None:
        if not settings.searxng_url:
            raise InputError("SearXNG needs the address of your instance. Set DUBITO_SOURCES__SEARXNG_URL.")
        self._url = settings.searxng_url.rstrip("/").removesuffix("/search") + "/search"
        remedies = {403: "add json to search.formats in its settings.yml"}
        remedies[429] = "add this machine to pass_ip in limiter.toml"
        self._service = Service(settings, remedies=remedies)

    def search(self, query: str, language: str) -> list[Link]:
        """A short first page is followed by the second."""
        found = self._page(query, language, 1)
        try:
            return found + self._page(query, language, 2) if 0 < len(found) < RESULTS / 2 else found[:RESULTS]
        except FetchError:
            return found

    def _page(self, query: str, language: str, number: int) -> list[Link]:
        params = {"q": query, "format": "json", "language": language, "pageno": str(number)}
        reply = self._service.dated(self._url, params, _answered)[0]
        return _links(objects(reply, "results"), "url", "content", "publishedDate")


_ENGINES: dict[EngineName, Callable[[SourceSettings], Engine]] = {
    "brave": Brave,
    "tavily": Tavily,
    "duckduckgo": DuckDuckGo,
    "searxng": Searxng,
}


def chosen(settings: SourceSettings) -> EngineName | None:
    """The engine that the settings name, or else the first that has what it needs."""
    ready: dict[EngineName, object]
    ready = {"brave": settings.brave_key, "tavily": settings.tavily_key, "searxng": settings.searxng_url}
    return settings.engine or next((name for name, given in ready.items() if given), None)


def engine(settings: SourceSettings) -> Engine:
    """The chosen one."""
    if not (name := chosen(settings)):
        raise InputError(
            "Web search has no engine yet. Run `dubito setup`, or set DUBITO_SOURCES__BRAVE_KEY, "
            "or DUBITO_SOURCES__ENGINE=duckduckgo for one that needs no key."
        )
    return _ENGINES[name](settings)
