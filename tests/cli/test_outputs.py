"""No command writes over what it reads, and what holds a desk's work is for its owner alone."""

import pytest
from typer.testing import CliRunner

from dubito.cli.app import app
from dubito.errors import InputError
from dubito.records import Paragraph
from dubito.store import Store

NOTES = "The ferry was sold in 2019."


@pytest.fixture
def dubito(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sources/2019").mkdir(parents=True)
    (tmp_path / "sources/2019/notes.md").write_text(NOTES)
    return lambda *words, **how: CliRunner().invoke(app, [*words, "--archive", "a.db"], catch_exceptions=False, **how)


@pytest.mark.parametrize("evidence", ["sources", ".", "sources/2019/notes.md", "links"])
def test_a_report_never_replaces_a_source(dubito, tmp_path, evidence):
    (tmp_path / "links").mkdir()
    (tmp_path / "links/notes.md").symlink_to(tmp_path / "sources/2019/notes.md")
    with pytest.raises(InputError, match="is an input"):
        dubito("check", NOTES, "--evidence", evidence, "--output", "sources/2019/notes.md")
    assert (tmp_path / "sources/2019/notes.md").read_text() == NOTES


def test_nor_a_document_of_the_library(dubito, tmp_path, models):
    source = str(tmp_path / "sources/2019/notes.md")
    library = Store(tmp_path / "a.db", models.embedder).library
    library.add(source, "1", lambda: [Paragraph(source=source, paragraph=0, text=NOTES)])
    for command in (["check", NOTES], ["archive", "export", "--format", "csv"]):
        with pytest.raises(InputError, match="is an input"):
            dubito(*command, "--output", source)


def test_nor_the_examples_that_the_settings_name(dubito, tmp_path, monkeypatch):
    (tmp_path / "examples.jsonl").write_text('{"claim": "It was sold.", "questions": ["Was it?"]}')
    monkeypatch.setenv("DUBITO_QUESTIONS__EXAMPLES", "examples.jsonl")
    with pytest.raises(InputError, match="is an input"):
        dubito("triage", NOTES, "--output", "examples.jsonl")


def test_a_report_replaces_an_earlier_one_but_not_the_journal_which_is_private(dubito, tmp_path):
    for _ in range(2):
        assert dubito("triage", NOTES, "--journal", "journal.md", "--output", "report.md").exit_code == 0
    assert (tmp_path / "journal.md").stat().st_mode & 0o777 == 0o600
    with pytest.raises(InputError, match="another database"):
        dubito("triage", NOTES, "--output", "journal.md")


def test_the_last_user_goes_only_on_purpose(dubito):
    dubito("users", "add", "ada", input="a long enough password")
    with pytest.raises(InputError, match="last user"):
        dubito("users", "remove", "ada")
    assert dubito("users", "list").stdout == "ada\n"
    assert "nobody is asked to sign in" in dubito("users", "remove", "ada", "--open").stdout
