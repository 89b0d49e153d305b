"""A case from its opening to its place in the archive, through the API."""

import pytest

from dubito import Checker
from dubito.settings import load_settings

CLAIM = "The Marlow Bay tram carried 4 million passengers in 2023 and made a profit."
CARRIED = "Did the Marlow Bay tram carry 4 million passengers in 2023?"
PROFIT = "Did the Marlow Bay tram make a profit in 2023?"
RIDERS = "In 2023 the Marlow Bay tram carried 4 million passengers."
ACCOUNTS = "The Marlow Bay tram made a profit in 2023, its accounts show."
TRUE_SIDE, FALSE_SIDE = {"true", "mostly-true"}, {"false", "mostly-false", "pants-on-fire"}


@pytest.fixture
def checker(tmp_path, models):
    """The small models are not sure of a claim whose two points stand in two sentences."""
    with Checker(tmp_path / "desk.db", models=models, settings=load_settings(evidence={"max_risk": 0.45})) as checker:
        yield checker


@pytest.fixture
def case(desk):
    return desk.open(CLAIM, speaker="Ada Quill", questions=[CARRIED, PROFIT], evidence=[RIDERS, ACCOUNTS])


@pytest.fixture
def read(checker):
    """The text of every question that is put to the evidence from here on."""
    texts, answer = [], checker.profile.reader.read
    checker.profile.reader.read = lambda claim, questions, *rest: (
        texts.extend(q.text for q in questions) or answer(claim, questions, *rest)
    )
    return texts


def test_an_unedited_case_says_what_the_command_says(desk, checker, case):
    result = checker.check(CLAIM, speaker="Ada Quill", questions=[CARRIED, PROFIT], evidence=[RIDERS, ACCOUNTS])
    assert case["suggestion"]["from_evidence"] == result.verdict.model_dump(mode="json")
    assert case["suggestion"]["from_evidence"]["label"] in TRUE_SIDE
    assert case["decision"]["ruling"] is None
    assert checker.store.archive.count() == 0


def test_overruling_moves_the_verdict_and_leaves_the_machines_answers(desk, case, read):
    for question in (CARRIED, PROFIT):
        case = desk.edit(case, "answer-question", question=question, answer="no")
    assert case["suggestion"]["from_evidence"]["label"] in FALSE_SIDE
    assert case["suggestion"]["first"]["label"] in TRUE_SIDE
    assert case["suggestion"]["answers"][CARRIED]["answer"] == "yes"
    assert case["decision"]["answers"] == {CARRIED: "no", PROFIT: "no"}
    assert read == []
    last = desk.client.get(f"/api/cases/{case['id']}/history").json()[-1]
    assert (last["version"], last["subject"], last["suggested"], last["decided"]) == (3, PROFIT, "yes", "no")
    for question in (CARRIED, PROFIT):
        case = desk.edit(case, "answer-question", question=question, answer=None)
    assert case["suggestion"]["from_evidence"] == case["suggestion"]["first"]


def test_only_a_changed_question_is_read_again(desk, case, read):
    loss, new = "Did the Marlow Bay tram make a loss in 2023?", "Is the tram new?"
    case = desk.edit(case, "answer-question", question=PROFIT, answer="yes")
    case = desk.edit(case, "reword-question", question=PROFIT, text=f" {loss}\n")
    case = desk.edit(case, "add-question", text=new)
    case = desk.edit(case, "remove-question", question=CARRIED)
    assert read[:2] == [loss, new]
    assert not {CARRIED, PROFIT, loss, new} & set(read[2:])
    assert case["decision"]["questions"] == [loss, new]
    assert case["decision"]["answers"] == {PROFIT: "yes"}
    desk.edit(case, "reword-question", question=loss, text=PROFIT)
    assert "Desk: Yes" in desk.client.get("/cases/1").text


def test_answers_follow_the_evidence_as_it_comes_and_goes(desk):
    case = desk.open(CLAIM, questions=[CARRIED])
    assert case["suggestion"]["answers"][CARRIED]["answer"] == "unknown"
    case = desk.edit(case, "add-evidence", name="Annual report", paragraphs=["Foreword.", RIDERS])
    quote = case["suggestion"]["answers"][CARRIED]["evidence"][0]
    assert (quote["source"], quote["paragraph"], quote["stance"]) == ("Annual report", 1, "supports")
    case = desk.edit(case, "add-evidence", name="Annual report", paragraphs=["Contents."])
    assert [document["name"] for document in case["decision"]["documents"]] == ["Annual report", "Annual report (2)"]
    case = desk.edit(case, "remove-evidence", name="Annual report")
    assert case["suggestion"]["answers"][CARRIED]["answer"] == "unknown"


