"""Typed text is never thrown away, and material comes in as it arrives. In headless Chromium."""

import base64
import io
import re

import pytest
import xlsxwriter
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from dubito.store.schema import user_tokens
from dubito.store.users import Users

CLAIM, PASSWORD = "The Marlow Bay tram carried 4 million passengers in 2023.", "a long password"
DROP = """([data, kind, name = "shot.png", type = "image/png"]) => {
    const carried = new DataTransfer();
    carried.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name, { type }));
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
    page.locator("[name=note]").fill("My note")


def colleague_finishes(page):
    edit = {"version": 1, "action": "finish", "label": "true", "note": "Their note"}
    assert page.request.post("/api/cases/1/edits", data=edit).ok


def note(page):
    return page.locator("[name=note]")


def test_all_of_a_draft_outlives_a_reload_and_other_edits_and_goes_once_published(page, case):
    press(page, "Yes")
    press(page, "Draft the article")
    page.get_by_label("Headline").fill("My headline")
    press(page, "Add the findings to the text")
    page.reload()
    page.get_by_role("link", name="Back to case 1").click()
    press(page, "No")
    press(page, "Draft the article")
    expect(page.locator("#preview h1")).to_have_text("My headline")
    press(page, "Publish this article")
    ruling = page.request.get("/api/cases/1").json()["decision"]["ruling"]
    assert (ruling["label"], ruling["note"], ruling["title"]) == (
        "mostly-false",
        "My note\n\nDid it? Yes.",
        "My headline",
    )
    expect(page.locator("#stranded")).to_be_hidden()
    assert "My note" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_draft_outlives_a_lost_connection(page, case):
    press(page, "Draft the article")
    page.route("**/cases/1/article", lambda route: route.abort("aborted"))
    note(page).fill("Written on a train")
    with page.expect_request(lambda request: request.is_navigation_request()):
        page.get_by_role("button", name="Publish this article").click(no_wait_after=True)
    page.unroute("**/cases/1/article")
    page.goto("/cases/1/article")
    expect(page.locator("#preview")).to_contain_text("Written on a train")


@pytest.mark.parametrize("reopened", [False, True])
def test_a_draft_that_a_colleague_overtook_is_a_conflict_with_both_versions(page, case, reopened):
    page.set_viewport_size({"width": 360, "height": 640})
    press(page, "Draft the article")
    colleague_finishes(page)
    if reopened:
        page.reload()
    press(page, "Publish the change" if reopened else "Publish this article")
    expect(page.get_by_role("alert").get_by_text("Their note")).to_be_in_viewport()
    expect(note(page)).to_have_value("My note")
    press(page, "Publish the change")
    expect(page.locator("#finish > .text")).to_have_text("My note")
    expect(page.locator("#history")).to_contain_text("Their note")
    page.get_by_role("link", name="Article", exact=True).click()
    expect(page.locator(".corrected")).to_contain_text("from “True” to “Mostly false”")


def test_an_edit_held_over_an_expired_sign_in_waits_for_its_author(page, case, checker):
    for name in ("Ada", "Bruno"):
        Users(checker.store).add(name, PASSWORD)
    page.reload()
    sign_in(page, "Ada")
    page.get_by_role("radio", name="Mostly false").check()
    note(page).fill("My note")
    with checker.store.database.write() as connection:
        connection.execute(user_tokens.delete())
    press(page, "Yes")
    sign_in(page, "Bruno")
    expect(page.get_by_role("status")).to_contain_text("only if Ada signs in")
    sign_in(page, "Ada")
    expect(page.locator("#history li").first).to_contain_text("Ada answered")
    expect(page.locator("#history")).not_to_contain_text("Bruno")
    expect(note(page)).to_have_value("My note")


def test_a_rewording_in_progress_outlives_a_reload_and_its_question(page, case):
    page.goto("/?like=1")
    page.get_by_role("textbox", name="Claim", exact=True).fill("Half a new claim")
    page.reload()
    expect(page.get_by_role("textbox", name="Claim", exact=True)).to_have_value("Half a new claim")
    page.goto("/cases/1")
    page.get_by_text("Reword", exact=True).click()
    page.get_by_label("New wording").fill("Half a new question")
    page.request.post("/api/cases/1/edits", data={"version": 1, "action": "remove-question", "question": "Did it?"})
    page.reload()
    expect(page.locator("#stranded textarea")).to_have_value("Half a new question")
    page.get_by_role("button", name="Discard it").click()
    expect(page.locator("#stranded")).to_be_hidden()


def test_deleting_and_restoring_are_in_the_history_and_two_corrections_leave_one_flag(page, stocked, desk_of):
    page.request.post("/api/cases", data={"claim": stocked.claim})
    page.goto("/cases/1")
    expect(page.locator("#verdict .verdict")).to_be_visible()
    page.get_by_text("Delete this case").click()
    press(page, "Delete")
    press(page, "Undo")
    for rating in ("Half true", "True"):
        page.request.post("/api/archive", data=[{"id": stocked.id, "claim": stocked.claim, "rating": rating}])
    desk_of(None).until(lambda: re.search(r'"now":[^}]*"True"', page.request.get("/api/cases/1").text()))
    page.goto("/cases/1")
    expect(page.locator("#flags li")).to_have_text([re.compile("was rated “False”")])
    expect(page.locator("#history li")).to_contain_text(["restored the case", "deleted the case", "opened the case"])


def test_the_next_user_of_a_browser_gets_no_draft(page, case, checker):
    for name in ("Ada", "Bruno"):
        Users(checker.store).add(name, PASSWORD)
    for name in ("Ada", "Bruno"):
        page.goto("/cases/1")
        sign_in(page, name)
        expect(page.locator("[name=note]")).to_have_value("")
        page.locator("[name=note]").fill("Private")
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
    expect(page.locator(".notice:not(.good):visible")).to_contain_text("Rows with no rating")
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
    page.get_by_label("Who said it").fill("Ada Quill")
    page.evaluate(DROP, [base64.b64encode(b"The depot was repainted.").decode(), "drop", "a.txt", "text/plain"])
    page.evaluate(DROP, [screenshot(CLAIM), "paste"])
    expect(page.get_by_role("textbox", name="Claim", exact=True)).to_have_value(CLAIM)
    page.evaluate(DROP, [base64.b64encode(b"The depot is blue.").decode(), "drop", "b.txt", "text/plain"])
    press(page, "Check the claim")
    expect(page.locator("#verdict .verdict")).to_be_visible()
    expect(page.locator("#claim")).to_contain_text("Ada Quill")
    expect(page.locator("#evidence a")).to_have_text(["a.txt", "b.txt"])
    page.evaluate(DROP, [screenshot(CLAIM.replace("4", "7")), "drop"])
    press(page, "Add and read")
    page.locator("#evidence").get_by_role("link", name="shot.png").click()
    page.get_by_text("Read from a picture: correct it").click()
    page.get_by_label("New wording").fill(CLAIM)
    page.reload()
    press(page, "Save")
    expect(page.locator("#history li").first).to_contain_text(f"→ {CLAIM}")


def test_a_debate_is_shown_with_its_claims_and_the_ticked_ones_are_queued(page, stocked):
    page.goto("/queue")
    page.get_by_label("A speech, a transcript").fill(f"QUILL: Good evening! {CLAIM}\n\nROE: Thank you. {stocked.claim}")
    press(page, "Show its claims")
    page.locator(".spotted input").first.uncheck()
    press(page, "Send the ticked claims to the queue")
    expect(page.get_by_role("alert")).to_contain_text("no claim to queue")
    page.reload()
    press(page, "Show its claims")
    expect(page.locator(".passage mark")).to_have_text([CLAIM, stocked.claim])
    expect(page.locator(".spotted").last).to_contain_text("Already checked: False")
    press(page, "Send the ticked claims to the queue")
    [queued] = page.request.get("/api/cases").json()
    assert (queued["claim"]["text"], queued["claim"]["speaker"]) == (CLAIM, "QUILL")
    expect(page.get_by_label("A speech, a transcript")).to_have_value("")
