"""A real server: many clients, a kill, and requests generated from its own OpenAPI document."""

import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx2
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from dubito.records import ClaimInput
from dubito.store.cases.editing import Cases

DUBITO = [sys.executable, "-c", "from dubito.cli.app import main; main()"]
QUESTION = "Did the Marlow Bay tram carry 4 million passengers in 2023?"
TRAM = {"claim": "The Marlow Bay tram carried 4 million passengers in 2023.", "questions": [QUESTION]}
INPUTS = [
    {
        "claim": "In 2021 the city of Marlow Bay closed 12 public libraries.",
        "speaker": "Ada Quill",
        "date": "2022-03-01",
    },
    {"claim": "The city of Marlow Bay closed 3 public libraries in 2021.", "questions": ["Did it close 3?"]},
    {"claim": "Did Marlow Bay close 12 public libraries in 2021?"},
    {"claim": "What a disgrace!"},
    {"claim": "Nel 2021 la città di Marlow Bay ha chiuso 12 biblioteche pubbliche."},
    {"claim": "The Marlow Bay ferry was sold in 2019.", "count": 2, "evidence": ["The ferry was sold in 2019."]},
    TRAM | {"evidence": ["The Marlow Bay tram carried 4 million passengers in 2023."]},
    TRAM | {"evidence": ["The Marlow Bay tram carried only 1 million passengers in 2023."]},
]


def rounded(text):
    """The command embeds a chunk's claims in one batch, which moves the last digits of a score."""
    return json.loads(text, parse_float=lambda digits: pytest.approx(float(digits), abs=1e-3))


def at_once(address, verb, inputs):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda row: httpx2.post(f"{address}/api/{verb}", json=row, timeout=600).json(), inputs))


def test_eight_clients_at_once_get_what_the_command_gives(address, checker, stocked, tmp_path):
    inputs = [row | {"id": number} for number, row in enumerate(INPUTS)]
    (tmp_path / "claims.jsonl").write_text("".join(json.dumps(row) + "\n" for row in inputs))
    arguments = ["check", "--input", tmp_path / "claims.jsonl", "--archive", checker.store.name, "--json"]
    printed = subprocess.run([*DUBITO, *arguments], capture_output=True, check=True).stdout.splitlines()
    assert at_once(address, "check", inputs) == [rounded(line) for line in printed]
    # The other verbs are set beside the call that the command makes, which spares loading the models three more times.
    for verb, rows in [("match", inputs), ("triage", inputs), ("decompose", inputs[5:])]:
        results = checker.run(verb, [ClaimInput(**row) for row in rows])
        assert at_once(address, verb, rows) == [rounded(result.model_dump_json()) for result in results]


def test_every_acknowledged_edit_survives_a_kill(checker):
    arguments = ["serve", "--port", "0", "--archive", checker.store.name]
    acknowledged, enough = [], threading.Event()

    def keep_editing(address):
        with httpx2.Client(base_url=address, timeout=120) as client, suppress(httpx2.TransportError):
            number = client.post("/api/cases", json=TRAM).json()["id"]
            for version in count(1):
                edit = {
                    "version": version,
                    "action": "add-evidence",
                    "name": f"Note {version}",
                    "paragraphs": ["Text."],
                }
                client.post(f"/api/cases/{number}/edits", json=edit).raise_for_status()
                acknowledged.append((number, f"Note {version}"))
                if len(acknowledged) >= 100:
                    enough.set()

    with (
        subprocess.Popen([*DUBITO, *arguments], stderr=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(4) as pool,
    ):
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            editors = [pool.submit(keep_editing, address) for _ in range(4)]
            assert enough.wait(120)
        finally:
            server.kill()
    for editor in editors:
        editor.result()
    cases = Cases(checker.store)
    for number in {number for number, _ in acknowledged}:
        names = [name for other, name in acknowledged if other == number]
        case, history = cases.get(number), cases.history(number)
        stored = [document.name for document in case.decision.documents]
        assert stored[: len(names)] == names
        assert [event.subject for event in history[1:]] == stored
        assert {paragraph.source for paragraph in cases.paragraphs(number)} == set(stored)


def test_generated_requests_meet_no_server_error(address, stocked, desk_of, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with httpx2.Client(base_url=address) as client:
        desk_of(client).open(**TRAM)
    modes = {"generation": {"mode": "all"}}
    schema = schemathesis.openapi.from_url(f"{address}/openapi.json", config=schemathesis.Config.from_dict(modes))
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) >= 18
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):

        @given(st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode))
        @settings(max_examples=12, suppress_health_check=list(HealthCheck))
        def run(case):
            if "/cases/" in case.path and isinstance((case.path_parameters or {}).get("id"), int):
                case.path_parameters["id"] = 1
            # A random version is always a conflict, and the edit itself would never be tried.
            if case.path.endswith("/edits") and isinstance(case.body, dict):
                case.body["version"] = httpx2.get(f"{address}/api/cases/1").json()["version"]
            case.call_and_validate(checks=[not_a_server_error, response_schema_conformance], timeout=600)

        run()
