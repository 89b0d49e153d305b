import stat

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from dubito import Checker
from dubito.cli.app import app
from dubito.errors import InputError
from dubito.settings import load_settings
from dubito.store.users import Users
from dubito.web.app import create_app

KEY = "not-a-real-key"
# No archive; the web and Wikipedia; Brave with its key; a contact; no language model.
ANSWERS = ["none", "y", "y", "n", "n", "n", "bing", "brave", KEY, "desk@example.org", "none"]


@pytest.fixture
def file(server, tmp_path, monkeypatch):
    """Settings of the user's own, in which each service is the loopback server."""
    path = tmp_path / "settings.toml"
    urls = "".join(f'{name}_url = "{server.url}/{name}"\n' for name in ("brave", "wikipedia"))
    path.write_text(f"# Our desk\n[sources]\n{urls}")
    monkeypatch.setenv("DUBITO_SETTINGS", str(path))
    monkeypatch.setenv("DUBITO_ARCHIVE", str(tmp_path / "desk.db"))
    monkeypatch.delenv("DUBITO_PROFILE")
    server.routes["/brave"] = server.routes["/wikipedia"] = lambda _: {}
    return path


def setup(*words, answers=()):
    return CliRunner().invoke(app, ["setup", *map(str, words)], input="".join(f"{each}\n" for each in answers))


def test_nothing_is_sent_or_saved_until_the_user_agrees(file, server):
    before = file.read_text()
    assert "Brave Search: It gets the words" in setup(answers=[*ANSWERS, "n"]).stdout
    assert "--yes" in str(setup().exception)
    assert (server.requests, file.read_text()) == ([], before)

    done = setup(answers=[*ANSWERS, "y"])
    assert done.exit_code == 0 and KEY not in done.output
    saved = load_settings()
    assert (saved.sources.use, saved.sources.engine, saved.profile) == (["web", "wikipedia"], "brave", "quick")
    assert server.requests[0].headers["X-Subscription-Token"] == saved.sources.brave_key.get_secret_value() == KEY
    assert file.read_text().count("# Our desk") == 1 and stat.S_IMODE(file.stat().st_mode) == 0o600


def test_only_what_answers_is_saved(file, server, chat, monkeypatch):
    monkeypatch.setenv("DUBITO_SOURCES__BRAVE_KEY", KEY)
    server.routes["/brave"], chat.replies = lambda _: (422, {}, b""), [{"reply": "yes"}]
    done = setup("--source", "web", "--source", "wikipedia", "--contact", "a@example.org", "--model", chat.url, "--yes")
    assert done.exit_code == 1 and "key was refused" in done.stdout
    assert (load_settings().sources.use, load_settings().models.language) == (["wikipedia"], chat.url)
    assert KEY not in file.read_text()
    assert setup("--model", "local", "--source", "none", "--yes").exit_code == 0
    assert "://" not in load_settings().models.language and not load_settings().sources.use


def test_one_servers_key_does_not_go_to_another(file, chat):
    file.write_text(f'[models]\nlanguage = "{chat.url}/old"\nlanguage_key = "{KEY}"\n')
    chat.replies = [{"reply": "yes"}]
    assert setup("--model", chat.url, "--yes").exit_code == 0
    assert "Authorization" not in chat.seen[0][1] and KEY not in file.read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["--source", "bing"], "not on offer"), (["--source", "wikipedia"], "e-mail"), (["--model", "big"], "Address")],
)
def test_choices_that_cannot_work_are_refused_first(file, server, words, cause):
    error = setup(*words, "--yes").exception
    assert isinstance(error, InputError) and cause in str(error) and not server.requests


def test_a_starter_is_imported_and_a_variable_that_wins_is_named(file, tmp_path, monkeypatch):
    (folder := tmp_path / "x-fact-it").mkdir()
    for name in ("train_dev_id.tsv", "out_of_domain.tsv"):
        (folder / name).write_text(f"claim\tlabel\nIl documento {name} è stato ritirato.\tfalse\n")
    monkeypatch.setenv("DUBITO_PROFILE", "careful")
    said = setup("--starter", "x-fact-it", "--data", tmp_path, "--model", "none", "--yes").stdout
    assert "holds 2 checks" in said and "DUBITO_PROFILE is set" in said


def test_the_page_takes_effect_at_once_but_not_on_a_shared_desk(file, server, models):
    form = {"web": "on", "engine": "brave", "brave_key": KEY, "model": "none"}
    with Checker(models=models) as checker, TestClient(create_app(checker), base_url="http://127.0.0.1") as client:
        assert 'href="/setup"' in client.get("/").text and client.get("/setup?lang=it").is_success
        assert client.post("/setup", data=form | {"brave_key": ""}).status_code == 422 and not server.requests
        shown = client.post("/setup?lang=en", data=form).text
        assert "Brave Search: it answers" in shown and KEY not in shown
        assert (checker.settings.sources.use, checker.settings.profile) == (["web"], "quick")
        (users := Users(checker.store)).add("ada", "a long enough password")
        signed = {"Authorization": f"Bearer {users.issue('ada')}"}
        assert client.post("/setup", data={"model": "none"}, headers=signed).status_code == 403
        assert load_settings().sources.use == ["web"]
