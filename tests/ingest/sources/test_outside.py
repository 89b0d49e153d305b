import logging
import socket

import pytest

from dubito.errors import InputError
from dubito.ingest.sources.outside import Outside
from dubito.records import Claim
from dubito.settings import load_settings

CLAIM = Claim(text="The population of Italy fell by two million in the last decade !bang")
KEY = "not-a-real-key"


@pytest.fixture
def settings(server):
    def make(*use, **more):
        return load_settings(sources={"use": use, "google_key": KEY, "google_url": f"{server.url}/google", **more})

    return make


def checked(text):
    return {"text": text, "claimReview": [{"textualRating": "Falso", "publisher": {"site": "desk.example"}}]}


def test_nothing_is_asked_unless_named(server, settings):
    outside = Outside(settings())
    assert (outside.checks(CLAIM), outside.inquiry(CLAIM).paragraphs([]), server.requests) == (([], []), [], [])


@pytest.mark.parametrize("name", ["google", "wikipedia", "searxng", "web"])
def test_a_source_that_is_not_set_up_names_its_setting(name):
    with pytest.raises(InputError, match="DUBITO_SOURCES__"):
        Outside(load_settings(sources={"use": [name]}))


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


@pytest.mark.parametrize(("status", "remedy"), [(400, "key that is not valid"), (403, "enable the Fact Check")])
def test_googles_refusals_are_explained(server, settings, status, remedy):
    server.routes["/google"] = lambda _: (status, {}, {"error": {"code": status}})
    assert remedy in Outside(settings("google")).checks(CLAIM)[1][0]


def test_a_socks_proxy_that_is_down_is_a_warning(server, settings, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{closed.getsockname()[1]}")
    for name in ("no_proxy", "NO_PROXY", "http_proxy", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert "connection failed" in Outside(settings("google")).checks(CLAIM)[1][0]
