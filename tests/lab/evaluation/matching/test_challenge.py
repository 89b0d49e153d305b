import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import typer
from typer.testing import CliRunner

from dubito.cli.commands.challenge import challenge
from dubito.ingest.lists.entries import EntryReader
from dubito.lab.evaluation.matching.challenge import challenge_rows, keeps_details
from dubito.records import Entry

OHIO = "Unemployment in Ohio fell to 3.5 percent in 2023."
PENSIONS = "«Nel 2020 più di 12 milioni di pensionati italiani non arrivavano a mille euro»"


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(challenge)

    def invoke(text, *words):
        (tmp_path / "claims.csv").write_text(text, encoding="utf-8")
        result = CliRunner().invoke(app, [str(tmp_path / "claims.csv"), *words], catch_exceptions=False)
        return [json.loads(line) for line in result.stdout.splitlines()], result

    return invoke


def test_rows_point_at_the_ids_that_an_import_gives(run, tmp_path):
    rows, _ = run(f"id,claim\n7,{OHIO}\n,{PENSIONS}\n")
    derived = list(EntryReader().read([tmp_path / "claims.csv"]))[1].identity
    assert [(row["expected"], row["genre"], row["machine_made"]) for row in rows] == [
        (source, genre, "rule") for source in ("7", derived) for genre in ("news", "social")
    ]


def test_the_seed_decides(run):
    first, again, other = (run(f"claim\n{OHIO}\n{PENSIONS}\n", "--seed", seed)[0] for seed in "112")
    assert first == again != other


def test_a_bad_row_is_named_and_the_rest_go_on(run):
    rows, result = run(f"id,claim\n1,\n2,{OHIO}\n")
    assert (len(rows), result.exit_code) == (2, 1)
    assert "empty" in result.stderr


@pytest.mark.parametrize(
    ("claim", "kept"), [(OHIO, ["Ohio", "3.5", "2023"]), (PENSIONS, ["2020", "più di 12", "non "])]
)
def test_rewrites_differ_and_keep_what_decides(claim, kept):
    rewrites = [row["claim"] for seed in range(20) for row in challenge_rows(Entry(claim=claim), seed)]
    assert claim not in rewrites
    assert len(set(rewrites)) > 20
    assert all(words.lower() in rewrite.lower() for rewrite in rewrites for words in kept)


@pytest.mark.parametrize(("old", "new"), [("3.5", "5.3"), ("Ohio", "Iowa"), ("2023", "2022"), ("fell", "never fell")])
def test_a_changed_detail_is_noticed(old, new):
    assert not keeps_details(OHIO, OHIO.replace(old, new), "en")


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
        text = "Ohio jobless rate dropped to 3.5% in 2023" if "headline" in asked else OHIO.replace("fell", "rose")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": json.dumps({"text": text})}}]}).encode())

    def log_message(self, *_):
        pass


def test_a_chat_rewrite_is_kept_only_if_it_means_the_same(run, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("DUBITO_MODELS__LANGUAGE", f"http://127.0.0.1:{server.server_port}/v1")
        (news, social), _ = run(f"claim\n{OHIO}\n", "--chat")
        server.shutdown()
    assert (news["claim"], news["machine_made"]) == ("Ohio jobless rate dropped to 3.5% in 2023", "chat")
    assert (social["machine_made"], "rose" in social["claim"]) == ("rule", False)
