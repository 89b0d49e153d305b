"""What code makes of a model's questions. test_taught.py has the default model's own."""

import json

import pytest

from dubito import Checker, InputError
from dubito.check.questions.examples import parse_examples
from dubito.check.questions.writer import SHIPPED, demonstration
from dubito.records import Claim
from dubito.records.cases import Decision
from dubito.settings import load_settings
from dubito.store.cases.editing import Cases, Change
from dubito.web.casework.edits import event

CLAIM = "Car thefts in Leeds fell by 194 after the new patrols began."
ASKED = "Did car thefts in Leeds fall by 194 after the new patrols began?"
EARLIER = "Were car thefts already falling before the patrols?"
LITERAL, AGAINST = f"Literal: {ASKED} {CLAIM}", f"Trend, Against: {EARLIER}"


def listed(*items):
    return {"questions": items}


def shown(chat):
    return chat.seen[-1][2]["messages"][-1]["content"]


def test_one_call_gives_each_question_its_kind_statement_and_side(scripted, chat):
    passage, helps = "Car thefts in Leeds had been falling since 2015.", "For: Did the patrols cause the fall?"
    result = scripted(listed(LITERAL, AGAINST, helps)).decompose(CLAIM, speaker="Ada Vale", evidence=[passage])
    literal, against, _ = result.questions
    assert [(q.kind, q.weight) for q in result.questions] == [("literal", 1), ("implied", -0.4), ("implied", 0.4)]
    assert (literal.text, literal.statement, literal.span.start) == (ASKED, CLAIM, 0)
    assert against.statement == "Car thefts were already falling before the patrols." and "not" in against.negation
    assert len(chat.seen) == 1 and passage in shown(chat) and "Ada Vale" in shown(chat)


@pytest.mark.parametrize("altered", [LITERAL.replace("194", "190"), LITERAL.replace("Leeds", "York")])
def test_an_invented_figure_or_name_gives_way_to_the_claims_words(scripted, altered):
    questions = scripted(listed(altered, "Against: Did thefts rise by 7% in Hull?", AGAINST)).decompose(CLAIM).questions
    assert (questions[0].statement, questions[1].text, len(questions)) == (CLAIM, EARLIER, 2)


def test_a_miscopied_statement_does_not_cost_its_question(scripted):
    reply = listed("Literal: Did thefts in Leeds fall by 194? Thefts in Leds fell by 194.")
    assert [each.statement for each in scripted(reply).decompose(CLAIM).questions] == ["Thefts in Leeds fell by 194."]


@pytest.mark.parametrize("item", ["", "?", "Literal:", "Literal: ?", "No question here."])
def test_what_is_no_question_is_left_out(scripted, item):
    assert [each.statement for each in scripted(listed(item)).decompose(CLAIM).questions] == [CLAIM]


def test_a_model_that_leaves_out_the_openings_is_understood(scripted):
    questions = scripted(listed(ASKED, "Was the way of counting changed?")).decompose(CLAIM).questions
    assert [each.kind for each in questions] == ["literal", "implied"]


def test_a_yes_to_the_opposite_of_the_claim_counts_against_it(scripted):
    [question] = (
        scripted(listed("Literal: Does Ada Vale own a car?")).decompose("Ada Vale does not own a car.").questions
    )
    assert (question.kind, question.weight) == ("literal", -1)


def test_code_works_out_last_year(scripted, chat):
    reply = listed("Literal: Did Ada Vale cut taxes in 2023?", "For: Were taxes still lower in March 2024?")
    result = scripted(reply).decompose("I cut taxes last year.", speaker="Ada Vale", date="2024-03-01")
    assert "last year = 2023" in shown(chat) and len(result.questions) == 2


def test_a_count_is_asked_for_and_told_if_it_is_not_reached(scripted, chat):
    result = scripted(listed(LITERAL, AGAINST, AGAINST)).decompose(CLAIM, count=3)
    assert '"minItems": 3' in json.dumps(chat.seen[0][2])
    assert len(result.questions) == 2 and "only 2" in result.warnings[0]


def test_implied_questions_can_be_switched_off(scripted):
    result = scripted(listed(LITERAL, AGAINST), questions={"implied": False}).decompose(CLAIM)
    assert [each.text for each in result.questions] == [ASKED]


def test_a_desks_nearest_corrections_are_demonstrated(scripted, chat, tmp_path):
    (tmp_path / "own.jsonl").write_text(json.dumps({"claim": "Lemons cure flu.", "questions": ["Do lemons cure flu?"]}))
    checker = scripted(listed(LITERAL), questions={"examples": tmp_path / "own.jsonl"})
    own = "Was the way of counting changed?"
    change = Change(Decision(questions=["Did car thefts in Hull fall?", own]), event(1, "ada", "open"))
    Cases(checker.store).open([(Claim(text="Car thefts in Hull fell thanks to patrols."), change)])
    checker.decompose(CLAIM)
    sent = json.dumps(chat.seen[0][2]["messages"])
    assert "Car thefts in Hull fell." in sent and f"Against: {own}" in sent and "emons" not in sent


def test_an_implied_question_is_taught_with_its_move():
    asked = {"text": EARLIER, "kind": "implied", "statement": "They fell.", "negation": "No.", "move": "Trend"}
    [example] = parse_examples(json.dumps({"claim": CLAIM, "questions": [asked, ASKED]}), "own.jsonl")
    literal, implied = demonstration(example).reply["questions"]
    assert literal.startswith(f"Literal: {ASKED}") and implied == f"{AGAINST} They fell."


def test_an_adapter_that_is_missing_or_of_another_model_is_refused(scripted, tmp_path):
    for folder, cause in [(SHIPPED, "another language model"), (tmp_path, "no finished question adapter")]:
        with pytest.raises(InputError, match=cause):
            scripted(listed(LITERAL), questions={"adapter": folder}).decompose(CLAIM)


def test_the_quick_profile_asks_each_sentence(models):
    checker = Checker(models=models, settings=load_settings(profile="quick"))
    questions = checker.decompose("The council closed the library. Rents rose by 5%.").questions
    assert [question.text for question in questions] == ["Did the council close the library?", "Did rents rise by 5%?"]
    assert "(de)" in checker.decompose("Die Miete steigt.", language="de").warnings[0]


@pytest.mark.parametrize(("text", "cause"), [("?", "empty"), ("Is it " + "so " * 700, "2,000")])
def test_an_unusable_question_is_refused(models, text, cause):
    with pytest.raises(InputError, match=cause):
        Checker(models=models).decompose(CLAIM, questions=[text])
