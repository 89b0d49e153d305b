import subprocess
import sys

import pytest

from dubito import Checker, InputError
from dubito.records import ClaimInput, Entry, Failure, Label
from dubito.settings import load_settings

CLAIM = "Larkmouth closed two libraries in 2023."


@pytest.fixture
def checker(tmp_path, models):
    with Checker(tmp_path / "a.db", models=models) as made:
        yield made


def test_a_missing_archive_counts_as_empty_and_is_not_created(checker, tmp_path):
    result = checker.match(CLAIM)
    assert (result.matches, result.verdict.label) == ([], None)
    assert "empty" in result.warnings[0]
    assert not list(tmp_path.iterdir())


def test_an_earlier_check_settles_the_claim(checker):
    checker.store.archive.add([Entry(claim=CLAIM, rating="Falso", label="false")])
    result = checker.check({"id": 7, "claim": CLAIM})
    assert (result.id, result.verdict.label, result.verdict.basis, result.questions) == (7, "false", "archive", [])
    assert not result.warnings


def test_evidence_that_an_earlier_check_leaves_unread_is_said_to_be(checker):
    checker.store.archive.add([Entry(claim=CLAIM, rating="Falso", label="false")])
    assert "was not read" in checker.check(CLAIM, evidence=[CLAIM]).warnings[0]
    assert not checker.check(CLAIM, evidence=[CLAIM], questions=["Did Larkmouth close two libraries?"]).warnings


def test_evidence_is_quoted_exactly_with_its_place(tmp_path, models):
    quote = "Larkmouth closed  two libraries in 2023, the council's report says."
    (tmp_path / "report.md").write_text(f"Tomatoes grow best in full sun.\n\n{quote}\n")
    result = Checker(tmp_path / "a.db", evidence=tmp_path / "report.md", models=models).check(CLAIM)
    best = result.evidence[0]
    assert (best.text, best.paragraph, best.source, best.stance) == (quote, 1, str(tmp_path / "report.md"), "supports")
    assert (result.verdict.label, result.verdict.basis) == (Label.TRUE, "evidence")


def test_no_evidence_gives_questions_and_an_abstention(checker):
    result = checker.check(CLAIM)
    assert result.questions
    assert {question.answer for question in result.questions} == {"unknown"}
    assert (result.verdict.label, result.verdict.basis) == (None, None)


def test_given_questions_skip_decomposition(checker):
    result = checker.check(CLAIM, questions=["Did a library close?"], evidence=["The east library closed in May."])
    assert [(question.text, question.answer) for question in result.questions] == [("Did a library close?", "yes")]


def test_a_text_with_nothing_to_check_stops(checker):
    result = checker.check("The governor and the truth about taxes.")
    assert (result.ambiguity.category, result.questions, result.verdict.label) == ("missing-information", [], None)


def test_each_verb_fills_its_own_part(checker):
    triaged, decomposed = checker.triage(CLAIM), checker.decompose(CLAIM, count=1)
    assert (triaged.ambiguity.category, triaged.questions, triaged.verdict) == ("none", [], None)
    assert (decomposed.ambiguity, len(decomposed.questions), decomposed.verdict) == (None, 1, None)


@pytest.mark.parametrize(
    ("claim", "fields", "cause"),
    [(" ", {}, "empty"), ("x" * 20_001, {}, "20,000"), (CLAIM, {"date": "03/04/2021"}, "ambiguous"), (3, {}, "text")],
    ids=["empty", "long", "date", "number"],
)
def test_bad_input_names_its_cause(checker, claim, fields, cause):
    with pytest.raises(InputError, match=cause):
        checker.triage(claim, **fields)


def test_a_bad_row_fails_alone(checker):
    bad, good = checker.run("triage", [ClaimInput(id="a", claim=CLAIM, date="someday"), ClaimInput(claim=CLAIM)])
    assert isinstance(bad, Failure)
    assert (bad.id, good.claim) == ("a", CLAIM)


def test_arguments_win_over_the_environment_and_it_over_the_file(tmp_path, monkeypatch):
    (tmp_path / "s.toml").write_text("[match]\nmax_error = 0.2\nstale_after_days = 9\npaper_n = 3\n")
    monkeypatch.setenv("DUBITO_SETTINGS", str(tmp_path / "s.toml"))
    monkeypatch.setenv("DUBITO_MATCH__STALE_AFTER_DAYS", "30")
    match = load_settings(match={"max_error": 0.01, "paper_n": None}).match
    assert (match.max_error, match.stale_after_days, match.paper_n) == (0.01, 30, 3)
    (tmp_path / "s.toml").write_text("[match]\nmax_eror = 0.2\n")
    with pytest.raises(InputError, match="max_eror"):
        load_settings()


def test_a_warm_check_is_offline_and_without_torch(checker, tmp_path, monkeypatch):
    claim = "Larkmouth closed two libraries in 2023 and raised parking fees, because the council had run out of money."
    checker.store.archive.add([Entry(claim="Larkmouth opened a library in 2021.", label="true")])
    expected = checker.check(claim, evidence=[CLAIM]).model_dump_json()
    script = (
        "import sys, dubito;"
        "print(dubito.Checker(sys.argv[1]).check(sys.argv[2], evidence=sys.argv[3:]).model_dump_json());"
        "print(sorted({'torch', 'transformers', 'huggingface_hub'} & sys.modules.keys()))"
    )
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "a.db", claim, CLAIM], capture_output=True, text=True
    )
    assert done.stdout.splitlines() == [expected, "[]"], done.stderr
