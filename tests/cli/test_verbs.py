import json
import subprocess
import sys

import pytest

CLAIM = "Portugal cut its carbon emissions by 30 percent between 2005 and 2020."


def test_the_demo_shows_each_outcome_in_both_languages(dubito):
    code, out, err = dubito("demo", "--json")
    results = [json.loads(line) for line in out.splitlines()]
    assert code == 0
    assert "invented" in err
    assert [result["language"] for result in results] == ["en", "it", "en", "it", "en"]
    reused, refused, ambiguous, weighed, open_claim = results
    assert (reused["verdict"]["label"], reused["verdict"]["basis"]) == ("false", "archive")
    assert refused["matches"][0]["differences"]
    assert ambiguous["ambiguity"]["category"] == "missing-information"
    assert (weighed["verdict"]["label"], weighed["verdict"]["basis"]) == ("false", "evidence")
    assert [result["verdict"]["label"] for result in (refused, ambiguous, open_claim)] == [None] * 3


def test_the_terminal_gives_the_verdict_first_and_leaves_text_as_text(dubito, tmp_path):
    (tmp_path / "notes.txt").write_text(f"[bold]Report[/bold] \x1b[2J{CLAIM}")
    code, out, _ = dubito("check", CLAIM, "--evidence", "notes.txt")
    assert code == 0
    assert out.index("TRUE") < out.index("Questions") < out.rindex("notes.txt")
    assert "[bold]Report[/bold]" in out
    assert "\x1b" not in out


def test_the_terminal_does_not_repeat_why_a_table_gave_no_answer(dubito, tmp_path):
    (tmp_path / "jobs.csv").write_text("Year,Unemployment (%)\n2020,12\n2021,7\n2022,4.4\n")
    _, out, _ = dubito("check", "Unemployment in Orvik fell from 2020 to 2022.", "--evidence", "jobs.csv")
    assert " ".join(out.split()).count("does not say that it covers") == 1


def test_a_batch_goes_on_past_a_bad_row(dubito, tmp_path):
    rows = [{"id": 1, "claim": CLAIM}, {"id": "x", "claim": ""}, {"id": 3, "claim": "Il governo e i numeri"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    code, out, _ = dubito("triage", "--input", "in.jsonl", "--json", "--output", "out.csv")
    first, bad, last = map(json.loads, out.splitlines())
    assert (code, first["id"], sorted(bad), last["language"]) == (1, 1, ["error", "id"], "it")
    assert CLAIM in (tmp_path / "out.csv").read_text(encoding="utf-8-sig")


def test_options_fill_what_a_row_lacks(dubito):
    arguments = ("triage", "I cut the state budget by 10 percent last year.", "--json")
    assert json.loads(dubito(*arguments)[1])["ambiguity"]["category"] == "lack-of-context"
    known = dubito(*arguments, "--speaker", "The governor of Ohio", "--date", "4 May 2021")
    assert json.loads(known[1])["ambiguity"]["category"] == "none"


def test_a_speech_gives_its_checkable_sentences(dubito, tmp_path):
    (tmp_path / "speech.txt").write_text(f"Thank you all for coming!\n\nGood evening. {CLAIM}\n")
    (result,) = map(json.loads, dubito("match", "--text", "speech.txt", "--json")[1].splitlines())
    assert (result["claim"], result["id"]) == (CLAIM, "paragraph 1, characters 14-84")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", ""], "empty"),
        (["check"], "--input"),
        (["match", "--input", "absent.csv"], "absent.csv"),
        (["check", CLAIM, "--evidence", "absent"], "absent"),
        (["match", CLAIM, "--archive", "letter.txt"], "letter.txt"),
        (["match", CLAIM, "--date", "soon"], "soon"),
        (["match", CLAIM, "--max-error", "2"], "max_error"),
    ],
)
def test_bad_input_is_one_line(dubito, tmp_path, arguments, cause):
    (tmp_path / "letter.txt").write_text("Dear all, this is no archive.")
    code, out, err = dubito(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_model_that_cannot_be_downloaded_is_one_line(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("DUBITO_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("DUBITO_MODELS__SCORE_CACHE", raising=False)
    done = subprocess.run([sys.executable, "-m", "dubito", "demo"], capture_output=True, text=True)
    assert done.returncode == 1
    notice, error = done.stderr.split("\n\n")
    assert notice.startswith("The first run downloads 1.6 GB")
    assert error.startswith("Error: Cannot download the model")
    assert error.count("\n") == 1


def test_help_loads_nothing_heavy():
    script = "import sys, dubito.cli.app; print(sorted({'numpy', 'pydantic', 'sqlalchemy'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
