"""The whole loop: edit, export, train, and check with what was trained."""

import json

from typer.testing import CliRunner

from dubito.checker import Checker
from dubito.cli.app import app
from dubito.settings import load_settings

CLAIM = "In 2021 the city of Marlow Bay closed 12 public libraries."
QUESTION = "Were new libraries opened in their place?"


def train(client, folder, name, *options):
    rows = folder / f"{name}.jsonl"
    rows.write_bytes(client.get(f"/api/learn/{name}").content)
    run = CliRunner().invoke(app, ["train", name, "--input", str(rows), "--output", str(folder / name), *options])
    assert run.exit_code == 0, (run.output, run.exception)
    return [json.loads(line) for line in rows.read_text().splitlines()]


def test_decisions_train_the_next_check(desk, checker, stocked, tmp_path, monkeypatch):
    desk.open("What a disgrace!")
    case = desk.open(CLAIM, speaker="Ada Quill", date="2022-03-01")
    before = case["suggestion"]["matches"][0]["confidence"]
    case = desk.edit(case, "add-question", text=QUESTION)
    desk.edit(case, "judge-match", entry=stocked.id, relation="different")

    rows = train(desk.client, tmp_path, "questions", "--base", "google/flan-t5-small", "--epochs", "2", "--rank", "2")
    assert rows == [
        {"claim": CLAIM, "speaker": "Ada Quill", "date": "2022-03-01", "venue": None, "questions": [QUESTION]}
    ]
    assert train(desk.client, tmp_path, "matcher") == [{"claim": CLAIM, "checked": stocked.claim, "same": False}]

    # Every new adapter is exported once, and this one has no place in the user's cache.
    monkeypatch.setenv("DUBITO_CACHE", str(tmp_path / "cache"))
    settings = load_settings(questions={"adapter": tmp_path / "questions"}, match={"calibration": tmp_path / "matcher"})
    taught = Checker(settings=settings, models=checker.models, store=checker.store)
    assert taught.match(CLAIM, speaker="Ada Quill", date="2022-03-01").matches[0].confidence < before
    assert len(taught.decompose(CLAIM, count=1).questions) == 1
    assert any("t5-small" in path.name for path in (tmp_path / "cache").rglob("*"))
