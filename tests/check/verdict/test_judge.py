import json
from pathlib import Path

import pytest

from dubito.check.questions import from_texts, weigh
from dubito.checker import Checker
from dubito.papers.verdict import PaperJudge
from dubito.records import Claim, Label
from dubito.settings import load_settings

HARD = [json.loads(line) for line in (Path(__file__).parents[1] / "reading" / "hard.jsonl").read_text().splitlines()]
CLOSED, RESIGNED = "Did the council close the library?", "Did the mayor resign?"
ONE, TWO = (
    Claim(text="The council closed the library."),
    Claim(text="The council closed the library and the mayor resigned."),
)


def answered(models, claim, answers, **fields):
    """As a person answers: certain, and with no evidence unless given."""
    questions = weigh(claim, from_texts(claim, list(answers)), models)
    return [
        q.model_copy(update={"answer": answers[q.text], "confidence": 1.0, "answered_by_person": True, **fields})
        for q in questions
    ]


@pytest.mark.parametrize(
    ("claim", "answers", "label"),
    [
        (ONE, {CLOSED: "yes"}, "true"),
        (ONE, {CLOSED: "no"}, "false"),
        (ONE, {CLOSED: "unknown"}, None),
        (ONE, {CLOSED: "no", "Did a public body take a decision?": "yes"}, "false"),
        (ONE, {CLOSED: "yes", "Did a public body take a decision?": "unknown"}, "true"),
        (ONE, {CLOSED: "yes", "Is the park open on Sundays?": "no"}, "true"),
        (ONE, {CLOSED: "unknown", "Is the park open on Sundays?": "yes"}, None),
        (Claim(text="The council did not close the library."), {CLOSED: "yes"}, "false"),
        (Claim(text=CLOSED), {CLOSED: "no"}, "false"),
        (TWO, {CLOSED: "yes", RESIGNED: "yes"}, "true"),
        (TWO, {CLOSED: "yes", RESIGNED: "no"}, "half-true"),
        (TWO, {CLOSED: "unknown", RESIGNED: "no"}, "mostly-false"),
        (TWO, {CLOSED: "yes", RESIGNED: "unknown"}, None),
    ],
)
def test_labels(models, claim, answers, label):
    verdict = Checker(models=models).profile.judge.judge(claim, answered(models, claim, answers), list)
    assert (verdict.label, verdict.basis) == (label, label and "evidence")


@pytest.mark.parametrize(("claim", "asked"), [(TWO, RESIGNED), (Claim(text="Rents doubled."), "Did rents rise?")])
def test_questions_that_leave_part_of_the_claim_out_do_not_uphold_it(models, claim, asked):
    result = Checker(models=models).check(
        claim.text, questions=[asked], evidence=["The mayor resigned.", "Rents rose."]
    )
    assert ([question.answer for question in result.questions], result.verdict.label) == (["yes"], None)


def test_a_yes_may_speak_against_the_claim(models):
    claim = Claim(text="The library is closed.")
    weights = [q.weight for q in weigh(claim, from_texts(claim, ["Is the library open?", "Is it raining?"]), models)]
    assert weights[0] < -0.5 and abs(weights[1]) < 0.2


def test_a_persons_answer_to_an_implied_question_makes_a_claim_misleading(models):
    questions = answered(models, ONE, {CLOSED: "yes"}) + answered(
        models, ONE, {"Did a new one open?": "yes"}, weight=-0.4
    )
    verdict = Checker(models=models).profile.judge.judge(ONE, questions, list)
    assert (verdict.finding, verdict.label) == ("misleading", "half-true")
    assert "person" in verdict.reason and "“" not in verdict.reason


@pytest.mark.parametrize(("yeses", "label"), list(enumerate(Label)))
def test_the_papers_probe_is_the_share_of_yeses(models, yeses, label):
    questions = answered(models, ONE, {f"Is part {n} so?": "yes" if n < yeses else "no" for n in range(5)}, weight=1)
    assert PaperJudge().judge(ONE, questions, list).label is label


@pytest.mark.parametrize(
    ("claim", "evidence", "finding", "words"),
    [
        ("The bridge cost more than $5 million.", ["The bridge cost $7.2 million."], "supported", "$7.2 million"),
        ("Il comune ha chiuso la biblioteca.", ["Il comune non ha chiuso la biblioteca."], "refuted", "«Il comune non"),
        ("The council closed the library.", [], "not-enough-evidence", f"Look for sources that answer: {CLOSED}"),
        ("Exports fell in 2021.", ["Exports rose in 2009."], "not-enough-evidence", "about 2009, not 2021"),
    ],
)
def test_from_claim_to_verdict(models, claim, evidence, finding, words):
    verdict = Checker(models=models).check(claim, evidence=evidence, count=1).verdict
    assert verdict.finding == finding and words in verdict.reason


def test_a_desk_that_takes_no_risk_gets_no_verdict(models):
    checker = Checker(models=models, settings=load_settings(evidence={"max_risk": 0.001}))
    verdict = checker.check(ONE.text, evidence=[ONE.text]).verdict
    assert (verdict.label, verdict.finding) == (None, "not-enough-evidence")


@pytest.mark.parametrize("case", HARD, ids=lambda case: case["claim"][:30])
def test_the_quick_profile_is_never_on_the_wrong_side_of_a_hard_case(models, case):
    finding = Checker(models=models).check(case).verdict.finding
    assert finding != "supported" or case["expected"] == "true"
    assert finding != "refuted" or case["expected"] in ("false", "misleading")


@pytest.mark.parametrize("rest", ["", " in disguise"])
def test_the_quick_profile_does_not_uphold_a_quotation_that_goes_on(models, rest):
    evidence = [f'Ada Vale called the new law "a blessing{rest}".']
    verdict = Checker(models=models).check('Ada Vale called the new law "a blessing".', evidence=evidence).verdict
    assert (verdict.finding == "supported") == (not rest)


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("The Orvane ferry does not carry cars to the island.", "refuted"),
        ("A smaller boat from Orvane takes only foot passengers.", "not-enough-evidence"),
    ],
)
def test_among_many_sentences_the_quick_profile_refutes_only_in_the_claims_own_words(models, sentence, finding):
    page = "Orvane has a harbour. Its market opens on Fridays. The island has two beaches. Winters are mild."
    checked = Checker(models=models).check("The Orvane ferry carries cars to the island.", evidence=[page, sentence])
    assert checked.verdict.finding == finding
