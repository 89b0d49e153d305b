"""What code makes of a model's reading. tests/test_careful.py has the default model's own."""

from types import SimpleNamespace

import pytest

from dubito.check.questions.plain import whole
from dubito.check.reading.verifying import own_words
from dubito.check.verdict import QuickContext, TwoStepJudge
from dubito.check.verdict.confidence import Confidence
from dubito.lab.training.answers import Case
from dubito.models.language import Replied
from dubito.records import Claim, Paragraph
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.passages import passages

COST = "Did the bridge cost $5 million?"


def reading(answer="true", standing="established", finding="So it is.", sentences=(1,)):
    return {"finding": finding, "sentences": sentences, "answer": answer, "standing": standing}


def answer(scripted, reply, *evidence, question=COST):
    checker = scripted(reply)
    claim, asked, dossier = Case(question=question, evidence=evidence, answer="unknown").posed(checker)
    return checker.profile.reader.read(claim, [asked], dossier)[0]


@pytest.mark.parametrize(
    ("reply", "evidence"),
    [
        (reading(sentences=()), "The bridge was dear to build."),
        (reading(standing="alleged"), "The bridge cost $5 million, a rival says."),
        (reading(standing="forecast"), "The bridge will cost $5 million."),
        (reading(), "The bridge cost $8 million."),
        (reading(finding="Auditors allege that it did."), "Auditors told a court that the bridge cost $5 million."),
        (reading(), "A viral post says: “The bridge cost $5 million.”"),
    ],
    ids=["no words", "alleged", "forecast", "another figure", "its own sentence doubts it", "a rumour"],
)
def test_a_yes_that_code_cannot_verify_is_unknown(scripted, reply, evidence):
    assert answer(scripted, reply, evidence).answer == "unknown"


def test_a_yes_that_cites_nothing_stands_on_a_sentence_that_plainly_gives_it(scripted):
    got = answer(scripted, reading(sentences=()), "It is red. The bridge cost $5 million.")
    assert (got.answer, got.evidence[0].words) == ("yes", "The bridge cost $5 million.")


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [("The bridge cost $7 million.", "yes"), ("The bridge cost $2 million.", "no"), ("The dam cost $7 million.", "no")],
)
def test_a_no_is_overruled_where_the_cited_figure_meets_the_bound(scripted, evidence, expected):
    question = "Did the bridge cost more than $5 million?"
    assert answer(scripted, reading(answer="false"), evidence, question=question).answer == expected


def test_the_quote_is_the_sources_and_a_note_with_a_new_figure_is_dropped(scripted):
    got = answer(
        scripted, reading(finding="It cost $6 million.", sentences=[2]), "It is red. The bridge cost $5 million."
    )
    assert (got.answer, got.evidence[0].words, got.note) == ("yes", "The bridge cost $5 million.", None)


def test_code_does_the_arithmetic(scripted, chat):
    answer(scripted, reading(), "Road deaths fell from 150 to 120.", question="Did road deaths fall by 20%?")
    assert "From 150 to 120 is a fall of 20%." in chat.seen[0][2]["messages"][-1]["content"]


@pytest.mark.parametrize(("words", "reply"), [("£18.4 Million", "£18.4 million"), ("£4 million", None), ("", None)])
def test_a_short_answer_must_be_in_the_source(scripted, words, reply):
    said = {"finding": "", "sentences": [1], "words": words, "standing": "established"}
    assert (
        answer(scripted, said, "The bridge cost £18.4 million.", question="How much did the bridge cost?").reply
        == reply
    )


def test_words_are_not_found_inside_a_longer_figure():
    assert [own_words("60", text) for text in ("It lost 160 beds.", "It lost 60.5%.", "It lost 60.")] == [
        None,
        None,
        "60",
    ]


def test_a_figure_is_not_taken_for_part_of_a_year():
    assert not Vocabulary("It hired 20 nurses in 2023.", "en").invented("In 2023, it hired 20 nurses.")


def test_quotation_marks_stay_only_around_a_sources_words():
    source = "He said that it is safe."
    vetted = Vocabulary(source, "en").vetted("He said “it is safe”, not “it is deadly”.", [source])
    assert vetted == "He said “it is safe”, not it is deadly."


