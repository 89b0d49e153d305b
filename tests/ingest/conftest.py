import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from dubito.ingest.lists.entries import EntryReader
from dubito.settings import cache_folder


@pytest.fixture
def read(tmp_path):
    """Save content under a name, and read it as an archive: (entries, summary)."""

    def run(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = EntryReader(**options)
        return list(reader.read([path])), reader.summary

    return run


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
