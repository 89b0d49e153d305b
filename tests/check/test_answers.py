import datetime as dt
from pathlib import Path

import pytest

from dubito.check.retrieval.sources import admitted
from dubito.errors import InputError
from dubito.lab.teaching.labelled import known_answers
from dubito.records import Paragraph
from dubito.settings.evidence import EvidenceSettings

HELD_OUT = Path(__file__).with_name("held_out.jsonl")
POLLUTED = "Did the factory pollute the river?"
YES = Paragraph(source="https://www.agency.example/report", paragraph=0, text="The factory polluted the river.")
NO = Paragraph(source="/notes/study.txt", paragraph=3, text="A study found that the factory did not pollute the river.")


def one_of_each_outcome():
    return list({(case.kind, case.answer): case for case in reversed(known_answers(HELD_OUT))}.values())


def test_of_each_kind_of_hard_case_none_is_wrong_and_few_are_left_open(ask):
    missed = [
        (case.question, answer)
        for case in one_of_each_outcome()
        if (answer := ask(case.question, *case.evidence).answer) != case.answer
    ]
    assert len(missed) <= 2 and all(answer == "unknown" for _, answer in missed), missed


def test_the_deciding_sentence_is_marked_in_the_whole_paragraph(ask):
    text = "The weather was mild.  Police counted 12,400 people at the rally. Traffic was diverted."
    got = ask("Did more than 10,000 people attend the rally?", "Tomatoes like sun.", text)
    (quote,) = got.evidence
    assert (got.answer, quote.text, quote.paragraph, quote.stance) == ("yes", text, 1, "supports")
    assert text[quote.deciding.start : quote.deciding.end] == "Police counted 12,400 people at the rally."


def test_the_end_of_a_long_unpunctuated_paragraph_is_read(ask):
    text = "the garden club met and discussed roses, " * 70 + "and the council closed the library"
    assert ask("Did the council close the library?", text).answer == "yes"


def test_a_conflict_is_reported_with_both_sides(ask):
    got = ask(POLLUTED, YES, NO)
    assert got.answer == "unknown"
    assert {quote.stance for quote in got.evidence} == {"supports", "refutes"}
    assert got.standing == "disputed"


def test_copies_do_not_outvote_or_crowd_out_one_source(ask):
    copies = [Paragraph(source=f"site{n}", paragraph=0, text=f"(Wire {n}) {YES.text}") for n in range(20)]
    got = ask(POLLUTED, *copies, NO)
    assert got.answer == "unknown"
    assert sorted(quote.stance for quote in got.evidence) == ["refutes", "supports"]


def test_a_trusted_source_prevails_and_an_excluded_one_is_not_read(ask):
    trusting = ask(POLLUTED, YES, NO, trusted=["/notes"])
    assert trusting.answer == "no" and "trusted" in trusting.note
    excluding = ask(POLLUTED, YES, NO, excluded=["study.txt"])
    assert (excluding.answer, [quote.source for quote in excluding.evidence]) == ("yes", [YES.source])


def test_the_speaker_is_no_witness_for_the_claim(ask):
    about = {"claim": "The council closed the library.", "speaker": "Dana Reyes"}
    assert (
        ask("Did the council close the library?", "Reyes said the council closed the library.", about=about).answer
        == "unknown"
    )


def test_later_evidence_is_marked(ask):
    about = {"claim": "The factory polluted the river.", "date": "2020-05-01"}
    for day, later in ((dt.date(2020, 5, 2), True), (dt.date(2020, 5, 1), False), (None, False)):
        (quote,) = ask(POLLUTED, YES.model_copy(update={"date": day}), about=about).evidence
        assert quote.after_claim is later


def test_notes_are_in_the_claims_language(ask):
    assert "Le fonti" in ask("Le nascite sono calate nel 2023?", "Le nascite sono calate nel 2011.").note


@pytest.mark.parametrize("evidence", [(), ("", "   ", "***")])
def test_no_evidence_is_unknown(ask, evidence):
    got = ask(POLLUTED, *evidence)
    assert (got.answer, got.evidence) == ("unknown", [])


def test_unreadable_weights_name_the_remedy(ask, tmp_path):
    with pytest.raises(InputError, match="dubito train verdicts"):
        ask(POLLUTED, YES, verdict_weights=tmp_path / "absent.json")


@pytest.mark.parametrize(("one", "other"), [("3.5%", "-3.5%"), ("$5 million", "€5 million"), ("1.5%", "15%")])
def test_figures_that_differ_in_sign_currency_or_point_are_no_copies(one, other):
    paragraphs = [Paragraph(source="a", paragraph=0, text=f"Output changed by {figure}.") for figure in (one, other)]
    assert admitted(paragraphs, EvidenceSettings()) == paragraphs
