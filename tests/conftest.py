import json
import os
import secrets
import threading
from copy import copy
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
import sqlalchemy as sa
from hypothesis import settings as hypothesis

from dubito import Checker
from dubito.models import Models
from dubito.models.language import LanguageModel
from dubito.models.language.server import ServerRuntime
from dubito.models.scores import ScoreCache
from dubito.settings import cache_folder, load_settings

hypothesis.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "settings.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DUBITO_SETTINGS", str(home / "settings.toml"))
        patch.setenv("DUBITO_ARCHIVE", str(home / "archive.db"))
        # A careful check takes most of a minute. The tests that are about it ask for it.
        patch.setenv("DUBITO_PROFILE", "quick")
        yield


@pytest.fixture(scope="session")
def models(_away_from_the_users_files):
    """The real default models, loaded once."""
    return Models(load_settings().models)


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server. `routes[path]` takes the query and gives a body, or (status, headers, body)."""
    (prepared := cache_folder() / "models").mkdir(parents=True, exist_ok=True)
    (cache := tmp_path / "cache").mkdir()
    (cache / "models").symlink_to(prepared)
    monkeypatch.setenv("DUBITO_CACHE", str(cache))
    monkeypatch.setenv("no_proxy", "*")
    state = SimpleNamespace(routes={}, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            parts = urlsplit(self.path)
            posted = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            query = json.loads(posted) if posted else dict(parse_qsl(parts.query))
            state.requests.append(SimpleNamespace(path=parts.path, query=query, headers=self.headers))
            reply = state.routes.get(parts.path, lambda _: (404, {}, b""))(query)
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": str(len(body))} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{listener.server_port}"
        yield state
        listener.shutdown()


class Chat(BaseHTTPRequestHandler):
    """Gives the server's `replies` in turn: a status, a status with its body, text, or the fields of a reply."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers, body))
        reply = self.server.replies[min(len(self.server.seen), len(self.server.replies)) - 1]
        content = json.dumps(reply) if isinstance(reply, dict) else reply
        completion = {"choices": [{"message": {"content": content}} | self.server.extra]}
        status, sent = reply if isinstance(reply, tuple) else (reply if isinstance(reply, int) else 200, completion)
        self.send_response(status)
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(json.dumps(sent).encode())

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"id": name} for name in self.server.models]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def chat():
    """An OpenAI-compatible server on loopback that says what a test tells it to."""
    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        server.seen, server.extra, server.url = [], {}, f"http://127.0.0.1:{server.server_port}/v1"
        server.retry_after, server.models = "0", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def scripted(chat, models, tmp_path):
    """A careful checker whose language model gives these replies, to test what code makes of a model's mistakes."""

    def checker(*replies, **settings):
        chat.replies, own = replies, copy(models)
        own.language = LanguageModel(ServerRuntime(chat.url, "any"), ScoreCache(None))
        return Checker(tmp_path / "desk.db", models=own, settings=load_settings(profile="careful", **settings))

    return checker


@pytest.fixture
def postgres():
    """The URL of a new, empty database."""
    server = os.environ.get("DUBITO_TEST_POSTGRES")
    if not server:
        pytest.skip("DUBITO_TEST_POSTGRES is not set: see .ci/postgres")
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
