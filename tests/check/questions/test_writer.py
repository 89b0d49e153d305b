"""What code makes of a model's questions. tests/test_careful.py has the default model's own."""

import json

import pytest

from dubito import Checker, InputError
from dubito.records import Claim
from dubito.records.cases import Decision
from dubito.settings import load_settings
from dubito.store.cases.editing import Cases, Change
from dubito.web.edits import event

CLAIM = "Car thefts in Leeds fell by 194 after the new patrols began."
ASKED = "Did car thefts in Leeds fall by 194 after the new patrols began?"
LITERAL = {"parts": [CLAIM]}
EARLIER = "Were car thefts already falling before the patrols?"


def implied(*texts):
    return {"questions": [{"ask": text, "yes": "hurts"} for text in texts]}


def shown(chat, call):
    return chat.seen[call][2]["messages"][-1]["content"]


@pytest.mark.parametrize("altered", [CLAIM.replace("194", "190"), CLAIM.replace("Leeds", "York"), "Car thefts fell."])
def test_a_part_that_alters_or_drops_a_figure_or_alters_a_name_gives_way_to_the_claims_words(scripted, altered):
    questions = scripted({"parts": [altered]}, implied()).decompose(CLAIM).questions
    assert questions[-1].statement == CLAIM
    assert not any("190" in question.text or "York" in question.text for question in questions)


def test_implied_questions_come_from_the_evidence_and_bad_ones_are_dropped(scripted, chat):
    passage = "Car thefts in Leeds had been falling since 2015."
    checker = scripted(LITERAL, implied(EARLIER, "Did thefts rise by 7% in Hull?"))
    literal, raised = checker.decompose(CLAIM, speaker="Ada Vale", evidence=[passage]).questions
    assert (literal.text, literal.weight, raised.text, raised.kind) == (ASKED, 1.0, EARLIER, "implied")
    assert raised.weight < 0 and "not" in raised.negation
    assert passage in shown(chat, 1) and "Ada Vale" not in shown(chat, 1)


def test_a_part_that_only_has_the_speaker_say_it_is_written_again_without_them(scripted, chat):
    reported = {"parts": [f"Ada Vale said: {CLAIM}"]}
    [question] = scripted(reported, LITERAL, implied()).decompose(CLAIM, speaker="Ada Vale").questions
    assert question.text == ASKED and "Ada Vale" not in shown(chat, 1)


def test_a_claim_about_the_speakers_own_words_is_asked_as_such(scripted):
    reply = {"parts": ["Ada Vale warned of floods."]}
    [question] = scripted(reply, implied()).decompose("I warned of floods.", speaker="Ada Vale").questions
    assert question.text == "Did Ada Vale warn of floods?"


def test_code_works_out_last_year(scripted, chat):
    reply = {"parts": ["Ada Vale cut taxes in 2023."]}
    result = scripted(reply, implied()).decompose("I cut taxes last year.", speaker="Ada Vale", date="2024-03-01")
    assert "last year = 2023" in shown(chat, 0)
    assert [question.text for question in result.questions] == ["Did Ada Vale cut taxes in 2023?"]


def test_a_count_that_cannot_be_reached_is_told(scripted):
    result = scripted(LITERAL, implied(EARLIER, "Why?"), implied(EARLIER)).decompose(CLAIM, count=3)
    assert len(result.questions) == 2
    assert "only 2" in result.warnings[0]


def test_a_desks_nearest_corrections_are_demonstrated(scripted, chat, tmp_path):
    (tmp_path / "own.jsonl").write_text(json.dumps({"claim": "Lemons cure flu.", "questions": ["Do lemons cure flu?"]}))
    checker, own = (
        scripted(LITERAL, implied(), questions={"examples": tmp_path / "own.jsonl"}),
        "Was the way of counting changed?",
    )
    change = Change(Decision(questions=["Did car thefts in Hull fall?", own]), event(1, "ada", "open"))
    Cases(checker.store).open([(Claim(text="Car thefts in Hull fell thanks to patrols."), change)])
    checker.decompose(CLAIM)
    literal, raised = (json.dumps(body["messages"]) for _, _, body in chat.seen)
    assert "Car thefts in Hull fell." in literal and own in raised
    assert "emons" not in literal


def test_the_quick_profile_asks_each_sentence(models):
    checker = Checker(models=models, settings=load_settings(profile="quick"))
    questions = checker.decompose("The council closed the library. Rents rose by 5%.").questions
    assert [question.text for question in questions] == ["Did the council close the library?", "Did rents rise by 5%?"]
    assert "(de)" in checker.decompose("Die Miete steigt.", language="de").warnings[0]


@pytest.mark.parametrize(("text", "cause"), [("?", "empty"), ("Is it " + "so " * 700, "2,000")])
def test_an_unusable_question_is_refused(models, text, cause):
    with pytest.raises(InputError, match=cause):
        Checker(models=models).decompose(CLAIM, questions=[text])


def test_a_part_that_leans_on_another_is_rewritten(scripted):
    claim, parts = (
        "Leeds sold its quarry. This cost 90 jobs.",
        {"parts": ["Leeds sold its quarry.", "This cost 90 jobs."]},
    )
    good = "The sale of the Leeds quarry cost 90 jobs."
    assert scripted(parts, {"means": "it", "alone": good}, implied()).decompose(claim).questions[1].statement == good


