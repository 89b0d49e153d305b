"""A few whole cases with the default language model. Each takes a minute or so."""

import pytest

from dubito import Checker
from dubito.settings import load_settings


@pytest.fixture
def checker(models):
    return Checker(models=models, settings=load_settings(profile="careful", questions={"implied": False}))


def test_an_accusation_is_not_upheld(checker):
    evidence = ["L'assessore Remo Valli ha truccato l'appalto, sostiene un rivale. Valli nega."]
    result = checker.check("L'assessore Remo Valli ha truccato l'appalto.", evidence=evidence)
    assert (result.verdict.finding, result.verdict.label) == ("not-enough-evidence", None)
    assert result.questions[0].standing == "alleged"


def test_a_record_in_cash_terms_is_misleading_and_the_reason_says_why(checker):
    evidence = [
        "Norbury's parks grant was a record £3 million in 2024.",
        "After inflation it has fallen 12% since 2010.",
    ]
    verdict = checker.check("Norbury's parks grant was a record in 2024.", evidence=evidence).verdict
    assert (verdict.finding, verdict.label) == ("misleading", "half-true")
    assert "12%" in verdict.reason


def test_a_plain_fact_is_upheld_and_a_question_of_any_form_is_answered(checker):
    questions = ["Did the Aster pool open in 2021?", "How much did the Aster pool cost?"]
    evidence = ["The Aster pool opened in 2021 and cost £4.2 million."]
    result = checker.check("The Aster pool opened in 2021.", questions=questions, evidence=evidence)
    assert (result.verdict.finding, result.questions[1].reply) == ("supported", "£4.2 million")
