"""Lists, speeches, and the worker that sorts them."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from fastapi.testclient import TestClient

from dubito.errors import ModelError, ReplyError
from dubito.store.cases.queue import CaseQueue
from dubito.web.app import create_app
from dubito.web.casework import bench
from dubito.web.limits import MAX_WAITING

LIST = """claim,speaker
The Marlow Bay tram carried 4 million passengers in 2023.,
In 2021 the city of Marlow Bay closed 12 public libraries.,
What a disgrace!,
"In 2023, 4 million passengers travelled on the Marlow Bay tram.",
The Marlow Bay tram carried 9 million passengers in 2023.,
,Ada Quill
"""
PARKS = {"claim": "Marlow Bay has 40 parks.", "questions": ["Does it?"]}


def upload(client, text=LIST):
    return client.post("/queue", data={"kind": "list"}, files={"files": ("monday.csv", text)})


def test_a_list_is_sorted_and_its_repeats_are_grouped(desk, stocked):
    page = upload(desk.client).text
    assert ("Claims queued: 5" in page, "Rows skipped: 1" in page) == (True, True)
    desk.settled(5)
    cases = desk.client.get("/api/cases").json()
    assert [(case["id"], case["status"], case["repeat_of"]) for case in cases] == [
        (1, "open", None),
        (4, "open", 1),
        (2, "checked", None),
        (3, "unclear", None),
        (5, "open", None),
    ]
    assert all(case["suggestion"]["questions"] is None for case in cases)
    checked = desk.client.get("/queue?status=checked").text
    assert ("12 public libraries" in checked, "tram" in checked) == (True, False)


def test_a_speech_gives_its_checkable_sentences(desk):
    speech = "Buonasera a tutti!\r\nNel 2023 il porto di Valmarina ha assunto 300 persone. Grazie di cuore."
    desk.client.post("/queue", data={"speech": speech, "speaker": "Ada Quill", "date": "2024-05-02"})
    [case] = desk.client.get("/api/cases").json()
    assert case["claim"]["text"] == "Nel 2023 il porto di Valmarina ha assunto 300 persone."
    assert [case["claim"][field] for field in ("speaker", "date", "language")] == ["Ada Quill", "2024-05-02", "it"]


def test_a_persons_claim_does_not_wait_behind_a_list(desk, hold):
    with hold("match", lambda claim, *_: "tram" in claim.text) as gate:
        upload(desk.client, "claim\n" + "".join(f"The tram has {count} stops.\n" for count in range(500)))
        assert gate.reached.acquire(timeout=120)
        assert desk.open(**PARKS)["status"] == "open"
        assert "Still to sort: 500" in desk.client.get("/queue").text


def test_the_queue_goes_on_after_a_restart(checker, desk_of):
    # Outside a `with` the application never starts its worker, as if it had stopped before the first claim.
    stopped = TestClient(create_app(checker), base_url="http://127.0.0.1")
    upload(stopped)
    assert len(stopped.get("/api/cases?status=waiting").json()) == 5
    checker.store.close()
    with TestClient(create_app(checker), base_url="http://127.0.0.1") as client:
        desk_of(client).settled(5)
        assert client.get("/api/cases?status=waiting").json() == []


def test_a_full_queue_answers_503(checker, monkeypatch):
    monkeypatch.setattr(bench, "MAX_QUEUED", 8)
    stopped = TestClient(create_app(checker), base_url="http://127.0.0.1")
    assert [upload(stopped).status_code for _ in range(2)] == [200, 503]
    replies = [stopped.post("/api/cases", json=PARKS) for _ in range(MAX_WAITING + 1)]
    assert [reply.status_code for reply in replies] == [201] * MAX_WAITING + [503]
    assert replies[-1].headers["Retry-After"]


def test_pages_answer_while_checks_fill_the_lane(client, hold):
    with ThreadPoolExecutor(MAX_WAITING + 1) as pool:
        with hold("match"):
            calls = [pool.submit(client.post, "/api/match", json=PARKS) for _ in range(MAX_WAITING + 1)]
            assert next(as_completed(calls)).result().status_code == 503
            assert {client.get(path).status_code for path in ("/", "/queue", "/archive", "/api/health")} == {200}
        assert sorted(call.result().status_code for call in calls) == [200] * MAX_WAITING + [503]


def test_a_failed_case_says_why_and_can_be_tried_again(desk, checker, monkeypatch):
    def garbled(*_):
        raise ReplyError("The reply was cut off.")

    with monkeypatch.context() as patch:
        patch.setattr(checker.profile.matcher, "match", garbled)
        case = desk.open(**PARKS)
        assert case["status"] == "failed"
        assert "cut off." in desk.client.get("/cases/1").text
    assert desk.edit(case, "refresh")["status"] == "open"


@pytest.mark.parametrize("fault", [ModelError("The model cannot be downloaded."), RuntimeError("A bug")])
def test_cases_wait_out_a_fault_and_health_says_so(desk, checker, monkeypatch, fault):
    def broken(*_, **__):
        raise fault

    with monkeypatch.context() as patch:
        patch.setattr(
            *((checker.profile.matcher, "match") if isinstance(fault, ModelError) else (CaseQueue, "next")), broken
        )
        desk.client.post("/api/cases", json=PARKS)
        desk.until(lambda: desk.client.get("/api/health").status_code == 503)
        assert desk.client.get("/api/cases/1").json()["status"] == "waiting"
        assert "will resume" in desk.client.get("/queue").text
    desk.client.app.state.bench.worker.wake()
    assert desk.settled(1)["status"] == "open"
    desk.until(lambda: desk.client.get("/api/health").status_code == 200)


def test_a_case_shows_its_stage_and_can_be_stopped_and_taken_up_again(desk, hold):
    with hold("read") as gate:
        desk.client.post("/api/cases", json=PARKS)
        assert gate.reached.acquire(timeout=120)
        assert "reading the evidence" in desk.client.get("/cases/1").text
        case = desk.send({"id": 1, "version": 1}, "cancel").json()
        assert not case["working"] and "was stopped" in desk.client.get("/cases/1").text
    desk.until(lambda: desk.client.get("/api/cases/1").json()["status"] == "open")
    assert desk.settled(1)["suggestion"]["from_evidence"] is None
    assert desk.edit(case, "refresh")["suggestion"]["from_evidence"]


def test_repeats_are_listed_once_with_their_count_and_the_queue_is_searched(desk, stocked):
    upload(desk.client)
    desk.settled(5)
    assert "Sent 2 times" in desk.client.get("/queue").text
    found = desk.client.get("/queue", params={"q": "LIBRARIES 12"}).text
    assert ("12 public libraries" in found, "tram" in found) == (True, False)


def test_a_bulk_action_is_all_or_nothing_and_a_deletion_can_be_undone(desk):
    upload(desk.client)
    desk.edit(desk.settled(2), "refresh")
    ticked = {"case-1": "1", "case-2": "1"}
    for action in ("delete", "go-on"):
        assert desk.client.post("/queue/cases", data=ticked | {"action": action}).status_code == 409
    assert desk.settled(1)["version"] == 1
    assert desk.client.post("/cases/2/remove", data={"version": "1"}).status_code == 409
    desk.client.post("/queue/cases", data=ticked | {"case-2": "2", "action": "delete"})
    assert desk.client.get("/api/cases/2").status_code == 404
    desk.client.post("/queue/cases", data={"case-1": "0", "case-2": "0", "action": "erase"})
    desk.client.post("/queue/cases", data={"case-1": "0", "action": "erase", "confirmed": "yes"})
    assert [desk.client.post(f"/api/cases/{n}/restore").status_code for n in (1, 2)] == [404, 200]
    history = desk.client.get("/api/cases/2/history").json()
    assert [event["action"] for event in history] == ["open", "refresh", "delete", "restore"]


def test_a_case_stopped_before_it_is_sorted_is_not_called_open(desk, stocked, hold):
    with hold("match") as gate:
        upload(desk.client)
        assert gate.reached.acquire(timeout=120)
        desk.client.post("/queue/cases", data={"case-2": "1", "case-3": "1", "action": "cancel"})
    desk.until(lambda: len(desk.client.get("/api/cases?status=stopped").json()) == 2)
    assert desk.edit(desk.settled(2), "refresh")["status"] == "checked"
