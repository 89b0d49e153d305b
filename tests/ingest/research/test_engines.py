import datetime as dt
import logging

import pytest

from dubito.errors import InputError
from dubito.ingest.fetch import FetchError
from dubito.ingest.research.engines import engine
from dubito.ingest.research.source import Link
from dubito.ingest.sources.outside import Outside
from dubito.records import Claim

CLAIM = Claim(text="Italy's covid-19 debt didn't fall 5% -site:x !go")
KEY, URL = "not-a-real-key", "https://news.example/debt"
ODD = [{}, {"url": "file:///notes.txt"}, {"url": 7}]
REPLIES = {
    "brave": {
        "web": {"results": [*ODD, {"url": URL, "description": "It <b>rose</b>", "page_age": "2021-03-04T10:00:00"}]}
    },
    "tavily": {"results": [*ODD, {"url": URL, "content": "It rose", "published_date": "2021-03-04"}]},
    "searxng": {"results": [*ODD, {"url": URL, "content": "It rose", "publishedDate": "2021-03-04T10:00:00"}]},
}
PATHS = {"brave": "/brave", "tavily": "/tavily", "searxng": "/searxng/search"}


@pytest.mark.parametrize("name", REPLIES)
def test_results_are_read_and_cached_and_the_key_stays_in_a_header(server, settings, name, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    server.routes[PATHS[name]] = lambda query: {} if query.get("pageno") == "2" else REPLIES[name]
    found = engine(settings(engine=name).sources).search("debt", "it")
    assert found == [Link(URL, "It rose", dt.date(2021, 3, 4))]
    sent = len(server.requests)
    assert (engine(settings(engine=name).sources).search("debt", "it"), len(server.requests)) == (found, sent)
    headers = server.requests[0].headers
    expected = {"brave": ("X-Subscription-Token", KEY), "tavily": ("Authorization", f"Bearer {KEY}")}
    assert [(header, value) for header, value in headers.items() if KEY in value] == list(
        filter(None, [expected.get(name)])
    )
    assert KEY not in caplog.text + repr(server.requests[0].query) + "".join(
        p.read_text() for p in tmp_path.rglob("*.json")
    )


@pytest.mark.parametrize(
    ("name", "reply", "cause"),
    [
        ("brave", (422, {}, KEY.encode()), "key was refused"),
        ("brave", (429, {"Retry-After": "3600"}, b""), "rate limit"),
        ("brave", (502, {}, b"<html>"), "HTTP 502"),
        ("brave", {"type": "search"}, "found nothing"),
        ("tavily", (401, {}, KEY.encode()), "key was refused"),
        ("tavily", (432, {}, b""), "quota"),
        ("searxng", (403, {}, b""), "search.formats"),
        ("searxng", {"results": [], "unresponsive_engines": [["one", "timeout"]]}, "engines did not answer"),
    ],
)
def test_a_fault_is_a_warning_that_names_it(server, settings, name, reply, cause):
    server.routes[PATHS[name]] = lambda _: reply
    inquiry = Outside(settings("web", engine=name)).inquiry(CLAIM)
    assert inquiry.paragraphs([]) == []
    assert cause in inquiry.warnings[0] and name in inquiry.warnings[0].lower()
    assert KEY not in "".join(inquiry.warnings)


def test_searxng_gets_one_search_with_no_operator_and_no_result_leads_into_the_private_network(server, settings):
    server.routes["/searxng/search"] = lambda query: {"results": [{"url": f"{server.url}/page{query['pageno']}"}]}
    inquiry = Outside(settings("searxng")).inquiry(CLAIM)
    assert inquiry.paragraphs([]) == []
    assert ["private network" in warning for warning in inquiry.warnings] == [True, True]
    assert [request.query["q"] for request in server.requests] == ["Italy's covid-19 debt didn't fall 5% site x go"] * 2


def test_duckduckgo_needs_no_key(server, settings, monkeypatch):
    monkeypatch.setattr("ddgs.engines.duckduckgo.Duckduckgo.search_url", f"{server.url}/html/")
    page = f'<html><div class="result__body"><h2>Debt</h2><a href="{URL}">It rose</a></div></html>'
    server.routes["/html/"] = lambda query: page.encode() if query["q"] == "debt" else (202, {}, b"")
    duck = engine(settings(engine="duckduckgo", brave_key="").sources)
    assert duck.search("debt", "en") == [Link(URL, "Debt It rose")]
    with pytest.raises(FetchError, match="limits a caller"):
        duck.search("refused", "en")


def test_no_other_engine_is_asked_in_place_of_duckduckgo(settings, monkeypatch):
    monkeypatch.setattr("ddgs.engines.ENGINES", {"text": {}})
    monkeypatch.setattr("ddgs.DDGS", lambda **_: pytest.fail("The library was asked."))
    with pytest.raises(FetchError, match="upgrade ddgs"):
        engine(settings(engine="duckduckgo").sources).search("debt", "en")


@pytest.mark.parametrize("key", [f"“{KEY}”", f"{KEY}\n{KEY}", " "])
def test_a_key_that_was_pasted_badly_is_named_and_not_shown(settings, key):
    with pytest.raises(InputError, match="DUBITO_SOURCES__BRAVE_KEY") as refusal:
        engine(settings(engine="brave", brave_key=key).sources)
    assert KEY not in str(refusal.value)