@pytest.mark.parametrize(
    "bad",
    ["Dan Roe cut the budget by 60%.", "Dan Roe and Ann Lee cut the budget by half.", "Dan Roe never cut it by half."],
)
def test_a_claim_stays_as_spoken_if_its_rewriting_alters_or_adds(scripted, bad):
    result = scripted({"means": "Sam Poe", "alone": bad}).triage(
        "He cut it by half.", context="Dan Roe took over the budget."
    )
    assert (result.claim, result.original) == ("He cut it by half.", None)


def test_a_claim_that_stands_alone_keeps_its_original_beside_it(scripted):
    good = "Dan Roe cut the budget by half."
    result = scripted({"means": "it", "alone": good}).match(
        "He cut it by half.", context="Dan Roe took over the budget."
    )
    assert (result.claim, result.original) == (good, "He cut it by half.")


@pytest.mark.parametrize(
    ("claim", "plain"),
    [
        ("Leeds has 1,200 taxis", True),
        ("Il porto è chiuso dall'estate.", True),
        ("Il porto è chiuso e la dogana anche.", False),
        ("Leeds has 90 taxis. Hull has none.", False),
        ("We have 90 taxis.", False),
        ("Says Leeds has 90 taxis.", False),
    ],
)
def test_the_model_is_not_asked_to_copy_one_plain_clause(scripted, chat, claim, plain):
    checker = scripted({"parts": ["Leeds has 90 taxis."]}, questions={"implied": False})
    [first, *_] = checker.decompose(claim).questions
    assert bool(chat.seen) != plain
    assert not plain or first.statement == f"{claim.rstrip('.')}."


def statements(result):
    return [question.statement for question in result.questions]


def test_a_bare_pronoun_that_the_model_leaves_is_replaced_by_what_it_means(scripted):
    parts = ["Leeds had 900 thefts.", "Of these, 40% were of cars."]
    checker = scripted({"parts": parts}, {"means": "the thefts", "alone": parts[1]}, implied())
    assert statements(checker.decompose(" ".join(parts)))[1] == "Of the thefts, 40% were of cars."


def test_a_remark_that_cannot_stand_alone_and_a_rhetorical_question_are_not_asked(scripted):
    parts = [CLAIM, "This is a great triumph.", "Could anyone want more?"]
    checker = scripted({"parts": parts}, {"means": "the fall", "alone": parts[1]}, implied())
    assert statements(checker.decompose(" ".join(parts))) == [CLAIM]


@pytest.mark.parametrize(("means", "subject"), [("The country", "The country"), ("The team", "We")])
def test_we_is_the_country_or_a_group_that_the_text_names(scripted, chat, means, subject):
    said = "exported 40 ships."
    checker = scripted({"parts": [f"We {said}"]}, {"means": means, "alone": f"{means} {said}"}, implied())
    assert statements(checker.decompose(f"We {said}", speaker="Ada Vale")) == [f"{subject} {said}"]
    assert "Ada Vale" not in shown(chat, 1)


@pytest.mark.parametrize(
    "stray",
    [
        f"The country said: “{CLAIM}”",
        CLAIM.replace("fell", "fell fell"),
        "I furti di auto a Leeds sono calati di 194 dopo le ronde.",
    ],
)
def test_a_part_that_stutters_quotes_or_translates_the_claim_gives_way_to_its_words(scripted, stray):
    assert statements(scripted({"parts": [stray]}, implied()).decompose(CLAIM)) == [CLAIM]


def test_a_remark_is_left_out(scripted, chat):
    remark = "You lot never listen."
    checker = scripted({"parts": [remark, CLAIM]}, {"kind": "remark"}, implied())
    assert statements(checker.decompose(f"{remark} {CLAIM}")) == [CLAIM]
    assert shown(chat, 1) == f"Sentence: {remark}"


def test_a_claim_of_remarks_alone_keeps_them(scripted):
    parts = ["You lot never listen.", "Good people deserve better."]
    checker = scripted({"parts": parts}, {"kind": "remark"}, {"kind": "remark"}, implied())
    assert statements(checker.decompose(" ".join(parts))) == parts


def test_a_piece_that_cannot_stand_alone_gives_way_to_its_sentence(scripted):
    first, piece = "Leeds shut 12 schools in 2019", "only to please a few friends."
    checker = scripted({"parts": [f"{first}.", piece]}, {"kind": "incomplete"}, implied())
    assert statements(checker.decompose(f"{first}, {piece}")) == [f"{first}.", f"{first}, {piece}"]


def test_a_plain_fact_that_the_model_leaves_out_is_asked(scripted):
    other = "The police budget was cut more deeply than any other in the country."
    assert statements(scripted(LITERAL, implied()).decompose(f"{CLAIM} {other} Enough!")) == [CLAIM, other]


@pytest.mark.parametrize("part", [CLAIM, f"«{CLAIM}»"])
def test_a_quotations_marks_and_its_place_in_a_recording_are_not_asked(scripted, part):
    assert statements(scripted({"parts": [part]}, implied()).decompose(f"«{CLAIM}» (min. 1:12:40)")) == [CLAIM]


def test_an_elision_before_a_new_sentence_ends_the_one_before(scripted):
    said = "Leeds had 900 thefts in the ‘90s… The city now has 40 patrols."
    assert statements(scripted({"parts": [said]}, implied()).decompose(said)) == [
        "Leeds had 900 thefts in the ‘90s.",
        "The city now has 40 patrols.",
    ]


@pytest.mark.parametrize("filler", ["Does the claim mention which patrols?", "Is there any evidence of fewer thefts?"])
def test_an_implied_question_on_the_claims_wording_or_sources_is_dropped(scripted, filler):
    checker = scripted(LITERAL, implied(filler, EARLIER))
    assert [question.text for question in checker.decompose(CLAIM).questions] == [ASKED, EARLIER]