@pytest.mark.parametrize(
    ("standing", "context", "finding", "answered"),
    [
        ("established", "misleading", "misleading", ("yes", "qualified")),
        ("established", "fair", "not-enough-evidence", ("yes", "qualified")),
        ("corrected", "superseded", "refuted", ("no", "corrected")),
        ("established", "unproven", "not-enough-evidence", ("yes", "qualified")),
        ("disputed", "fair", "conflicting", ("unknown", "disputed")),
    ],
)
def test_a_statement_that_one_paragraph_backs_and_another_undoes_is_never_upheld(
    scripted, standing, context, finding, answered
):
    weighed = {"context": "Later accounts add land and fees.", "claim": context}
    checker = scripted(reading("false", standing, sentences=[2]), reading(), weighed, evidence={"max_risk": 1})
    evidence = ["The bridge cost $5 million.", "Later accounts of the bridge add land, lawyers and fees."]
    result = checker.check("The bridge cost $5 million.", questions=[COST], evidence=evidence)
    assert (result.verdict.finding, (result.questions[0].answer, result.questions[0].standing)) == (finding, answered)


@pytest.mark.parametrize(
    ("question", "evidence", "worked"),
    [
        ("Do most wards have a library?", "Of the 40 wards, 28 have a library.", "28 of 40 is 70%, which is most"),
        ("Il 30% dei quartieri ha un asilo?", "Dei 40 quartieri, 12 hanno un asilo.", "12 of 40 is 30%, which is not"),
        ("Do most wards have a library?", "The 40 wards have 28 libraries.", None),
        ("Do the wards have libraries?", "Of the 40 wards, 28 have a library.", None),
        ("Do most wards have a library?", "Of the 40 wards, 28 have a library and 5 a pool.", None),
    ],
)
def test_code_works_out_a_share(scripted, chat, question, evidence, worked):
    answer(scripted, reading(), evidence, question=question)
    arithmetic = chat.seen[0][2]["messages"][-1]["content"].partition("Arithmetic: ")[2]
    assert arithmetic.startswith(worked) if worked else not arithmetic


def test_pairs_of_figures_that_all_miss_are_not_shown_as_arithmetic(scripted, chat):
    evidence = [
        "Repairs took 54 minutes in 2024.",
        "In 2022, during a three-week strike, they took 90.",
        "Repairs averaged 25 minutes in 2021 and 38 in 2023.",
    ]
    answer(scripted, reading("unknown", "silent"), *evidence, question="Did repair times fall by 40% since 2022?")
    assert "fall of 100%" not in chat.seen[0][2]["messages"][-1]["content"]


def test_the_models_opinion_that_a_claim_misleads_is_never_given_as_sure(scripted):
    stated, caveat = "The bridge cost $5 million.", "That leaves out the land and the access roads of the bridge."
    checker = scripted(reading(finding=stated), {"context": caveat, "claim": "misleading"})
    verdict = checker.check(stated, questions=[COST], evidence=[stated, caveat]).verdict
    assert (verdict.finding, verdict.confidence) == ("misleading", 0.75)


@pytest.mark.parametrize(
    ("question", "expected"),
    [("Was the ferry the only service left running?", "unknown"), ("Did the ferry take more passengers?", "yes")],
)
def test_a_yes_to_a_side_question_needs_the_entailment_models_assent(scripted, question, expected):
    checker = scripted(reading())
    evidence = ["Two of the six services were cut, and the ferry took more passengers."]
    claim, asked, dossier = Case(question=question, evidence=evidence, answer="unknown").posed(checker)
    side = asked.model_copy(update={"kind": "implied", "weight": -0.3})
    assert checker.profile.reader.read(claim, [side], dossier)[0].answer == expected


@pytest.mark.parametrize(("relation", "finding"), [("opposite", "refuted"), ("neither", "not-enough-evidence")])
def test_a_no_that_the_entailment_model_does_not_see_needs_a_second_reading_of_the_quotes(models, relation, finding):
    claim = Claim(text="The bridge is the longest in the county.")
    source = Paragraph(source="a", paragraph=0, text="The bridge is 90 metres long.")
    found = {
        "answer": "no",
        "confidence": 0.999,
        "note": source.text,
        "evidence": [passages(source)[0].quoted(1, "refutes")],
    }
    chances = {"same": 0.0, "opposite": 0.0, "neither": 0.0} | {relation: 1.0}
    model = SimpleNamespace(ask=lambda *_: Replied({"relation": relation}, {"relation": chances}))
    judge = TwoStepJudge(models.entailer, QuickContext(), Confidence(models.entailer, model, None), 0.4)
    assert judge.judge(claim, [whole(claim).model_copy(update=found)], list).finding == finding
