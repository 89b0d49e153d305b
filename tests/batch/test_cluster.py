import json
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from dubito import batch
from dubito.checker import Checker
from dubito.errors import InputError
from dubito.records import ClaimInput, Entry, Label
from dubito.store import Store

pytest.importorskip("ray")

DUBITO = Path(sys.executable).with_name("dubito")
TOWNS = ["Turin", "Milan", "Genoa", "Naples", "Venice", "Padua", "Trento", "Parma"]


@pytest.fixture(scope="module")
def cluster():
    # Not pytest's folder, whose name is too long for Ray's sockets.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder)
        # Without a token of ours, Ray would write one into the home folder.
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        command = [sys.executable, Path(__file__).with_name("two_nodes.py")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            address = process.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield SimpleNamespace(address=address, process=psutil.Process(process.pid))


def kill_a_busy_worker(cluster, driver):
    while driver.poll() is None:
        for process in cluster.process.children(recursive=True):
            with suppress(psutil.Error, IndexError):
                if process.cmdline()[0].startswith("ray::_work"):
                    process.kill()
                    return True
        time.sleep(0.01)
    return False


def test_a_batch_that_loses_a_worker_equals_a_local_run(cluster, models, tmp_path):
    archive, notes, claims = tmp_path / "a.db", tmp_path / "notes.txt", tmp_path / "claims.jsonl"
    with closing(Store(archive, models.embedder)) as store:
        store.archive.add([Entry(claim="Parma built a new airport in 2020.", rating="False", label=Label.FALSE)])
    notes.write_text("Padua built a new airport in 2020.")
    rows = [
        {"id": town, "claim": f"{town} built a new airport in 2020.", "questions": [f"Did {town} build an airport?"]}
        for town in TOWNS
    ]
    claims.write_text("\n".join(map(json.dumps, rows)))
    with Checker(archive, evidence=notes, models=models) as checker:
        local = [checker.check(row).model_dump(mode="json") for row in rows]
    assert {result["verdict"]["basis"] for result in local} >= {"archive"}
    assert local[5]["evidence"]

    command = [DUBITO, "check", "--input", claims, "--archive", archive, "--evidence", notes, "--json"]
    with subprocess.Popen([*command, "--ray", cluster.address], stdout=subprocess.PIPE, text=True) as driver:
        lines = [driver.stdout.readline()]
        # The worker that takes over sees none of the driver's files, as on another machine.
        archive.unlink()
        notes.unlink()
        assert kill_a_busy_worker(cluster, driver)
        lines += driver.stdout.readlines()
    assert driver.returncode == 0
    assert list(map(json.loads, lines)) == local


def decided(output):
    """The language model's wording and chances may differ from one process to another."""
    return [
        (row["verdict"]["finding"], [(each["text"], each["answer"]) for each in row["questions"]])
        for row in map(json.loads, output.splitlines())
    ]


def test_a_careful_batch_has_the_answers_and_findings_of_a_local_run(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("DUBITO_QUESTIONS__IMPLIED", "false")
    evidence, claims = ["Padua built a new airport in 2020."], tmp_path / "claims.jsonl"
    rows = [
        {"claim": f"Padua {did} a new airport in 2020.", "evidence": evidence} for did in ("built", "did not build")
    ]
    claims.write_text("\n".join(map(json.dumps, rows)))
    command = [DUBITO, "check", "--input", claims, "--profile", "careful", "--json"]
    local, spread = (subprocess.check_output([*command, *more]) for more in ([], ["--ray", cluster.address]))
    assert decided(spread) == decided(local)
    assert [finding for finding, _ in decided(spread)] == ["supported", "refuted"]


def test_an_import_embeds_on_the_cluster_in_order(cluster, models, tmp_path):
    claims = [f"{town} has {number} airports." for town in TOWNS for number in range(5)]
    (tmp_path / "checks.jsonl").write_text("\n".join(json.dumps({"claim": c, "rating": "False"}) for c in claims))
    command = [DUBITO, "archive", "import", tmp_path / "checks.jsonl", "--archive", tmp_path / "a.db"]
    subprocess.run([*command, "--ray", cluster.address], check=True)
    archive = Store(tmp_path / "a.db", models.embedder).archive
    hits = [archive.nearest(vector, 1)[0] for vector in models.embedder.embed(claims)]
    assert [hit.entry.claim for hit in hits] == claims
    assert np.allclose([hit.cosine for hit in hits], 1, atol=1e-3)


def test_a_workers_error_is_one_line(cluster, models, tmp_path):
    other = SimpleNamespace(name="another/model", embed=models.embedder.embed)
    Store(tmp_path / "a.db", other).archive.add([Entry(claim="Snow is warm.")])
    command = [DUBITO, "match", "Snow is warm.", "--archive", tmp_path / "a.db", "--ray", cluster.address]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "embedded with another/model" in done.stderr


@pytest.mark.parametrize(
    ("address", "remedy"), [("127.0.0.1:{port}", "ray start"), ("local", "HOST:PORT"), ("ray://a:1", "HOST:PORT")]
)
def test_an_address_with_no_cluster(address, remedy):
    with socket.socket() as unanswered, pytest.raises(InputError, match=remedy):
        unanswered.bind(("127.0.0.1", 0))
        rows = [ClaimInput(claim="Snow is warm.")]
        list(batch.run(Checker, "triage", rows, ray=address.format(port=unanswered.getsockname()[1])))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(InputError, match=r"pip install .*\[ray\]"):
        list(batch.run(Checker, "triage", [], ray="127.0.0.1:1"))
