"""Whole cases with the default language model. None is among the teaching cases."""

from pathlib import Path

import pytest

from dubito import Checker
from dubito.lab.evaluation.verdicts.findings import run
from dubito.lab.teaching.labelled import KnownClaim
from dubito.lab.training.lines import read_lines
from dubito.records import ClaimInput
from dubito.settings import load_settings

CASES = {
    "true": [
        (
            "Nearly a third of the county's bridges need major repairs!",
            "Delray County has 412 road bridges, most of them built before 1975.",
            "The state inspection report rates 131 of the county's bridges as needing major repair or replacement.",
            "County board delays its vote on a new fuel levy",
        ),
        (
            "A Pontelungo hanno chiuso il punto nascita.",
            "Pontelungo, da lunedì le partorienti vanno a Serra: l'azienda sanitaria ha chiuso il punto nascita.",
            "Il sindaco annuncia un ricorso al Tar, ma la Regione non torna indietro.",
        ),
    ],
    "false": [
        (
            "The government is giving every student a free laptop through an online form.",
            "FREE LAPTOPS: the government is giving one to every student, fill in the form before Friday",
            "The education ministry says it has no laptop scheme, and that the form is a scam for bank details.",
            "Laptop prices rose by 4% this year.",
        ),
        (
            "Nel 2023 i furti a Castelrosso sono raddoppiati.",
            "A Castelrosso i furti denunciati sono scesi da 640 nel 2022 a 590 nel 2023, secondo la prefettura.",
        ),
    ],
    "misleading": [
        (
            "Eating smoked fish doubles your risk of a rare throat disease.",
            "A Brill University study found that people who eat smoked fish daily get the disease twice as often.",
            "The risk goes from one to two cases in ten million, which the authors call negligible.",
        ),
        (
            "Norbury's parks get more money than ever.",
            "Norbury's parks grant was £3 million in 2024, the highest ever in cash terms.",
            "After inflation it is worth 22% less than in 2010, and a third of the gardeners have been let go.",
        ),
        (
            "Con noi i passeggeri dell'aeroporto di Vallea sono triplicati in due anni.",
            "I passeggeri di Vallea sono passati da 300.000 nel 2020 a 900.000 nel 2022.",
            "Nel 2020 lo scalo rimase chiuso sette mesi per la pandemia. Nel 2019 i passeggeri erano 1,4 milioni.",
        ),
    ],
    "cannot-tell": [
        (
            "L'assessore Remo Valli ha truccato l'appalto.",
            "L'assessore Remo Valli ha truccato l'appalto, sostiene un rivale. Valli nega.",
        ),
        (
            "The Eiffel Tower is in Paris.",
            "The Aster pool opened in 2021.",
            "Ticket prices for the tower at Brill went up in May.",
        ),
    ],
}


@pytest.fixture
def checker(models):
    return Checker(models=models, settings=load_settings(profile="careful"))


def test_each_finding_is_given_and_seldom_the_wrong_side(checker):
    cases = [
        KnownClaim(claim=claim, evidence=evidence, expected=expected)
        for expected, own in CASES.items()
        for claim, *evidence in own
    ]
    hard = read_lines(Path(__file__).with_name("hard.jsonl"), KnownClaim)
    found = run(checker, [*cases, *[case for case in hard if case.expected == "misleading"][:4]], questions=False)
    assert {each.expected for each in found if each.right} == set(CASES)
    assert sum(each.wrong_side for each in found) <= 1


def test_a_whole_check_keeps_its_first_verdict_and_says_why(checker):
    claim, *evidence = CASES["false"][1]
    first = []
    checker.first_reading = first.append
    result = checker.check(claim, evidence=evidence)
    assert (result.verdict.finding, result.verdict.chances) == ("refuted", first[0].verdict.chances)
    assert evidence[0] in result.verdict.reason and result.questions[0].answer == "no"
    assert "supports" not in {quote.stance for quote in result.evidence}


@pytest.mark.parametrize("place", range(3))
def test_the_deciding_sentence_is_quoted_wherever_it_stands(checker, place):
    evidence = ["What is the Tarn ferry? It is a service run by the county.", "The ferry has a café on its upper deck."]
    evidence.insert(place, deciding := "Fares on the crossing have been £4 since 2019, and nobody travels free.")
    verdict = checker.first_verdict(ClaimInput(claim="The Tarn ferry is free for pensioners.", evidence=evidence))
    assert [text for text in evidence if text.split("? ")[-1] in verdict.reason] == [deciding]


def test_a_plain_fact_is_upheld_and_a_question_of_any_form_is_answered(checker):
    questions = ["Did the Aster pool open in 2021?", "How much did the Aster pool cost?"]
    evidence = ["The Aster pool opened in 2021 and cost £4.2 million."]
    result = checker.check("The Aster pool opened in 2021.", questions=questions, evidence=evidence)
    assert (result.verdict.finding, result.questions[1].reply) == ("supported", "£4.2 million")
