import pytest

from dubito.checker import Checker
from dubito.decompose import from_texts
from dubito.records import Claim, Evidence, Label
from dubito.verdict import aggregate, weigh

CLOSED, RESIGNED = "Did the council close the library?", "Did the mayor resign?"
ONE, TWO = (
    Claim(text="The council closed the library."),
    Claim(text="The council closed the library and the mayor resigned."),
)


def answered(claim, answers, **fields):
    """As a person answers: certain, and with no evidence unless given."""
    questions = from_texts(claim, list(answers))
    return [q.model_copy(update={"answer": answers[q.text], "confidence": 1.0, **fields}) for q in questions]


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
        (TWO, {RESIGNED: "yes"}, None),
        (Claim(text="Rents doubled."), {"Did rents rise?": "yes"}, None),
    ],
)
def test_labels(models, claim, answers, label):
    verdict = aggregate(claim, answered(claim, answers), models)
    assert (verdict.label, verdict.basis) == (label, label and "evidence")


def test_a_yes_may_speak_against_the_claim(models):
    claim = Claim(text="The library is closed.")
    weights = [q.weight for q in weigh(claim, from_texts(claim, ["Is the library open?", "Is it raining?"]), models)]
    assert weights[0] < -0.5 and abs(weights[1]) < 0.2


def test_the_reason_cites_each_part_and_marks_later_evidence(models):
    quote = Evidence(source="/desk/minutes.txt", paragraph=4, text="…", score=1, stance="supports", after_claim=True)
    questions = answered(TWO, {CLOSED: "yes"}, evidence=[quote]) + answered(TWO, {RESIGNED: "no"})
    reason = aggregate(TWO, questions, models).reason
    assert "Holds: “The council closed the library” [minutes.txt ¶4, dated after the claim]" in reason
    assert "Fails: “The mayor resigned” [answered by a person]" in reason


@pytest.mark.parametrize(("yeses", "label"), list(enumerate(Label)))
def test_the_papers_probe_is_the_share_of_yeses(models, yeses, label):
    questions = answered(ONE, {f"Is part {n} so?": "yes" if n < yeses else "no" for n in range(5)})
    assert aggregate(ONE, questions, models, "paper").label is label


@pytest.mark.parametrize(
    ("claim", "evidence", "label", "words"),
    [
        ("The bridge cost more than $5 million.", ["The bridge cost $7.2 million."], "true", "input ¶0"),
        ("Il comune ha chiuso la biblioteca.", ["Il comune non ha chiuso la biblioteca."], "false", "Non regge"),
        ("The council closed the library.", [], None, f"Look for sources that answer: {CLOSED}"),
        ("Exports fell in 2021.", ["Exports rose in 2009."], None, "about 2009, not 2021"),
    ],
)
def test_from_claim_to_verdict(models, claim, evidence, label, words):
    verdict = Checker(models=models).check(claim, evidence=evidence, count=1).verdict
    assert verdict.label == label and words in verdict.reason
