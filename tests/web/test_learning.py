"""Learn exports what people saw and judged, and the commands that the page shows make nothing worse of it."""

import json

import pytest
from typer.testing import CliRunner

from dubito.cli.app import app
from dubito.errors import InputError

CLAIM = "In 2021 the city of Marlow Bay closed 12 public libraries."
QUESTION = "Were new libraries opened in their place?"


def exported(client, name):
    return [json.loads(line) for line in client.get(f"/api/learn/{name}").text.splitlines()]


@pytest.fixture
def rejected(desk, checker, stocked):
    """A case whose match was turned down because someone else said it."""
    checker.store.archive.add([stocked.model_copy(update={"speaker": "Bruno Vale"})])
    case = desk.open(CLAIM, speaker="Ada Quill", date="2022-03-01")
    return desk.edit(case, "judge-match", entry=stocked.id, relation="different")


def test_the_export_has_each_pair_as_it_was_judged_and_no_other(desk, checker, stocked, rejected):
    checker.store.archive.add([stocked.model_copy(update={"speaker": "Ada Quill"})])
    desk.client.post("/cases", data={"claim": stocked.claim, "like": rejected["id"]})
    assert stocked.id in desk.settled(2)["decision"]["matches"]
    assert exported(desk.client, "matcher") == [
        {"claim": CLAIM, "speaker": "Ada Quill", "date": "2022-03-01", "rating": "false", "same": False}
        | {"checked": stocked.claim, "checked_speaker": "Bruno Vale", "checked_date": None, "checked_title": None}
    ]
    checker.store.archive.remove(stocked.id)
    assert exported(desk.client, "matcher") == []


def test_one_decision_is_too_little_to_train_on(desk, rejected, models, tmp_path, monkeypatch):
    monkeypatch.setattr("dubito.checker.Models", lambda _: models)
    asked = desk.edit(rejected, "add-question", text=QUESTION)["decision"]["questions"]
    assert exported(desk.client, "questions") == [
        {"claim": CLAIM, "speaker": "Ada Quill", "date": "2022-03-01", "venue": None, "questions": asked}
    ]
    # The speakers differ, so the rejection says nothing about confidence.
    for name, cause in [("matcher", "0 confirm a match and 0 reject one"), ("questions", "these are of 1")]:
        rows, output = tmp_path / f"{name}.jsonl", tmp_path / name
        rows.write_bytes(desk.client.get(f"/api/learn/{name}").content)
        with pytest.raises(InputError, match=cause):
            CliRunner().invoke(
                app, ["train", name, "--input", str(rows), "--output", str(output)], catch_exceptions=False
            )
        assert not output.exists()
