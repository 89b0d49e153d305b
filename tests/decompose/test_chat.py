import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from dubito.decompose import build_decomposer
from dubito.decompose.chat import Questions
from dubito.errors import InputError, ModelError
from dubito.models.chat import ATTEMPTS, ChatClient
from dubito.records import Claim
from dubito.settings import load_settings

CLAIM = Claim(text="Car thefts in Leeds fell by 12% after the new patrols began.")
GOOD = ["Did car thefts in Leeds fall by 12%?", "Were thefts already falling before the patrols began?"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers, body))
        reply = self.server.replies[min(len(self.server.seen), len(self.server.replies)) - 1]
        content = json.dumps({"questions": reply}) if isinstance(reply, list) else reply
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Retry-After", "0")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.seen, own.url = [], f"http://127.0.0.1:{own.server_port}/v1"
        threading.Thread(target=own.serve_forever, args=(0.01,), daemon=True).start()
        yield own
        own.shutdown()


def chat(server, models, *replies, **options):
    server.replies = replies
    return build_decomposer(load_settings(questions={"decomposer": "chat", "chat_url": server.url} | options), models)


def test_the_nearest_examples_are_shown_and_no_key_is_needed(server, models):
    questions = chat(server, models, [*GOOD, GOOD[0], "Did thefts in York fall by 12%?", "Why?"]).decompose(CLAIM)
    assert [(question.text, question.kind) for question in questions] == [(GOOD[0], "literal"), (GOOD[1], "implied")]
    ((path, headers, body),) = server.seen
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", None)
    assert body["response_format"]["type"] == "json_schema"
    assert "Burglaries" in body["messages"][0]["content"]
    assert "lemon" not in body["messages"][0]["content"]
    assert CLAIM.text in body["messages"][1]["content"]


def test_own_examples_and_key_are_used(server, models, tmp_path):
    (tmp_path / "own.jsonl").write_text(json.dumps({"claim": "Tolls doubled.", "questions": ["Did tolls double?"]}))
    chat(server, models, GOOD, chat_examples=tmp_path / "own.jsonl", chat_key="made-up").decompose(CLAIM)
    ((_, headers, body),) = server.seen
    assert headers["Authorization"] == "Bearer made-up"
    assert "Did tolls double?" in body["messages"][0]["content"]


def test_a_bad_reply_is_asked_for_again(server, models):
    fenced = f"```json\n{json.dumps({'questions': GOOD})}\n```"
    assert len(chat(server, models, 429, ["Did thefts fall by 99%?"], fenced).decompose(CLAIM)) == 2
    assert "names or numbers" in server.seen[2][2]["messages"][1]["content"]


@pytest.mark.parametrize("reply", [str({"questions": GOOD}), [], ["What happened?"], None, 503])
def test_a_failure_is_reported_after_a_few_attempts(server, models, reply):
    with pytest.raises(ModelError, match="no usable reply"):
        chat(server, models, reply).decompose(CLAIM)
    assert len(server.seen) == ATTEMPTS


def test_a_refusal_is_not_retried(server, models):
    with pytest.raises(ModelError, match=r"HTTP 401\. Set its key"):
        chat(server, models, 401).decompose(CLAIM)
    assert len(server.seen) == 1


def test_a_stopped_server_is_named(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(ModelError, match="Cannot reach"):
        ChatClient(server.url, "any").ask("", "", Questions)


def test_another_language_goes_to_the_chat_model_if_there_is_one(server, models):
    claim = Claim(text="Die Mieten sind um 5% gestiegen.", language="de")
    decomposer = chat(server, models, ["Sind die Mieten schneller als die Löhne gestiegen?"], decomposer="default")
    assert "Löhne" in decomposer.decompose(claim)[0].text
    assert "chat model" in decomposer.warning(claim)


@pytest.mark.parametrize("url", [None, "not a url"])
def test_a_missing_server_is_a_bad_setting(models, url):
    with pytest.raises(InputError, match="server"):
        build_decomposer(load_settings(questions={"decomposer": "chat", "chat_url": url}), models)
