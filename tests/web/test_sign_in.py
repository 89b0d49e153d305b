"""A server that others can reach. The application is built with that setting; no socket is opened."""

import pytest
import typer
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from dubito.cli.commands import users
from dubito.cli.commands.serve import serve
from dubito.errors import InputError
from dubito.store.users import Users
from dubito.web.app import create_app
from dubito.web.guard import Site

ADA = {"name": "Ada", "password": "a long password"}
URL = "https://desk.example.org"


@pytest.fixture
def client(checker):
    Users(checker.store).add(**ADA)
    with TestClient(create_app(checker, Site(url=URL)), base_url=URL, follow_redirects=False) as client:
        yield client


def command(checker, *arguments, typed=None):
    result = CliRunner().invoke(users.app, [*arguments, "--archive", checker.store.name], input=typed)
    assert result.exit_code == 0, result.exception
    return result.stdout.strip()


def test_nothing_but_health_is_open_to_strangers(client):
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method in methods:
            reply = client.request(
                method, path.replace("{id}", "1").replace("{name}", "matcher").replace("{number}", "1"), json={}
            )
            assert reply.status_code == (200 if path == "/api/health" else 401), path
    for path in ("/", "/queue", "/archive", "/archive/entry", "/learn", "/cases/1", "/cases/1/source"):
        assert client.get(path).headers["Location"].startswith("/sign-in?")
    for path in (
        "/cases",
        "/cases/1",
        "/cases/1/remove",
        "/queue",
        "/archive",
        "/archive/entry",
        "/archive/entry/remove",
    ):
        reply = client.post(path)
        assert reply.status_code == 401 and 'type="password"' in reply.text


def test_a_store_with_users_asks_for_sign_in_on_loopback_too(checker):
    with TestClient(create_app(checker), base_url="http://127.0.0.1") as private:
        assert private.get("/api/cases").status_code == 200
        Users(checker.store).add(**ADA)
        assert private.get("/api/cases").status_code == 401
        private.post("/sign-in", data=ADA)
        assert private.get("/api/cases").status_code == 200


def test_a_password_outlives_a_change_of_the_hashing_parameters(client, checker, monkeypatch):
    monkeypatch.setattr("dubito.store.users.SCRYPT", "32768 8 1")
    Users(checker.store).add("Bruno", "another long one")
    assert Users(checker.store).verify(**ADA) and Users(checker.store).verify("Bruno", "another long one")


def test_the_history_says_who_decided(client, checker, desk):
    reply = client.post("/sign-in?next=/queue", data=ADA)
    assert reply.headers["Location"] == "/queue"
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(reply.headers["Set-Cookie"].split("; "))
    case = desk.open("Marlow Bay has 40 parks.", questions=["Does it?"])
    command(checker, "add", "Bruno", typed="another long one\r\n")
    assert Users(checker.store).verify("Bruno", "another long one")
    client.headers["Authorization"] = f"Bearer {command(checker, 'token', 'Bruno')}"
    assert desk.edit(case, "finish", label="true")["decision"]["ruling"]["by"] == "Bruno"
    assert [event["by"] for event in client.get(f"/api/cases/{case['id']}/history").json()] == ["Ada", "Bruno"]
    command(checker, "remove", "Bruno")
    assert client.get("/api/cases").status_code == 401
    assert command(checker, "list") == "Ada"


def test_a_held_edit_that_names_no_author_waits_until_someone_takes_it_as_theirs(client):
    held = {"expired": "yes", "held": "action=finish&note=My+note"}
    for author, unasked in (("", False), ("&drawn_for=Ada", True)):
        page = client.post("/sign-in?next=/cases/1", data=ADA | held | {"held": held["held"] + author}).text
        assert ("data-send" in page, "filed under Ada" in page) == (unasked, not unasked)


def test_signing_out_ends_the_session_on_the_server(client):
    cookie = client.post("/sign-in", data=ADA).headers["Set-Cookie"].partition(";")[0]
    assert client.get("/api/cases", headers={"Cookie": cookie}).status_code == 200
    client.post("/sign-out")
    assert client.get("/api/cases", headers={"Cookie": cookie}).status_code == 401


@pytest.mark.parametrize("target", ["https://other.example", "//other.example", "/\\other.example"])
def test_signing_in_leads_nowhere_else(client, target):
    assert client.post("/sign-in", params={"next": target}, data=ADA).headers["Location"] == "/"


def test_guessing_is_stopped(client):
    statuses = [client.post("/sign-in", data=ADA | {"password": "wrong"}).status_code for _ in range(11)]
    assert statuses == [401] * 10 + [429]
    assert client.post("/sign-in", data=ADA).status_code == 429


def test_a_shared_server_does_not_start_without_a_user(tmp_path):
    app = typer.Typer()
    app.command()(serve)
    result = CliRunner().invoke(app, ["--port", "0", "--url", URL, "--archive", str(tmp_path / "new.db")])
    assert isinstance(result.exception, InputError)
    assert "dubito users add" in str(result.exception)
