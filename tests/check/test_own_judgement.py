"""A model on a server gives its own judgement. Only the three vetoes can take it away."""

import pytest

from dubito.check.quotes import own_words
from dubito.check.reason import leaning
from dubito.models import Models
from dubito.publish.results import write
from dubito.settings.models import ModelSettings
from dubito.text.numbers.vocabulary import Vocabulary

CLAIM, COST = "The bridge cost $5 million.", "Did the bridge cost $5 million?"


def finding(word, *sentences):
    return {"sentences": sentences, "finding": word}


def reason(text):
    return {"fact": text}


def check(scripted, replies, evidence, claim=CLAIM, question=COST):
    """The question's statement is the claim, so one reply judges both."""
    return scripted(*replies).check(claim, questions=[question], evidence=evidence)


@pytest.mark.parametrize(
    ("word", "found", "label"),
    [
        ("true", "supported", "true"),
        ("false", "refuted", "false"),
        ("misleading", "misleading", "half-true"),
        ("half-true", "partly-supported", "half-true"),
        ("conflicting", "conflicting", None),
        ("alleged", "not-enough-evidence", None),
        ("unknown", "not-enough-evidence", None),
    ],
)
def test_its_finding_stands_though_the_small_models_see_nothing(scripted, word, found, label):
    verdict = check(scripted, [finding(word, 1), reason("")], ["The works were paid in full last spring."]).verdict
    assert (verdict.finding, verdict.label) == (found, label)
    assert list(verdict.chances) == ["supported", "refuted", "misleading", "not-enough-evidence"]
    assert sum(verdict.chances.values()) == pytest.approx(1)


def test_arithmetic_vetoes(scripted):
    result = check(scripted, [finding("true", 1)], ["The bridge cost $8 million."])
    assert (result.verdict.label, result.questions[0].answer) == (None, "unknown")
    assert "figures" in result.verdict.reason


def test_a_finding_with_no_sentence_to_quote_is_vetoed(scripted):
    verdict = check(scripted, [finding("true")], ["The bridge was dear to build."]).verdict
    assert verdict.label is None and "no sentence" in verdict.reason


@pytest.mark.parametrize(
    ("claim", "source", "label"),
    [
        ("Emil Varga stole the club's money.", "A rival alleges that Emil Varga stole the club's money.", None),
        ("Emil Varga stole the club's money.", "A court found that Emil Varga stole the club's money.", "true"),
    ],
)
def test_an_accusation_that_rests_on_an_allegation_is_vetoed(scripted, claim, source, label):
    replies = [finding("true", 1), reason("")]
    assert check(scripted, replies, [source], claim, "Did Emil Varga steal the club's money?").verdict.label == label


def test_below_the_desks_risk_there_is_a_lean_and_it_is_never_published(scripted, tmp_path):
    result = scripted(finding("true", 1), evidence={"max_risk": 0.01}).check(CLAIM, questions=[COST], evidence=[CLAIM])
    assert (result.verdict.label, result.verdict.chances["supported"]) == (None, pytest.approx(0.9, abs=0.01))
    assert leaning(result.verdict, "en") == "The evidence leans towards: supported (90%)."
    for name in ("report.html", "report.md", "report.csv"):
        write([result], tmp_path / name)
        assert "lean" not in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("Building the bridge took $5 million.", True),
        ("Building the bridge took $6 million.", False),
        ("Hugo Brandt spent $5 million building the bridge.", False),
        ("The bridge did not cost $5 million.", False),
    ],
    ids=["sound", "a new figure", "a new name", "it disagrees"],
)
def test_the_reason_is_checked_and_cites_the_sources_own_words(scripted, sentence, kept):
    result = check(scripted, [finding("true", 2), reason(sentence)], [f"The bridge is painted red. {CLAIM}"])
    assert result.verdict.reason == f"{sentence if kept else ''} The evidence says: “{CLAIM}”".strip()
    assert (result.evidence[0].words, result.evidence[0].stance) == (CLAIM, "supports")


def test_a_reason_that_cannot_be_read_leaves_the_verdict(scripted):
    assert check(scripted, [finding("true", 1), "Sorry."], [CLAIM]).verdict.label == "true"


def test_a_server_gets_a_longer_brief(chat):
    sizes = [Models(ModelSettings(**own)).brief_tokens for own in ({}, {"language": chat.url}, {"brief_tokens": 300})]
    assert sizes == [800, 2500, 300]


@pytest.mark.parametrize(("words", "reply"), [("£18.4 Million", "£18.4 million"), ("£4 million", None), ("", None)])
def test_a_short_answer_must_be_in_the_source(scripted, words, reply):
    replies = [{"sentences": [1], "words": words}, finding("unknown")]
    result = check(scripted, replies, ["The bridge cost £18.4 million."], question="How much did the bridge cost?")
    assert result.questions[0].reply == reply


@pytest.mark.parametrize(
    ("question", "evidence", "worked"),
    [
        ("Did road deaths fall by 20%?", "Road deaths fell from 150 to 120.", "From 150 to 120 is a fall of 20%."),
        ("Do most wards have a library?", "Of the 40 wards, 28 have a library.", "28 of 40 is 70%, which is most"),
        ("Il 30% dei quartieri ha un asilo?", "Dei 40 quartieri, 12 hanno un asilo.", "12 of 40 is 30%, which is not"),
        ("Do most wards have a library?", "The 40 wards have 28 libraries.", None),
        ("Do the wards have libraries?", "Of the 40 wards, 28 have a library.", None),
        ("Do most wards have a library?", "Of the 40 wards, 28 have a library and 5 a pool.", None),
    ],
)
def test_code_does_the_arithmetic(scripted, chat, question, evidence, worked):
    check(scripted, [finding("unknown")], [evidence], question, question)
    arithmetic = chat.seen[0][2]["messages"][-1]["content"].partition("Arithmetic: ")[2]
    assert arithmetic.startswith(worked) if worked else not arithmetic


def test_pairs_of_figures_that_all_miss_are_not_shown_as_arithmetic(scripted, chat):
    evidence = [
        "Repairs took 54 minutes in 2024.",
        "In 2022, during a three-week strike, they took 90.",
        "Repairs averaged 25 minutes in 2021 and 38 in 2023.",
    ]
    question = "Did repair times fall by 40% since 2022?"
    check(scripted, [finding("unknown")], evidence, question, question)
    assert "fall of 100%" not in chat.seen[0][2]["messages"][-1]["content"]


def test_the_verdict_is_told_before_any_question_is_written(scripted, chat):
    checker, told = (
        scripted(finding("false", 1), {"questions": ["Literal: Did rents rise?"]}, finding("false", 1), reason("")),
        [],
    )
    checker.first_reading = lambda result: told.append((result.verdict.label, len(chat.seen)))
    assert checker.check("Well, rents rose.", evidence=["Rents fell."]).verdict.label == "false"
    assert told == [("false", 1)]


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
