import itertools
import json
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from copy import copy
from pathlib import Path

import pytest

from dubito import batch
from dubito.batch.journal import fingerprint
from dubito.checker import Checker
from dubito.errors import InputError
from dubito.models.language import LanguageModel
from dubito.models.scores import ScoreCache
from dubito.records import ClaimInput, Entry, Failure
from dubito.settings import load_settings


def claims(count):
    return [ClaimInput(id=n, claim=f"Italy built {n} airports in 2020.") for n in range(count)]


@pytest.fixture
def worked():
    """The ids that reached the checker."""
    return []


@pytest.fixture
def triage(models, worked):
    class Watched(Checker):
        def run(self, verb, inputs):
            worked.extend(given.id for given in inputs)
            return super().run(verb, inputs)

    return lambda rows, **options: batch.run(lambda: Watched(models=models), "triage", rows, **options)


def test_order_is_kept_and_a_bad_row_fails_alone(triage):
    rows = claims(600)
    rows[3], rows[300] = Failure(id=3, error="unreadable"), ClaimInput(id=300, claim="Prices rose.", date="?")
    outcomes = list(triage(rows))
    assert [outcome.id for outcome in outcomes] == list(range(600))
    assert [outcome.id for outcome in outcomes if isinstance(outcome, Failure)] == [3, 300]


def test_an_endless_input_streams(triage, worked):
    assert next(triage(itertools.cycle(claims(1)))).id == 0
    assert len(worked) <= 256


def test_a_killed_batch_resumes_without_redoing_finished_claims(triage, worked, tmp_path):
    rows, journal = claims(1500), tmp_path / "journal"
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"id": r.id, "claim": r.claim}) for r in rows))
    command = [Path(sys.executable).with_name("dubito"), "triage", "--json", "--input", tmp_path / "in.jsonl"]
    # It cannot finish: the pipe fills up.
    with subprocess.Popen([*command, "--journal", journal], stdout=subprocess.PIPE) as process:
        printed = [json.loads(process.stdout.readline()) for _ in range(300)]
        process.kill()
    with Path(f"{journal}-wal").open("ab") as log:
        log.write(b"a torn write")
    resumed = list(triage(rows, journal=journal))
    assert len(printed) <= worked[0] < 1500
    assert worked == list(range(worked[0], 1500))
    assert resumed == list(triage(rows))


def test_only_changed_rows_are_redone(triage, worked, tmp_path):
    rows = claims(5)
    list(triage(rows, journal=tmp_path / "journal"))
    worked.clear()
    rows[1], rows[3] = ClaimInput(id=1, claim="Prices rose."), rows[3].model_copy(update={"speaker": "The mayor"})
    assert [r.claim for r in triage(rows[::-1], journal=tmp_path / "journal")] == [r.claim for r in rows[::-1]]
    assert worked == [3, 1]


def test_whatever_can_change_a_result_changes_the_fingerprint(models, tmp_path):
    notes, calibration = tmp_path / "notes.txt", tmp_path / "calibration.json"

    def taken(verb="check", settings=None, **options):
        with Checker(tmp_path / "a.db", models=models, settings=load_settings(**settings or {}), **options) as checker:
            return fingerprint(checker, verb)

    assert taken() == taken(settings={"models": {"threads": 1}})
    seen = [taken(), taken("match"), taken(top_k=2), taken(method="paper")]
    seen.append(taken(settings={"questions": {"implied": False}}))
    for text in ("One.", "Another."):
        notes.write_text(text)
        calibration.write_text(text)
        seen += [taken(evidence=notes), taken(settings={"match": {"calibration": calibration}})]
    for rating in ("True", "False"):
        Checker(tmp_path / "a.db", models=models).store.archive.add([Entry(claim="Snow is warm.", rating=rating)])
        seen.append(taken())
    assert len(set(seen)) == len(seen)


def test_a_file_that_is_no_journal_is_left_alone(triage, tmp_path):
    (tmp_path / "short").write_text("\n")
    (tmp_path / "long").write_text("claim\n" * 1000)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE results (key, result)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in (*before, tmp_path, tmp_path / "absent" / "journal"):
        with pytest.raises(InputError, match="Give --journal"):
            list(triage(claims(1), journal=path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_claims_sent_to_a_server_at_once_give_the_same_results_in_order(models):
    together = threading.Barrier(3, timeout=60)

    class Echo:
        identity, waits = "echo", False

        def complete(self, request):
            if self.waits:
                together.wait()
            claim = re.search(r"Italy built \d+ airports in 2020\.", request.messages[-1]["content"])[0]
            return {"message": {"content": json.dumps({"questions": [f"Literal: {claim}?"]})}}

    def run(requests):
        own, served = copy(models), {"language": "http://127.0.0.1/unused", "language_requests": requests}
        own.language, Echo.waits = LanguageModel(Echo(), ScoreCache(None)), requests > 1
        settings = load_settings(profile="careful", models=served, questions={"implied": False})
        return list(batch.run(lambda: Checker(models=own, settings=settings), "decompose", claims(6)))

    assert run(3) == run(1)
