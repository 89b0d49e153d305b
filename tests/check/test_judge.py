import json
import math
from pathlib import Path

import pytest

from dubito.check.decision import CONCLUSIONS, VerdictDecision
from dubito.check.questions import from_texts, weigh
from dubito.checker import Checker
from dubito.lab.evaluation.verdicts.findings import Found
from dubito.lab.teaching.labelled import paragraphs, truth
from dubito.papers.verdict import PaperJudge
from dubito.records import Claim, Label
from dubito.settings import load_settings

HARD = [json.loads(line) for line in (Path(__file__).parent / "hard.jsonl").read_text().splitlines()]
CLOSED, RESIGNED = "Did the council close the library?", "Did the mayor resign?"
ONE, TWO = (
    Claim(text="The council closed the library."),
    Claim(text="The council closed the library and the mayor resigned."),
)


def judged(models, claim, questions, *evidence):
    checker = Checker(models=models)
    return checker.profile.judge.judge(claim, questions, checker.pipeline.dossier(claim, paragraphs(evidence)))[0]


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
    verdict = judged(models, claim, answered(models, claim, answers))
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
    verdict = judged(models, ONE, questions)
    assert (verdict.finding, verdict.label) == ("misleading", "half-true")
    assert "person" in verdict.reason and "“" not in verdict.reason


@pytest.mark.parametrize(("yeses", "label"), list(enumerate(Label)))
def test_the_papers_probe_is_the_share_of_yeses(models, yeses, label):
    questions = answered(models, ONE, {f"Is part {n} so?": "yes" if n < yeses else "no" for n in range(5)}, weight=1)
    assert PaperJudge().judge(ONE, questions, None)[0].label is label


@pytest.mark.parametrize(
    ("claim", "evidence", "finding", "words"),
    [
        ("The bridge cost more than $5 million.", ["The bridge cost $7.2 million."], "supported", "$7.2 million"),
        ("Il comune ha chiuso la biblioteca.", ["Il comune non ha chiuso la biblioteca."], "refuted", "«Il comune non"),
        ("The council closed the library.", [], "not-enough-evidence", f"Look for sources that answer: {CLOSED}"),
        ("Exports fell in 2021.", ["Exports rose in 2009."], "not-enough-evidence", "does not settle"),
    ],
)
def test_from_claim_to_verdict(models, claim, evidence, finding, words):
    verdict = Checker(models=models).check(claim, evidence=evidence, count=1).verdict
    assert verdict.finding == finding and words in verdict.reason


def test_a_desk_that_takes_no_risk_gets_no_verdict(models):
    checker = Checker(models=models, settings=load_settings(evidence={"max_risk": 0.001}))
    verdict = checker.check(ONE.text, evidence=[ONE.text]).verdict
    assert (verdict.label, verdict.finding) == (None, "not-enough-evidence")


def test_a_persons_answer_joins_the_evidence_as_a_fact(models):
    evidence, fact = "The council closed the library.", answered(models, TWO, {RESIGNED: "yes"})
    before, after = judged(models, TWO, [], evidence), judged(models, TWO, fact, evidence)
    assert after.chances["supported"] > before.chances["supported"] + 0.2


def test_a_persons_answer_against_the_impression_overrules_a_supporting_text(models):
    undoing = answered(models, ONE, {"Did a new one open?": "yes"}, weight=-0.4)
    assert judged(models, ONE, [], ONE.text).finding == "supported"
    verdict = judged(models, ONE, undoing, ONE.text)
    assert (verdict.chances["supported"], verdict.label) in [(0, None), (0, "half-true")]


def test_the_quick_profile_rules_on_some_hard_cases_and_is_seldom_on_the_wrong_side(models):
    checker = Checker(models=models)
    found = [Found(case["expected"], truth(checker.check(case).verdict.finding), 0.0) for case in HARD]
    assert sum(each.right and each.said != "cannot-tell" for each in found) >= 3
    assert sum(each.wrong_side for each in found) <= 2


def test_evidence_on_another_subject_gives_chances_and_no_label(models):
    verdict = Checker(models=models).check(ONE.text, evidence=["Tomatoes grow best in full sun."]).verdict
    assert verdict.label is None and verdict.chances["not-enough-evidence"] > 0.8
    assert Checker(models=models).check(ONE.text).verdict.chances is None


@pytest.mark.parametrize(
    ("chances", "label", "confidence"),
    [
        ({"refuted": 0.5, "misleading": 0.4, "supported": 0.1}, "mostly-false", 0.9),
        ({"refuted": 0.4, "partly-supported": 0.5, "supported": 0.1}, "mostly-false", 0.9),
        ({"refuted": 0.5, "supported": 0.4, "misleading": 0.1}, None, 0),
        ({"supported": 0.5, "misleading": 0.4, "refuted": 0.1}, None, 0),
    ],
)
def test_a_doubt_between_two_findings_with_one_label_withholds_nothing(models, tmp_path, chances, label, confidence):
    bias = [math.log(chances.get(each, 1e-9)) for each in CONCLUSIONS]
    (fixed := tmp_path / "fixed.json").write_text(
        VerdictDecision(model=None, bias=bias, signals={}, state=[]).model_dump_json()
    )
    checker = Checker(models=models, settings=load_settings(evidence={"verdict_weights": fixed}))
    verdict = checker.check(ONE.text, evidence=["The council closed the library for one week."]).verdict
    assert (verdict.label, verdict.confidence) == (label, confidence)
