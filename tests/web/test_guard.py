"""Hosts, origins, sizes, paths and private addresses."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dubito.errors import InputError
from dubito.web import limits
from dubito.web.guard import Site

CLAIM = {"claim": "Marlow Bay has 40 parks."}


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:8000"])
def test_the_machines_own_names_are_served(client, host):
    assert client.get("/api/health", headers={"Host": host}).json() == {"status": "ok"}


@pytest.mark.parametrize(
    "host", ["other.example", "127.0.0.1.other.example", "other.example@localhost", "192.0.2.1", ""]
)
def test_other_names_are_refused(client, host):
    assert client.get("/api/cases", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_post(client, checker, headers):
    assert client.post("/cases", data=CLAIM, headers=headers).status_code == 403
    assert not checker.store.exists


def test_a_shared_site_answers_to_addresses_and_its_own_name_only():
    site = Site("0.0.0.0", "https://Desk.example.org")
    assert [site.answers_to(host) for host in ("192.0.2.1:8000", "desk.example.org", "other.example")] == [1, 1, 0]
    assert site.is_own("https://desk.example.org", "127.0.0.1:8000")
    assert Site(url="https://desk.example.org").needs_sign_in
    assert not Site("::1").needs_sign_in
    with pytest.raises(InputError, match="address of a site"):
        Site(url="https://example.org/desk")


def test_pages_forbid_outside_and_inline_scripts(client):
    for path in ("/", "/static/live.js", "/nowhere"):
        assert "default-src 'none'; script-src 'self';" in client.get(path).headers["Content-Security-Policy"]


def test_looking_around_creates_no_archive(client, checker):
    for path in ("/", "/queue", "/archive?q=tram", "/learn", "/api/cases", "/api/archive", "/api/learn/matcher"):
        assert client.get(path).status_code == 200
    assert not checker.store.exists


def test_oversized_requests_are_refused_with_the_limit(client):
    long_claim = client.post("/api/check", json={"claim": "a" * 20_001})
    assert (long_claim.status_code, "20,000" in long_claim.json()["error"]) == (422, True)
    assert len(long_claim.text) < 300
    assert client.post("/api/check", json=CLAIM | {"evidence": ["a"] * (limits.MAX_PARAGRAPHS + 1)}).status_code == 413
    assert client.post("/api/check", json=CLAIM | {"venue": "a" * limits.MAX_BODY}).status_code == 413
    undeclared = client.post(
        "/api/check", content=iter([b" " * limits.MB] * 6), headers={"Content-Type": "application/json"}
    )
    assert undeclared.status_code == 413
    upload = client.post("/archive", files={"files": ("big.csv", b"a" * limits.MAX_UPLOAD)})
    assert (upload.status_code, "50 MB" in upload.text) == (413, True)
    lines = "".join(f"Marlow Bay has {count} parks.\n" for count in range(limits.MAX_LIST + 1))
    assert client.post("/queue", data={"kind": "list"}, files={"files": ("l.txt", lines)}).status_code == 413


@pytest.mark.parametrize("body", [b'{"claim": "Half an emoji \\ud83d"}', b'{"claim": "\xff"}', b"[" * 100_000, b"{"])
def test_broken_json_is_the_senders_fault(client, body):
    reply = client.post("/api/cases", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422)
    assert reply.json()["error"]


def test_a_path_in_a_request_is_only_text(desk, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("Marlow Bay has 40 parks, says the private note.")
    case = desk.open(**CLAIM, questions=["Does Marlow Bay have 40 parks?"], evidence=[str(private)])
    replies = [
        desk.client.get(f"/api/cases/{case['id']}"),
        desk.client.get(f"/cases/{case['id']}/source", params={"name": str(private)}),
        desk.client.post("/cases", data=CLAIM | {"address": str(private)}),
        desk.client.post("/cases", data=CLAIM | {"address": private.as_uri()}),
    ]
    assert [reply.status_code for reply in replies] == [200, 404, 422, 422]
    assert not any("private note" in reply.text for reply in replies)


def test_an_uploads_name_is_not_a_place_to_write(client, tmp_path):
    target = tmp_path / "written.csv"
    reply = client.post("/archive", files={"files": (str(target), b"")})
    assert reply.status_code == 422
    assert "written.csv" in reply.text
    assert "upload-0" not in reply.text
    assert not target.exists()


def test_a_private_address_is_not_fetched(client):
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            reply = client.post("/cases", data=CLAIM | {"address": f"http://127.0.0.1:{server.server_port}/notes"})
        finally:
            server.shutdown()
    assert (reply.status_code, asked) == (422, [])
    assert CLAIM["claim"] in reply.text
