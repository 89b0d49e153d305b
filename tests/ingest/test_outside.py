import logging
import socket

import pytest

from dubito.errors import InputError
from dubito.ingest.fetch import Fetcher
from dubito.ingest.sources.outside import Outside
from dubito.ingest.sources.searxng import Searxng
from dubito.records import Claim
from dubito.settings.desk import SourceSettings

CLAIM = Claim(text="The population of Italy fell by two million in the last decade !bang")
KEY = "not-a-real-key"


@pytest.fixture
def settings(server):
    def make(*use, **more):
        urls = {"google_url": f"{server.url}/google", "wikipedia_url": server.url + "/{language}/api.php"}
        return SourceSettings(
            use=use, contact="desk@example.org", google_key=KEY, searxng_url=server.url, **urls, **more
        )

    return make


def checked(text):
    return {"text": text, "claimReview": [{"textualRating": "Falso", "publisher": {"site": "desk.example"}}]}


def test_nothing_is_asked_unless_named(server, settings):
    outside = Outside(settings())
    assert (outside.checks(CLAIM), outside.paragraphs(CLAIM, []), server.requests) == (([], []), ([], []), [])


@pytest.mark.parametrize("name", ["google", "wikipedia", "searxng"])
def test_a_source_that_is_not_set_up_names_its_setting(name):
    with pytest.raises(InputError, match="DUBITO_SOURCES__"):
        Outside(SourceSettings(use=[name]))


def test_google_is_paged_and_cached_and_its_key_stays_in_the_header(server, settings, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    pages = {
        None: {"claims": [checked("One"), {}, checked(None)], "nextPageToken": "t"},
        "t": {"claims": [checked("Two")]},
    }
    server.routes["/google"] = lambda query: pages[query.get("pageToken")]
    entries, warnings = Outside(settings("google")).checks(CLAIM)
    assert [(e.claim, e.label, e.publisher) for e in entries] == [(t, "false", "desk.example") for t in ("One", "Two")]
    assert Outside(settings("google")).checks(CLAIM) == (entries, warnings)
    first, second = server.requests
    assert second.query == first.query | {"pageToken": "t"}
    assert first.headers["X-Goog-Api-Key"] == KEY
    assert KEY not in caplog.text + repr(settings()) + "".join(p.read_text() for p in tmp_path.rglob("*.json"))
    Outside(settings("google", cache_hours=0)).checks(CLAIM)
    assert (len(server.requests), list(tmp_path.rglob("*.json"))) == (4, [])


@pytest.mark.parametrize("reply", [(400, {}, KEY.encode()), b"<html>", {"error": {"message": KEY}}, [1]])
def test_a_source_that_is_down_warns_each_time_and_is_asked_once(server, settings, reply):
    server.routes["/google"] = lambda _: reply
    outside = Outside(settings("google"))
    for claim in (CLAIM, Claim(text="Le tasse sono salite", language="it")):
        entries, (warning,) = outside.checks(claim)
        assert not entries and "Google" in warning and KEY not in warning
    assert len(server.requests) == 1


def test_wikipedia_is_asked_with_fewer_words_until_it_finds(server, settings):
    def api(query):
        if "titles" in query:
            return {"query": {"pages": [{"extract": "Italy has 59 million people.\n\n== History ==\nIt once had 60."}]}}
        return {"query": {"search": [{"title": "Italy (people)"}] if len(query["srsearch"].split()) < 3 else []}}

    server.routes["/en/api.php"] = api
    paragraphs, warnings = Outside(settings("wikipedia")).paragraphs(CLAIM, [])
    assert [(p.paragraph, p.text) for p in paragraphs] == [(0, "Italy has 59 million people."), (1, "It once had 60.")]
    assert (paragraphs[0].source, warnings) == (f"{server.url}/wiki/Italy_%28people%29", [])
    assert server.requests[-2].query["srsearch"] == "italy population"
    assert "desk@example.org" in server.requests[0].headers["User-Agent"]


def test_searxng_results_are_read_but_never_from_the_private_network(server, settings):
    server.routes["/search"] = lambda query: {"results": [{"url": f"{server.url}/page{query['pageno']}"}, {}]}
    server.routes["/page1"] = server.routes["/page2"] = lambda _: b"Italy has 59 million people."
    paragraphs, warnings = Outside(settings("searxng")).paragraphs(CLAIM, [])
    assert not paragraphs and all("private network" in warning for warning in warnings) and len(warnings) == 2
    assert {request.path for request in server.requests} == {"/search"}
    assert "!" not in server.requests[0].query["q"]
    unguarded = Searxng(settings(), pages=Fetcher())
    assert [p.source for p in unguarded.find(CLAIM, [])] == [f"{server.url}/page1", f"{server.url}/page2"]


def test_searxng_without_json_says_how_to_turn_it_on(server, settings):
    server.routes["/search"] = lambda _: (403, {}, b"")
    assert "search.formats" in Outside(settings("searxng")).paragraphs(CLAIM, [])[1][0]


@pytest.mark.parametrize(("status", "remedy"), [(400, "key that is not valid"), (403, "enable the Fact Check")])
def test_googles_refusals_are_explained(server, settings, status, remedy):
    server.routes["/google"] = lambda _: (status, {}, {"error": {"code": status}})
    assert remedy in Outside(settings("google")).checks(CLAIM)[1][0]


def test_searxng_gets_the_claim_as_written_and_its_outage_is_not_cached(server, settings):
    claim = Claim(text="Italy's covid-19 debt didn't fall 5% -site:x !go")
    server.routes["/search"] = lambda _: {"results": [], "unresponsive_engines": [["one", "timeout"]]}
    for _ in range(2):
        assert "engines did not answer" in Outside(settings("searxng")).paragraphs(claim, [])[1][0]
    first, _ = server.requests
    assert first.query["q"] == "Italy's covid-19 debt didn't fall 5% site x go"
    assert first.headers["Accept-Language"] and "text/html" in first.headers["Accept"]


def test_a_socks_proxy_that_is_down_is_a_warning(server, settings, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{closed.getsockname()[1]}")
    for name in ("no_proxy", "NO_PROXY", "http_proxy", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert "connection failed" in Outside(settings("google")).checks(CLAIM)[1][0]
