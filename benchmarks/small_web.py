"""A small web on loopback: real texts as pages, behind the search APIs of Brave, Tavily, SearXNG and MediaWiki."""

import html
import json
import re
import sqlite3
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

import httpx2

from dubito.lab.datasets import digest

KEY = "a-key-for-the-small-web"
Pages = dict[str, tuple[str, list[str]]]
"""Each address with its title and paragraphs."""
Reply = tuple[int, Any]


@dataclass(frozen=True)
class Case:
    """A claim, the pages that hold its evidence, and the sentences that decide it where the set marks them."""

    set: str
    claim: str
    true: bool | None
    pages: list[str]
    evidence: list[str]
    deciding: list[str]


def _rows(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    return enumerate(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def load(data: Path) -> tuple[Pages, list[Case]]:
    """Every page, and the claims. FactCG's documents and Factcheck-Bench's passages are there to be in the way."""
    pages: Pages = {}
    cases = []
    for number, row in _rows(data / "wice/claim_dev.jsonl"):
        texts = [text for text in row["evidence"] if not text.startswith("(meta data)")]
        pages[url := f"https://cited-{number}.example/"] = row["evidence"][0].partition("TITLE: ")[2], texts
        marked = [row["evidence"][at] for at in sorted({at for each in row["supporting_sentences"] for at in each})]
        if row["label"] == "supported":
            cases.append(Case("wice", row["claim"], True, [url], texts, [text for text in marked if text in texts]))
    for _, row in _rows(data / "fool-me-twice/dev.jsonl"):
        url, gold = (
            f"https://wiki.example/wiki/{quote(row['wikipedia_page'])}",
            [e["text"] for e in row["gold_evidence"]],
        )
        texts = sorted({*gold, *(each["text"] for each in row["retrieved_evidence"])})
        pages[url] = row["wikipedia_page"], sorted({*pages.get(url, ("", []))[1], *texts})
        if digest(row["wikipedia_page"]) % 2:  # The reader is taught on the other half.
            cases.append(Case("fool-me-twice", row["text"], row["label"] == "SUPPORTS", [url], texts, gold))
    for _, row in _rows(data / "averitec/web.jsonl"):
        for each in row["evidence"]:
            pages.setdefault(each["url"], ("", []))[1].append(each["text"])
        if row["label"] in ("Supported", "Refuted"):
            urls, texts = ([each[field] for each in row["evidence"]] for field in ("url", "text"))
            cases.append(Case("averitec", row["claim"], row["label"] == "Supported", urls, texts, []))
    unrelated = [row["document"] for _, row in _rows(data / "factcg/documents.jsonl")]
    unrelated += [row["evidence"] for _, row in _rows(data / "factcheck-bench/stance.jsonl")]
    pages |= {f"https://other-{n}.example/": ("", text.split("\n")) for n, text in enumerate(dict.fromkeys(unrelated))}
    return pages, cases


def as_html(title: str, texts: Sequence[str]) -> str:
    """A page with a menu and a footer around its article."""
    body = "".join(f"<p>{html.escape(text)}</p>" for text in texts)
    head = f"<!doctype html><html><head><meta charset=utf-8><title>{html.escape(title)}</title></head>"
    return f"{head}<body><nav>Home</nav><article><h1>{html.escape(title)}</h1>{body}</article><footer>Terms</footer>"


class SmallWeb(httpx2.HTTPTransport):
    """The server, and a transport that takes any page's address to it. `hidden` pages are left out of searches."""

    def __init__(self, pages: Pages, delay: float = 0.0) -> None:
        super().__init__()
        self.pages, self.hidden, self.requests = pages, set[str](), defaultdict[str, int](int)
        self._index, self._turn = sqlite3.connect(":memory:", check_same_thread=False), threading.Lock()
        self._index.execute("CREATE VIRTUAL TABLE pages USING fts5(url UNINDEXED, title, body, tokenize=porter)")
        rows = ((url, title, " ".join(texts)) for url, (title, texts) in pages.items())
        self._index.executemany("INSERT INTO pages VALUES (?, ?, ?)", rows)
        web = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                time.sleep(delay)
                address, posted = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                web.requests[name := address.path.split("/")[1]] += 1
                status, reply = getattr(web, name)(
                    json.loads(posted or "{}") | dict(parse_qsl(address.query)), self.headers
                )
                self.send_response(status)
                self.send_header("Content-Type", "text/html" if isinstance(reply, str) else "application/json")
                self.end_headers()
                self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode(errors="replace"))

            do_POST = do_GET

            def log_message(self, *_: object) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.socket.listen(64)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.url = f"http://127.0.0.1:{server.server_port}"
        self._named = {str(httpx2.URL(url)): url for url in pages}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        """Every request goes to loopback, whatever its address."""
        rerouted = httpx2.Request("GET", f"{self.url}/page", params={"url": self._named.get(str(request.url), "")})
        return super().handle_request(rerouted)

    def close(self) -> None:
        """It outlives each client that uses it."""

    def __exit__(self, *_: object) -> None:
        self.close()

    def _found(self, query: str, start: int, count: int, joint: str = " OR ") -> list[dict[str, str]]:
        """By BM25. Like MediaWiki's search, the joint " AND " wants every word."""
        terms = joint.join(f'"{word}"' for word in re.findall(r"\w+", query))
        with self._turn:
            best = "SELECT url FROM pages(?) ORDER BY bm25(pages, 0, 3, 1) LIMIT ?"
            urls = [url for (url,) in self._index.execute(best, (terms, start + count + len(self.hidden)))]
        shown = [url for url in urls if url not in self.hidden][start : start + count]
        return [{"url": url, "title": self.pages[url][0], "text": " ".join(self.pages[url][1])[:300]} for url in shown]

    def page(self, asked: Mapping[str, Any], _: Any) -> Reply:
        return (200, as_html(*self.pages[asked["url"]])) if asked.get("url") in self.pages else (404, "")

    def brave(self, asked: Mapping[str, Any], headers: Any) -> Reply:
        count, offset, query = int(asked.get("count", 20)), int(asked.get("offset", 0)), asked.get("q", "")
        valid = 0 < len(query) <= 400 and len(query.split()) <= 50 and count <= 20 and offset <= 9
        if headers["X-Subscription-Token"] != KEY or not valid or headers["Accept"] not in ("application/json", "*/*"):
            code = "VALIDATION" if headers["X-Subscription-Token"] == KEY else "SUBSCRIPTION_TOKEN_INVALID"
            return 422, {"type": "ErrorResponse", "error": {"status": 422, "code": code}}
        found = [each | {"description": each.pop("text")} for each in self._found(query, count * offset, count)]
        about = {"type": "search", "query": {"original": query, "more_results_available": len(found) == count}}
        return 200, about | ({"web": {"type": "search", "results": found}} if found else {})

    def tavily(self, asked: Mapping[str, Any], headers: Any) -> Reply:
        if headers["Authorization"] != f"Bearer {KEY}":
            return 401, {"detail": {"error": "Unauthorized: missing or invalid API key."}}
        if not 0 < len(asked.get("query", "")) <= 400 or asked.get("max_results", 5) > 20:
            return 400, {"detail": {"error": "Bad request."}}
        found = self._found(asked["query"], 0, asked.get("max_results", 5))
        return 200, {"query": asked["query"], "results": [each | {"content": each.pop("text")} for each in found]}

    def searxng(self, asked: Mapping[str, Any], headers: Any) -> Reply:
        if not headers["Accept-Language"]:
            return 429, "Too Many Requests"
        found = self._found(asked["q"], 20 * (int(asked.get("pageno", 1)) - 1), 20)
        return 200, {"results": [each | {"content": each.pop("text")} for each in found], "unresponsive_engines": []}

    def wikipedia(self, asked: Mapping[str, Any], _: Any) -> Reply:
        """Here every page is an article, and its address is its title."""
        if asked["action"] == "query":
            found = self._found(asked["srsearch"], int(asked.get("sroffset", 0)), int(asked["srlimit"]), " AND ")
            return 200, {"query": {"search": [{"title": each["url"]} for each in found]}}
        if asked["page"] not in self.pages:
            return 200, {"error": {"code": "missingtitle"}}
        return 200, {"parse": {"text": as_html(*self.pages[asked["page"]])}}
