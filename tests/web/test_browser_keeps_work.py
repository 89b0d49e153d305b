"""Typed text is never thrown away, and material comes in as it arrives. In headless Chromium."""

import base64
import io

import pytest
import xlsxwriter
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from dubito.store.cases.schema import user_tokens
from dubito.store.users import Users

CLAIM, PASSWORD = "The Marlow Bay tram carried 4 million passengers in 2023.", "a long password"
DROP = """([data, kind]) => {
    const carried = new DataTransfer();
    carried.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "shot.png"));
    const [Kind, field] = kind === "paste" ? [ClipboardEvent, "clipboardData"] : [DragEvent, "dataTransfer"];
    document.body.dispatchEvent(new Kind(kind, { [field]: carried, bubbles: true, cancelable: true }));
}"""


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def screenshot(text):
    image, file = Image.new("RGB", (900, 120), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((20, 40), text, "black", ImageFont.load_default(26))
    image.save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


@pytest.fixture
def case(page):
    page.request.post("/api/cases", data={"claim": CLAIM, "questions": ["Did it?"]})
    page.goto("/cases/1")
    expect(page.locator("#verdict .verdict")).to_be_visible()
    page.get_by_role("radio", name="Mostly false").check()
    page.get_by_label("Note").fill("My note")


def colleague_finishes(page):
    edit = {"version": 1, "action": "finish", "label": "true", "note": "Their note"}
    assert page.request.post("/api/cases/1/edits", data=edit).ok


def test_all_of_finish_outlives_another_edit(page, case):
    page.get_by_text("Wording, headline and address").click()
    page.get_by_label("Headline").fill("My headline")
    press(page, "Yes")
    expect(page.get_by_label("Headline")).to_have_value("My headline")
    press(page, "Finish and add to the archive")
    ruling = page.request.get("/api/cases/1").json()["decision"]["ruling"]
    assert (ruling["label"], ruling["note"], ruling["title"]) == ("mostly-false", "My note", "My headline")


@pytest.mark.parametrize("reopened", [False, True])
def test_a_draft_that_a_colleague_overtook_is_a_conflict_with_both_versions(page, case, reopened):
    page.set_viewport_size({"width": 360, "height": 640})
    colleague_finishes(page)
    if reopened:
        page.reload()
    press(page, "Save and update the archive" if reopened else "Finish and add to the archive")
    expect(page.get_by_role("alert")).to_contain_text("My note")
    expect(page.locator("#finish > .text")).to_have_text("Their note")
    page.get_by_text("Close", exact=True).click()
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "Save and update the archive")
    expect(page.locator("#finish > .text")).to_have_text("My note")
    expect(page.locator("#history")).to_contain_text("Their note")


def test_an_edit_after_the_sign_in_ran_out_is_applied_after_signing_in(page, case, checker):
    Users(checker.store).add("Ada", PASSWORD)
    with checker.store.write() as connection:
        connection.execute(user_tokens.delete())
    press(page, "Finish and add to the archive")
    sign_in(page, "Ada")
    expect(page.locator("#finish")).to_contain_text("Decided by Ada")
    expect(page.locator("#finish > .text")).to_have_text("My note")


def test_the_next_user_of_a_browser_gets_no_draft(page, case, checker):
    for name in ("Ada", "Bruno"):
        Users(checker.store).add(name, PASSWORD)
    for name in ("Ada", "Bruno"):
        page.goto("/cases/1")
        sign_in(page, name)
        expect(page.get_by_label("Note")).to_have_value("")
        page.get_by_label("Note").fill("Private")
        press(page, "Sign out")


def test_own_headers_are_mapped_once_in_a_preview_and_the_import_can_be_undone(page, checker):
    def upload(claim):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["What was said", "Our call"])
            sheet.write_row(1, 0, [claim, "Codswallop"])
        page.get_by_label("Files").set_input_files({"name": "own.xlsx", "mimeType": "", "buffer": file.getvalue()})
        press(page, "Import")

    page.goto("/archive")
    upload(CLAIM)
    page.locator("[name=column-claim]").select_option("What was said")
    press(page, "Preview again")
    expect(page.locator(".notice:not(.good)")).to_contain_text("Rows with no rating")
    page.locator("[name=column-rating]").select_option("Our call")
    press(page, "Preview again")
    page.get_by_label("Codswallop").select_option("false")
    assert checker.store.archive.count() == 0
    press(page, "Import these files")
    page.get_by_text("Import checks", exact=True).click()
    upload("Taxes rose in 2020.")
    assert [entry.label for entry in checker.store.archive.entries()] == ["false", "false"]
    press(page, "Undo")
    assert [entry.claim for entry in checker.store.archive.entries()] == [CLAIM]


def test_a_pasted_screenshot_becomes_the_claim_and_a_dropped_one_evidence_to_correct(page):
    page.goto("/")
    page.evaluate(DROP, [screenshot(CLAIM), "paste"])
    expect(page.get_by_role("textbox", name="Claim", exact=True)).to_have_value(CLAIM)
    press(page, "Check the claim")
    expect(page.locator("#verdict .verdict")).to_be_visible()
    page.evaluate(DROP, [screenshot(CLAIM.replace("4", "7")), "drop"])
    press(page, "Add and read")
    page.locator("#evidence").get_by_role("link", name="shot.png").click()
    page.get_by_text("Read from a picture: correct it").click()
    page.get_by_label("New wording").fill(CLAIM)
    press(page, "Save")
    expect(page.locator("#verdict .verdict")).to_have_text("True")


def test_a_debate_is_shown_with_its_claims_and_the_ticked_ones_are_queued(page, stocked):
    page.goto("/queue")
    page.get_by_label("A speech, a transcript").fill(f"QUILL: Good evening! {CLAIM}\n\nROE: Thank you. {stocked.claim}")
    press(page, "Show its claims")
    expect(page.locator(".passage mark")).to_have_text([CLAIM, stocked.claim])
    expect(page.locator(".spotted").last).to_contain_text("Already checked: False")
    press(page, "Send the ticked claims to the queue")
    [queued] = page.request.get("/api/cases").json()
    assert (queued["claim"]["text"], queued["claim"]["speaker"]) == (CLAIM, "QUILL")
