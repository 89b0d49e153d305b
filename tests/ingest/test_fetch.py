import socket
import threading

import httpx2
import pytest

from dubito.ingest import fetch
from dubito.ingest.fetch import Fetcher, FetchError, is_public

PUBLIC = "93.184.216.34"


@pytest.fixture
def guarded(monkeypatch):
    """A guarded fetcher on a made-up network, from which no packet leaves: (fetcher, requests that got through)."""
    names = {"news.example": [PUBLIC], "inner.example": ["10.0.0.5"], "both.example": [PUBLIC, "192.168.1.1"]}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: [(0, 0, 0, "", (a, 0)) for a in names[host]])
    monkeypatch.setattr("urllib.request.getproxies", dict)
    sent = []

    def answer(request):
        sent.append(request)
        target = request.url.params.get("to")
        return httpx2.Response(302, headers={"Location": target}) if target else httpx2.Response(200, text="Text")

    return Fetcher(public_only=True, transport=httpx2.MockTransport(answer)), sent


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.0.9",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
    ],
)
def test_private_addresses(address):
    assert not is_public(address)


def test_a_public_page_is_fetched_from_the_address_that_was_checked(guarded):
    fetcher, sent = guarded
    assert fetcher.get("https://news.example/a")[0] == b"Text"
    assert (sent[0].url.host, sent[0].headers["host"]) == (PUBLIC, "news.example")
    assert sent[0].extensions["sni_hostname"] == "news.example"


@pytest.mark.parametrize("target", ["http://inner.example/", "http://both.example/", "file:///notes.txt"])
def test_neither_an_address_nor_a_redirect_leads_inside(guarded, target):
    fetcher, sent = guarded
    for url in (target, f"http://news.example/?to={target}"):
        with pytest.raises(FetchError, match=r"private network|not valid"):
            fetcher.get(url)
    assert [request.headers["host"] for request in sent] == ["news.example"]


def test_a_key_does_not_follow_a_redirect_to_another_host(guarded):
    fetcher, sent = guarded
    Fetcher(secrets={"X-Key": "k"}, transport=fetcher.transport).get("http://news.example/?to=http://other.example/")
    assert [request.headers.get("x-key") for request in sent] == ["k", None]


def test_retry_after_is_waited_out_unless_it_is_long(server, monkeypatch):
    waits = []
    monkeypatch.setattr(fetch.time, "sleep", waits.append)
    replies = iter([(429, {"Retry-After": "7"}, b""), b"Text", (503, {"Retry-After": "600"}, b"")])
    server.routes["/"] = lambda _: next(replies)
    assert Fetcher().get(server.url)[0] == b"Text"
    with pytest.raises(FetchError, match="503") as failure:
        Fetcher().get(server.url)
    assert (waits, failure.value.wait) == ([7], 600)


def test_silence_a_loop_and_an_endless_body_all_end(server):
    over = threading.Event()
    server.routes["/slow"] = lambda _: over.wait(30) and b""
    server.routes["/loop"] = lambda _: (302, {"Location": "/loop"}, b"")
    server.routes["/large"] = lambda _: b"x" * 200
    for path, timeout, cause in [("/slow", 0.05, "timed out"), ("/loop", 30, "redirects"), ("/large", 30, "limit")]:
        with pytest.raises(FetchError, match=cause):
            Fetcher(timeout, limit=100).get(server.url + path)
    over.set()
