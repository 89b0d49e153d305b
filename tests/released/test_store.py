"""A store that an earlier release wrote opens whole. Beside each lie the API's replies as that release gave them."""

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
def checker(tmp_path, models):
    (tmp_path / "desk.db").write_bytes(gzip.decompress((HERE / "store-0002.db.gz").read_bytes()))
    with Checker(tmp_path / "desk.db", models=models, profile="quick") as checker:
        yield checker


def less_new_fields(now, then):
    if isinstance(then, dict):
        return {key: less_new_fields(now[key], value) for key, value in then.items()}
    return [less_new_fields(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def test_cases_history_and_entries_read_as_they_were_written(checker):
    with TestClient(create_app(checker), base_url="http://127.0.0.1") as client:
        client.post("/sign-in", data={"name": "ada", "password": "a long enough password"})
        for path, then in json.loads((HERE / "store-0002.json").read_bytes()).items():
            assert less_new_fields(client.get(path).json(), then) == then
        assert "Did a new library open in Larkmouth?" in client.get("/cases/1").text
        assert "The audit counts 90,000." in client.get("/api/cases/2/report").text


def test_its_archive_library_and_users_still_serve(checker):
    assert checker.match("Nel 2020 Valdorsa ha aperto tre asili nido.").verdict.label == "true"
    assert checker.check("The harbour was dredged in 2019.").evidence[0].source == "https://docs.example.org/audit"
    assert Users(checker.store).verify("ada", "a long enough password")
