"""Cases and the archive keep in step, and neither loses what a person did to the other."""

from unittest.mock import patch

import pytest

from dubito.store.archive.importing import Recorder

REPEAT = "In 2021 the city of Marlow Bay closed 12 public libraries."


def label(case):
    return case["suggestion"]["from_archive"]["label"]


def correct(desk, entry, **fields):
    desk.client.post("/api/archive", json=[entry.model_dump(mode="json") | {"label": None} | fields]).raise_for_status()


def test_a_correction_flags_the_cases_that_borrowed_and_rewrites_no_finished_one(desk, stocked):
    unfinished, finished = desk.open(REPEAT), desk.edit(desk.open(REPEAT), "finish", label="false")
    correct(desk, stocked, rating="True")
    unfinished = desk.settled(unfinished["id"], lambda case: label(case) == "true")
    finished = desk.settled(finished["id"], lambda case: case["suggestion"]["changes"])
    assert (label(finished), finished["decision"]["ruling"]["label"]) == ("false", "false")
    assert "was rated “False”, and now" in desk.client.get("/cases/2").text
    assert desk.client.app.state.bench.cases.aside()["flagged"] == 2
    desk.edit(unfinished, "note-changes")
    assert "Case 1<" not in desk.client.get("/queue?status=flagged").text


def test_a_correction_that_comes_while_a_case_is_matched_again_still_flags_it(desk, checker, stocked):
    desk.open(REPEAT)
    pipeline, waiting = checker.pipeline, [{"rating": "True"}]

    def matches(*args, search=pipeline.lookup.matches):
        while waiting:
            correct(desk, stocked, **waiting.pop())
        return search(*args)

    with patch.object(type(pipeline.lookup), "matches", staticmethod(matches)):
        correct(desk, stocked, title="Only a new headline")
        [flag] = desk.settled(1, lambda case: case["suggestion"]["changes"])["suggestion"]["changes"]
    assert (flag["was"], flag["now"]["rating"]) == ("False", "True")


def test_correcting_a_finished_cases_own_entry_flags_it_and_leaves_its_article(desk, checker):
    case = desk.edit(desk.open(REPEAT), "finish", label="false")
    correct(desk, checker.store.archive.get(case["decision"]["ruling"]["entry"]), rating="True")
    desk.settled(1, lambda case: case["suggestion"]["changes"])
    assert desk.client.get("/api/cases/1/claimreview").json()["reviewRating"]["alternateName"] == "False"
    stale = {"action": "note-changes", "seen": "an older page"}
    assert desk.send(case, **stale).status_code == 409


def test_a_new_check_reaches_an_open_case_and_its_removal_does_too(desk, checker):
    desk.open(REPEAT)
    desk.client.post("/api/archive", json=[{"id": "new", "claim": REPEAT, "rating": "False"}])
    assert desk.settled(1, label)["suggestion"]["changes"] == []
    desk.client.delete("/api/archive/new")
    assert desk.settled(1, lambda case: not label(case))["suggestion"]["changes"][0]["now"] is None


def test_a_rejection_stands_when_either_claim_is_reworded(desk, stocked):
    case = desk.edit(desk.open(REPEAT), "judge-match", entry=stocked.id, relation="different")
    assert "rejected" in case["suggestion"]["from_archive"]["reason"]
    correct(desk, stocked, claim=REPEAT)
    assert label(desk.settled(1, lambda case: case["suggestion"]["matches"][0]["claim"] == REPEAT)) is None
    desk.client.post("/cases", data={"claim": stocked.claim, "like": "1"})
    assert label(desk.settled(2)) is None
    assert desk.client.get("/api/learn/matcher").text
    desk.client.delete(f"/api/archive/{stocked.id}")
    assert not desk.client.get("/api/learn/matcher").text


def test_finishing_a_repeat_links_to_the_entry_and_never_writes_over_it(desk, checker, stocked):
    case = desk.edit(desk.open(REPEAT), "finish", label="false")
    assert (case["decision"]["ruling"]["entry"], checker.store.archive.count()) == (stocked.id, 1)
    desk.edit(case, "finish", label="true")
    assert (checker.store.archive.get(stocked.id), checker.store.archive.count()) == (stocked, 2)


def test_changing_a_decision_keeps_the_entrys_correction_and_the_earlier_note(desk, checker):
    case = desk.edit(desk.open(REPEAT), "finish", label="false", note="First thoughts")
    entry = checker.store.archive.get(case["decision"]["ruling"]["entry"])
    correct(desk, entry, speaker="Ada Quill", title="No libraries closed")
    desk.edit(case, "finish", label="mostly-false", note="Second thoughts")
    now = checker.store.archive.get(entry.id)
    assert (now.speaker, now.title, now.label) == ("Ada Quill", "No libraries closed", "mostly-false")
    assert "First thoughts" in desk.client.get("/cases/1").text


def test_finishing_is_one_transaction(desk, checker, monkeypatch):
    case = desk.open(REPEAT)
    monkeypatch.setattr(Recorder, "note", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        desk.send(case, "finish", label="false")
    assert (desk.settled(1)["decision"]["ruling"], checker.store.archive.count()) == (None, 0)


def test_removed_evidence_comes_back(desk):
    case = desk.edit(desk.open(REPEAT, evidence=["The city closed no library."]), "remove-evidence", name="input")
    assert not case["suggestion"]["evidence"]
    assert desk.edit(case, "restore-evidence", name="input")["suggestion"]["evidence"]


def test_one_bad_file_is_named_and_the_good_ones_are_added(desk):
    files = [("files", ("good.txt", b"The city closed no library.")), ("files", ("bad.pdf", b"broken"))]
    assert "bad.pdf" in desk.client.post("/cases", data={"claim": REPEAT}, files=files).text
    assert [each["name"] for each in desk.settled(1)["decision"]["documents"]] == ["good.txt"]


def test_the_archive_is_searched_by_speaker_rating_and_date(desk):
    rows = [
        ("Élise Roe", "False", "2020-01-01"),
        ("Élise Roe", "True", "2023-01-01"),
        ("Ada 100%", "True", "2023-06-01"),
    ]
    entries = [
        {"id": n, "claim": "Taxes rose.", "speaker": s, "rating": r, "review_date": d}
        for n, (s, r, d) in enumerate(rows)
    ]
    desk.client.post("/api/archive", json=entries)

    def found(**only):
        return [entry["id"] for entry in desk.client.get("/api/archive", params=only).json()]

    assert (found(speaker="élise", label="true"), found(speaker="%"), found(until="2022-01-01")) == (
        ["1"],
        ["2"],
        ["0"],
    )
    assert "give a date such as" in desk.client.get("/archive?since=soon").text


def test_a_claimreview_cannot_close_its_script_and_a_party_is_no_person(desk):
    case = desk.open(f"{REPEAT} </script>", speaker="Harbour Party")
    desk.edit(case, "finish", label="false")
    reply = desk.client.get("/api/cases/1/claimreview")
    assert "</" not in reply.text and reply.json()["claimReviewed"].endswith("</script>")
    assert reply.json()["itemReviewed"]["author"]["@type"] == "Organization"
