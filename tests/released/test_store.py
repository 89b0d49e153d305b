"""A store that an earlier release wrote opens whole. Beside each lie the API's replies as that release gave them.

Schema 0002 is that of 77fe943, and 0004 that of 30cedf9.
"""

import gzip
import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from dubito import Checker
from dubito.store.users import Users
from dubito.web.app import create_app

HERE = Path(__file__).parent


@pytest.fixture
def schema():
    return "0002"


@pytest.fixture
def checker(tmp_path, models, schema):
    (tmp_path / "desk.db").write_bytes(gzip.decompress((HERE / f"store-{schema}.db.gz").read_bytes()))
    with Checker(tmp_path / "desk.db", models=models, profile="quick") as checker:
        yield checker


def less_new_fields(now, then):
    if isinstance(then, dict):
        return {key: less_new_fields(now[key], value) for key, value in then.items()}
    return [less_new_fields(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


@pytest.fixture
def client(checker):
    with TestClient(create_app(checker), base_url="http://127.0.0.1") as client:
        client.post("/sign-in", data={"name": "ada", "password": "a long enough password"})
        yield client


@pytest.mark.parametrize(("schema", "note"), [("0002", "The audit counts 90,000."), ("0004", "A repeat.")])
def test_cases_history_and_entries_read_as_they_were_written(client, schema, note):
    for path, then in json.loads((HERE / f"store-{schema}.json").read_bytes()).items():
        assert less_new_fields(client.get(path).json(), then) == then
    for path in ("/cases/1", "/cases/1/article", "/cases/2", "/cases/2/article", "/queue"):
        assert client.get(path).status_code == 200
    assert all(note in client.get(f"/api/cases/2/{name}").text for name in ("report", "markdown", "claimreview"))


@pytest.mark.parametrize("schema", ["0004"])
def test_its_decisions_become_articles_and_its_cases_can_be_worked_on(client):
    article = client.get("/api/cases/1/report").text
    assert all(text in article for text in ("Di ada", "Ada Neri · 1 febbraio 2023", ">Meno della metà.</p>"))
    assert "Riservato" not in article and "Prima stesura" not in article
    edit = {"version": 3, "action": "finish", "label": "mostly-false"}
    [correction] = client.post("/api/cases/1/edits", json=edit).json()["decision"]["ruling"]["corrections"]
    assert correction["text"] == "Il giudizio è passato da «Falso» a «Per lo più falso»."
    assert "was rated “False”" in client.get("/cases/2").text
    assert [each["kind"] for each in client.get("/api/cases/3/citations").json()] == ["sum", "chart", "sum"]
    assert client.post("/api/cases/4/restore").json()["claim"]["text"] == "What a disgrace!"
    assert [event["action"] for event in client.get("/api/cases/4/history").json()] == ["open", "restore"]


def test_its_archive_library_and_users_still_serve(checker):
    assert checker.match("Nel 2020 Valdorsa ha aperto tre asili nido.").verdict.label == "true"
    assert checker.check("The harbour was dredged in 2019.").evidence[0].source == "https://docs.example.org/audit"
    assert Users(checker.store).verify("ada", "a long enough password")
