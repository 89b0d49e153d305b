import json

import pytest
import typer
from typer.testing import CliRunner

from dubito.cli.commands import archive, datasets
from dubito.errors import InputError

CHECKS = """id,claim,verdict,notes
1,Unemployment in Italy fell by 4% in 2023,False,
2,Did the mayor of Rome double the bus fare in 2022?,Satire \x1b[2J[b],
"""


@pytest.fixture
def run(tmp_path, monkeypatch, models):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dubito.models.Models", lambda _: models)
    (tmp_path / "a.csv").write_text(CHECKS)

    def invoke(*words, store="a.db", **options):
        return CliRunner().invoke(archive.app, [*words, "--archive", store], catch_exceptions=False, **options)

    return invoke


def counts(result):
    summary = json.loads(result.stdout)
    return [summary[key] for key in ("added", "updated", "unchanged")]


def test_import_correct_and_remove(run, tmp_path):
    assert counts(run("import", "a.csv", "--dry-run", "--json")) == [2, 0, 0]
    assert not (tmp_path / "a.db").exists()
    first = run("import", "a.csv")
    assert first.exit_code == 0
    assert all(words in first.stdout for words in ("2 added", "Satire [2J[b] (1)", "not read: notes"))
    assert counts(run("import", "-", "--json", input=CHECKS.replace("False", "True"))) == [0, 1, 1]
    stats = json.loads(run("stats", "--json").stdout)
    assert (stats["entries"], stats["labels"], stats["ambiguity"]["claim-as-question"]) == (2, {"true": 1}, 1)
    with pytest.raises(InputError, match="no entry '3'"):
        run("remove", "1", "3")
    run("remove", "1")
    assert "Entries: 1" in run("stats").stdout


def test_a_bad_row_is_skipped_and_a_bad_file_changes_nothing(run, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        run("import", "a.csv", "none.csv")
    assert "counts as empty" in run("stats").stderr
    assert not (tmp_path / "a.db").exists()
    result = run("import", "-", input=CHECKS + "3,,True,\n")
    assert result.exit_code == 1
    assert "line 4: The claim is empty" in result.stdout


@pytest.mark.parametrize("kind", ["jsonl", "csv", "claimreview"])
def test_export_through_a_pipe_into_another_archive(run, kind):
    run("import", "a.csv")
    run("import", "-", store="b.db", input=run("export", "--format", kind).stdout_bytes)
    assert run("export", store="b.db").stdout == run("export").stdout != ""


def test_export_to_a_file_never_replaces_the_archive(run):
    run("import", "a.csv")
    run("export", "--output", "b.csv")
    assert counts(run("import", "b.csv", "--json")) == [0, 0, 2]
    with pytest.raises(InputError, match="archive itself"):
        run("export", "--format", "csv", "--output", "a.db")


def test_a_starter_states_its_terms(run, tmp_path):
    (tmp_path / "datacommons").mkdir()
    review = {"@type": "ClaimReview", "claimReviewed": "Taxes rose", "reviewRating": {"alternateName": "False"}}
    (tmp_path / "datacommons/data.json").write_text(json.dumps({"dataFeedElement": [{"item": [review]}]}))
    result = run("starter", "datacommons", "--data", ".", "--json")
    assert counts(result) == [1, 0, 0]
    assert "CC BY" in result.stderr


def test_datasets_lists_what_is_here_and_what_cannot_be_downloaded(tmp_path):
    (tmp_path / "wice").mkdir()
    (tmp_path / "wice/claim_dev.jsonl").touch()
    app = typer.Typer()
    app.command()(datasets.datasets)
    listing = CliRunner().invoke(app, ["--data", str(tmp_path)]).stdout
    assert listing.count("Here") == 1
    assert "Cannot be downloaded" in listing
