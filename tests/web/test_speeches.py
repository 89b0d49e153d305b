"""The page of a speech: its list, its speakers and its recording."""

from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect

THINGS = "rents wages exports burglaries fares debts imports tolls fines pensions harvests marriages".split()
RECORDING = Path(__file__).parents[1] / "ingest" / "speech" / "spoken.mp4"


def speech(count):
    return "\n".join(f"SPEAKER_0{n % 2}: In {2001 + n} {THINGS[n]} rose by {n + 2} percent." for n in range(count))


def shown(client, text):
    page = html.fromstring(client.post("/queue/speech", data={"speech": text}).text)
    return page.xpath("//form[@action='/queue']")[0]


def test_the_best_ten_are_ticked_and_the_queue_sorts_by_worth(desk):
    form = shown(desk.client, speech(12))
    assert len(form.xpath("./details//*[contains(@class, 'spotted')]")) == 2
    desk.client.post("/queue", data=dict(form.form_values()))
    cases = desk.client.get("/api/cases").json()
    worths = [case["claim"]["worth"] for case in cases]
    assert len(worths) == 10 and worths == sorted(worths, reverse=True)
    desk.client.post("/queue", data={"kind": "chosen", "claim-1": '{"claim": "Taxes rose.", "worth": 0.1}'})
    for sort, first in (("newest", "Taxes rose."), ("worth", cases[0]["claim"]["text"])):
        assert html.fromstring(desk.client.get(f"/queue?sort={sort}").text).xpath("//a[@class='text']")[0].text == first


def test_a_speaker_is_named_once_and_one_claims_speaker_is_corrected_or_cleared(desk):
    form = shown(desk.client, speech(5))
    form.xpath(".//*[@data-renames='SPEAKER_00']")[0].value = "Ann Quill"
    for what, speaker in (("exports", "Bob Marsh"), ("wages", "")):
        form.xpath(f".//div[div/label[contains(., '{what}')]]//*[@data-speaker]")[0].value = speaker
    desk.client.post("/queue", data=dict(form.form_values()))
    queued = {
        case["claim"]["text"].split()[2]: case["claim"]["speaker"] for case in desk.client.get("/api/cases").json()
    }
    assert [queued[what] for what in THINGS[:5]] == ["Ann Quill", None, "Bob Marsh", "SPEAKER_01", "Ann Quill"]


def test_ticking_a_row_takes_its_repeats_along(desk):
    desk.client.post("/queue", data={"kind": "list"}, files={"files": ("a.txt", b"Taxes rose by 4%.\n" * 3)})
    assert [desk.settled(number)["repeat_of"] for number in (1, 2, 3)] == [None, 1, 1]
    [form] = html.fromstring(desk.client.get("/queue").text).xpath("//form[@action='/queue/cases']")
    form.inputs["case-1"].checked = True
    desk.client.post("/queue/cases", data=dict(form.form_values(), action="delete"))
    assert desk.client.get("/api/cases").json() == []


@pytest.fixture
def _tiny(monkeypatch, models):
    pytest.importorskip("faster_whisper")
    from dubito.models.speech import Transcriber

    monkeypatch.setattr(
        models, "transcriber", Transcriber(models.settings.model_copy(update={"speech": "openai/whisper-tiny"}))
    )


def test_a_broken_recording_gets_a_message(_tiny, desk):
    address = desk.client.post("/queue/speech", files={"files": ("talk.mp3", b"no")}, follow_redirects=False)
    assert desk.until(lambda: "talk.mp3 is damaged" in desk.client.get(address.headers["location"]).text)


def test_a_recording_is_transcribed_corrected_and_played_from_a_claim(_tiny, page):
    page.goto("/queue")
    page.get_by_label("Or its file").set_input_files(RECORDING)
    page.get_by_role("button", name="Show its claims").click()
    expect(page.locator(".spotted")).to_contain_text("12", timeout=120_000)
    page.get_by_text("correct the words").click()
    page.get_by_label("New wording").fill("[00:00:02] Unemployment fell by 12% in 2023.")
    page.get_by_role("button", name="Show its claims").click()
    expect(page.locator(".spotted")).to_contain_text("Unemployment fell by 12% in 2023.")
    page.get_by_role("link", name="Play from 00:00:02").click()
    expect(page.locator("audio")).to_have_js_property("ended", True)
    assert page.evaluate("document.querySelector('audio').played.start(0)") == pytest.approx(2, abs=0.2)
