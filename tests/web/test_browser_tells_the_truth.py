"""What the pages say of a stopped case, another period, a fault and the desk's decisions. In headless Chromium."""

import json

import pytest
from playwright.sync_api import expect

from dubito.store.archive.revisions import Recorder


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def sheet(text):
    return {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}


@pytest.fixture
def failing(browser, address):
    """A page that may meet a 500."""
    context = browser.new_context(base_url=address, locale="en-GB")
    context.set_default_timeout(120_000)
    yield context.new_page()
    context.close()


def test_a_stopped_case_is_in_its_group_while_the_worker_is_still_busy(page, stocked, hold):
    with hold("match") as gate:
        page.request.post("/api/cases", data={"claim": stocked.claim})
        assert gate.reached.acquire(timeout=120)
        page.goto("/cases/1")
        press(page, "Stop")
        assert "Stopped" in page.locator("#claim").inner_text()
        page.goto("/queue?status=stopped")
        expect(page.locator(".filters [aria-current]")).to_have_text("Stopped 1")
        expect(page.locator(".progress")).to_have_count(0)
    page.locator("[name=case-1]").check()
    press(page, "Search again")
    expect(page.locator(".filters")).to_contain_text("Already checked 1")


def test_another_period_does_not_answer_the_unchanged_question(page):
    form = {"claim": "Thefts in Brill rose between 2018 and 2020.", "table_title": "Thefts"}
    page.request.post("/cases", multipart=form | {"files": sheet("Town,2018,2019,2020\nBrill,5,3,9\n")})
    page.goto("/cases/1")
    expect(page.locator("#verdict .verdict")).to_have_text("True")
    page.get_by_text("Use another series or period").click()
    page.locator("[name=end]").fill("2019")
    page.locator(".pick button").click()
    expect(page.locator("#q1 .sum").first).to_have_text("3 − 5 = −2")
    expect(page.locator("#q1 .tag.machine")).to_have_text("Dubito: Unknown")
    expect(page.locator("#verdict .verdict")).to_have_text("Cannot tell")


def test_a_fault_on_publishing_leaves_the_editor_on_the_whole_draft(failing, monkeypatch):
    page = failing
    page.request.post("/api/cases", data={"claim": "What a disgrace!"})
    page.goto("/cases/1/article")
    page.get_by_role("radio", name="Mostly false").check()
    page.locator("[name=note]").fill("My note")
    expect(page.locator("#preview")).to_contain_text("My note")
    with monkeypatch.context() as patch:
        patch.setattr(Recorder, "note", lambda *_: 1 / 0)
        press(page, "Publish this article")
    expect(page.get_by_role("alert")).to_contain_text("unexpected fault")
    expect(page.locator("[name=note]")).to_have_value("My note")
    press(page, "Publish this article")
    expect(page.locator("#finish")).to_contain_text("My note")


def test_the_rows_that_a_list_loses_are_explained_in_italian(page):
    page.goto("/queue?lang=it")
    page.locator("form:has([name=kind]) [name=files]").set_input_files(
        sheet("claim,date,count\nLe tasse salgono,03/04/2024,1\nLe paghe salgono,,900\n")
    )
    page.locator("form:has([name=kind]) button").click()
    expect(page.locator(".notice li")).to_contain_text(
        ["Riga 2: La data 03/04/2024", "Riga 3: count: scrivi al massimo"]
    )


def test_learn_offers_what_a_person_judged(page, stocked):
    page.request.post("/api/cases", data={"claim": stocked.claim, "speaker": "Ada Quill"})
    page.goto("/cases/1")
    expect(page.locator("#verdict .verdict")).to_be_visible()
    press(page, "Different claim")
    page.get_by_role("link", name="Learn").click()
    expect(page.locator(".card .verdict")).to_have_text(["0", "1"])
    expect(page.locator("code").last).to_contain_text("dubito train matcher --input matcher.jsonl --output")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download matcher.jsonl").click()
    row = json.loads(download.value.path().read_text())
    assert (row["speaker"], row["checked"], row["same"]) == ("Ada Quill", stocked.claim, False)
