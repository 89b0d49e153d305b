"""A shared desk as it is really run: on PostgreSQL, and behind a reverse proxy."""

import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest
from fastapi.testclient import TestClient

from dubito.checker import Checker
from dubito.records import ClaimInput
from dubito.store import open_database
from dubito.store.move import copy_store
from dubito.store.users import Users
from dubito.web.app import create_app

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{ access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
scgi_temp_path .; server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass {address}; proxy_redirect off;
proxy_set_header Host $http_host; }} }} }}"""


def test_the_pages_on_postgresql_with_2000_cases_and_a_move_home(postgres, models, tmp_path, desk_of):
    with Checker(postgres, models=models) as checker:
        # Outside a `with` the worker does not start, so the cases stay as they are queued.
        client = TestClient(create_app(checker), base_url="http://127.0.0.1")
        rows = [ClaimInput(claim=f"The tram has {count} stops.", language="en") for count in range(2000)]
        client.app.state.bench.queue(rows, "ada", "monday.csv")
        assert "The tram has 1999 stops." in client.get("/queue?page=40").text
        assert client.get("/queue?q=1234").text.count("The tram has") == 1
        assert desk_of(client).send({"id": 7, "version": 1}, "finish", label="false", note="Counted").status_code == 200
        client.post("/queue/cases", data={"case-8": "1", "action": "delete"})
        for path in ("/", "/cases/7", "/queue?status=deleted", "/archive?label=false&speaker=a", "/learn"):
            assert client.get(path).status_code == 200, path
        home = open_database(tmp_path / "home.db")
        assert copy_store(checker.store.database, home)["cases"] == 2000
        home.close()
    assert (tmp_path / "home.db").stat().st_mode & 0o077 == 0
    with Checker(tmp_path / "home.db", models=models) as moved:
        assert moved.store.archive.undo(1) == (1, [])


@pytest.fixture
def proxy(address, tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, address=address))
    with subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as process:
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client:
            for _ in range(200):
                with suppress(httpx2.ConnectError):
                    client.get("/api/health")
                    break
                time.sleep(0.05)
            yield client
        process.terminate()


def test_signing_in_editing_and_redirects_through_nginx(proxy, checker):
    Users(checker.store).add("Ada", "a long password")
    proxy.headers["Origin"] = str(proxy.base_url).rstrip("/")
    assert proxy.get("/learn/").headers["Location"] == "/learn"
    assert proxy.get("/learn").headers["Location"] == "/sign-in?next=%2Flearn"
    proxy.post("/sign-in", data={"name": "Ada", "password": "a long password"})
    assert proxy.post("/cases", data={"claim": "Marlow Bay has 40 parks."}).headers["Location"] == "/cases/1"
    assert "<b>Ada</b>" in proxy.get("/cases/1").text


class Article(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<html><body><p>Marlow Bay has 40 parks.</p></body></html>")

    def log_message(self, *_):
        pass


def test_a_web_page_is_added_as_evidence_unless_it_is_on_the_private_network(desk, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Article) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        form = {"claim": "Marlow Bay has 40 parks.", "address": f"http://127.0.0.1:{server.server_port}/parks"}
        assert "private network" in desk.client.post("/cases", data=form).text
        monkeypatch.setattr("dubito.ingest.fetch.is_public", lambda _: True)
        desk.client.post("/cases", data=form)
        server.shutdown()
    assert desk.settled(1)["suggestion"]["evidence"][0]["source"] == form["address"]
