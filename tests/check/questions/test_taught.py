"""The default model with the shipped adapter. None of these claims is among the teaching cases."""

import pytest

from dubito import Checker
from dubito.settings import load_settings


@pytest.mark.parametrize(
    ("claim", "figures"),
    [
        ("Wake up, people! Mayor Ostrow added $40 million to the city's debt and shut 3 pools.", ["40", "3"]),
        ("«Che vergogna. La giunta Merlo ha alzato la Tari del 18 per cento e ha chiuso 4 asili»", ["18", "4"]),
    ],
)
def test_every_figure_is_asked_about_and_the_remark_is_not(models, claim, figures):
    checker = Checker(models=models, settings=load_settings(profile="careful"))
    questions = checker.decompose(claim).questions
    literal = [each for each in questions if each.kind == "literal"]
    assert checker.profile.writer.adapter
    assert all(any(figure in each.text and figure in each.statement for each in literal) for figure in figures)
    assert not any(remark in each.text.lower() for each in questions for remark in ("wake up", "vergogna"))
    assert len(questions) > len(literal) and all(each.text.endswith("?") for each in questions)


def test_a_quotation_does_not_end_its_question(models):
    checker = Checker(models=models, settings=load_settings(profile="careful"))
    first, *_ = checker.decompose("Says Mara Lind said, 'Teachers Are Overpaid And Lazy.'").questions
    assert first.text.startswith("Did Mara Lind") and "overpaid" in first.text.lower()


def test_a_reply_that_never_ends_leaves_the_claims_own_question(models, monkeypatch):
    endless = {"message": {"content": '{"questions": ["Literal: Did the the the'}, "finish_reason": "length"}
    monkeypatch.setattr(models.language.runtime, "complete", lambda request: endless)
    checker = Checker(models=models, settings=load_settings(profile="careful"))
    [question] = checker.decompose("The Orvik ferry sank in 2019.").questions
    assert question.statement == "The Orvik ferry sank in 2019."