def test_with_every_question_removed_the_verdict_rests_on_the_evidence_alone(desk, case):
    for question in (CARRIED, PROFIT):
        case = desk.edit(case, "remove-question", question=question)
    assert (case["suggestion"]["error"], case["suggestion"]["from_evidence"]) == (None, case["suggestion"]["first"])


def test_a_settled_case_stops_until_a_person_goes_on_or_rejects_the_match(desk, stocked):
    case = desk.open("In 2021 the city of Marlow Bay closed 12 public libraries.")
    assert (case["status"], case["suggestion"]["from_archive"]["label"]) == ("checked", "false")
    assert case["suggestion"]["questions"] is None
    case = desk.edit(case, "go-on")
    assert case["status"] == "checked"
    assert case["suggestion"]["questions"]
    case = desk.edit(case, "judge-match", entry=stocked.id, relation="different")
    assert (case["status"], case["suggestion"]["from_archive"]["label"]) == ("open", None)
    assert case["suggestion"]["matches"][0]["relation"] == "same"


def test_a_confirmed_match_lends_its_rating(desk, stocked):
    case = desk.open("The city of Marlow Bay closed 11 public libraries in 2021.", questions=["Did it close any?"])
    assert case["suggestion"]["from_archive"]["label"] is None
    case = desk.edit(case, "judge-match", entry=stocked.id, relation="same")
    assert case["suggestion"]["from_archive"]["label"] == "false"
    assert case["suggestion"]["matches"][0]["relation"] == "related"


def test_refresh_finds_what_was_imported_since(desk):
    case = desk.open(CLAIM, questions=[CARRIED])
    desk.client.post("/api/archive", json=[{"claim": CLAIM, "rating": "Vero"}])
    case = desk.edit(case, "refresh")
    assert case["suggestion"]["from_archive"]["label"] == "true"
    assert not any("archive" in warning for warning in case["suggestion"]["warnings"])


def test_the_persons_rating_is_what_joins_the_archive(desk, checker, case):
    link = f"/api/cases/{case['id']}"
    assert desk.client.get(f"{link}/claimreview").status_code == 422
    case = desk.edit(case, "finish", label="half-true", note="A subsidy made the profit.", url="https://example.org/t")
    assert case["status"] == "finished"
    assert case["suggestion"]["from_evidence"]["label"] in TRUE_SIDE
    review = desk.client.get(f"{link}/claimreview").json()
    assert (review["claimReviewed"], review["reviewRating"]["alternateName"]) == (CLAIM, "Half true")
    assert review["reviewRating"]["ratingExplanation"] == "A subsidy made the profit."
    assert review["itemReviewed"]["author"]["name"] == "Ada Quill"
    assert "A subsidy made the profit." in desk.client.get(f"{link}/report").text
    case = desk.edit(case, "finish", label="false")
    assert [entry.label for entry in checker.store.archive.entries()] == ["false"]
    assert desk.edit(case, "refresh")["suggestion"]["matches"] == []


def test_the_second_of_two_edits_on_one_version_is_a_conflict(desk, case):
    assert desk.send(case, "answer-question", question=CARRIED, answer="no").status_code == 200
    assert desk.send(case, "finish", label="true").status_code == 409
    assert desk.settled(case["id"])["decision"]["answers"] == {CARRIED: "no"}
    assert desk.client.get("/api/archive").json() == []


def test_an_edit_made_during_a_stage_is_kept_and_followed(desk, hold):
    with hold("read") as gate:
        case = desk.client.post("/api/cases", json={"claim": CLAIM, "questions": [CARRIED]}).json()
        assert gate.reached.acquire(timeout=120)
        early = desk.client.get(f"/api/cases/{case['id']}").json()["suggestion"]
        assert (early["ambiguity"]["checkable"], early["matches"], early["from_evidence"]) == (True, [], None)
        assert desk.send(case, "add-evidence", paragraphs=[RIDERS]).status_code == 200
    assert desk.settled(case["id"])["suggestion"]["answers"][CARRIED]["answer"] == "yes"


def test_edits_that_make_no_sense_change_nothing(desk, case):
    for action, fields in [
        ("add-question", {"text": CARRIED}),
        ("add-question", {"text": " "}),
        ("reword-question", {"question": "Is this here?", "text": "Is it?"}),
        ("judge-match", {"entry": "none", "relation": "same"}),
        ("add-evidence", {"paragraphs": [" "]}),
        ("remove-evidence", {"name": "other"}),
        ("finish", {"label": "true", "url": "javascript:alert(1)"}),
        ("finish", {"label": "satire"}),
    ]:
        reply = desk.send(case, action, **fields)
        assert (reply.status_code, list(reply.json())) == (422, ["error"]), action
    assert desk.settled(case["id"]) == case
