import csv
import json

import numpy as np
import pytest
from typer.testing import CliRunner

from dubito.cli.evals.questions import app
from dubito.errors import InputError
from dubito.lab.evaluation.questions import sheet as question_sheet
from dubito.lab.evaluation.questions.judge import agreement, judge, recalled

ROW = {
    "example_id": "1",
    "claim": "=Ohio cut taxes by 5%. The state added 40,000 jobs.",
    "annotations": [
        {"questions": ["Were taxes in Ohio cut by 5%?"]},
        {"questions": ["Did Ohio cut taxes by 5%?", "Did the state add 40,000 jobs?", "Is the budget in deficit?"]},
    ],
}


def run(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "claimdecomp").mkdir()
    (tmp_path / "claimdecomp" / "dev.jsonl").write_text(json.dumps(ROW))
    return tmp_path


def fill(sheet, marks):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with sheet.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [header, *([*row[:-1], m] for row, m in zip(rows, marks, strict=True))]
        )
    return rows


def test_one_question_recalls_one_reference():
    assert recalled(np.array([[True], [True]])) == [True, False]
    assert recalled(np.array([[True, True], [True, False]])) == [True, True]
    assert recalled(np.zeros((1, 0), bool)) == [False]


def test_agreement_on_values_worked_out_by_hand():
    figures = agreement([True, True, False, False], [True, False, False, False])
    assert figures == {"pairs": 4, "matches": 2, "agreement": 0.75, "kappa": 0.5, "precision": 1.0, "recall": 0.5}


def test_the_judge_tells_a_rewording_from_another_question(models):
    written = ["Were taxes in Ohio cut by 5%?", "Is Ohio's budget in deficit?"]
    assert judge(["Did Ohio cut taxes by 5%?"], written, models.embedder).tolist() == [[True, False]]


def test_baselines_are_scored_against_the_larger_set(data):
    arguments = ["questions", "--data", data, "--system", "default", "--system", "annotator", "--keep", data / "kept"]
    rows = run(*arguments)
    assert [rows[system]["literal"]["value"] for system in ("default", "annotator")] == [1.0, 0.5]
    assert rows["default"]["implied"] == {"value": 0.0, "low": 0.0, "high": 0.0, "references": 1}
    assert run(*arguments) == rows


def test_a_writer_is_held_to_the_references_count_unless_told_otherwise(data):
    one = ROW | {"annotations": [{"questions": ["Did the state add 40,000 jobs?"]}]}
    (data / "claimdecomp" / "dev.jsonl").write_text(json.dumps(one))
    arguments = ["questions", "--data", data, "--system", "default"]
    assert [run(*arguments, flag)["default"]["recall"]["value"] for flag in ("--counted", "--no-counted")] == [0, 1]


def test_a_sheet_goes_out_and_is_scored_when_it_returns(data):
    sheet = data / "sheet.csv"
    run("questions", "--data", data, "--system", "default", "--sheet", sheet)
    with pytest.raises(InputError, match="No row"):
        question_sheet.read(sheet)
    assert fill(sheet, ["1", "1", "2"])[0][2].startswith("'=")
    scored = run("question-sheet", sheet)["default"]
    assert (scored["literal"]["value"], scored["implied"]["value"], scored["judge"]["pairs"]) == (0.5, 1.0, 6)
    with pytest.raises(InputError, match="no judgement is lost"):
        run("questions", "--data", data, "--sheet", sheet)
    sheet.write_text(sheet.read_text(encoding="cp1252").replace(";2\n", ";9\n"))
    with pytest.raises(InputError, match=r"Row 4 .* up to 2"):
        question_sheet.read(sheet)
