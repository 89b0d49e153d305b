import json

import pytest
from typer.testing import CliRunner

from dubito.cli.evals.triage import app
from dubito.errors import InputError

LABELLED = """claim;Category
Iceland has no army.;None
Did Sweden abolish cash?;Claim as question
Is Norway in the EU?;none
"""


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_own_file_against_hand_computed_scores(tmp_path):
    (tmp_path / "own.csv").write_text(LABELLED)
    report = json.loads(run("--input", tmp_path / "own.csv", "--json"))["own.csv"]
    assert report["classes"]["none"] == {"expected": 2, "found": 1, "precision": 1, "recall": 0.5, "f1": 2 / 3}
    assert (report["macro_f1"]["value"], report["clear_flagged"]["value"]) == (pytest.approx(2 / 3), 0.5)
    assert "0.667" in run("--input", tmp_path / "own.csv")


def test_an_unknown_category_is_named(tmp_path):
    (tmp_path / "own.csv").write_text(LABELLED + "Bats are blind.;vague\n")
    with pytest.raises(InputError, match="'vague' is no category"):
        run("--input", tmp_path / "own.csv")


def test_the_published_layout(tmp_path):
    (tmp_path / "x-fact-it").mkdir()
    rows = 'claim\tlabel\tambiguity\n"Roma è in Italia\ttrue\t None\nBoh\tComplicated\t\n'
    for name in ("in_domain.tsv", "out_of_domain.tsv"):
        (tmp_path / "x-fact-it" / name).write_text(rows, encoding="utf-8")
    report = json.loads(run("--data", tmp_path, "--json"))
    assert [figures["claims"] for figures in report.values()] == [1, 1, 2]
