"""The workbench in headless Chromium."""

import json

from playwright.sync_api import expect

CLAIM = "The Marlow Bay tram carried 4 million passengers in 2023."
REPORT = "Annual report\n\nThe Marlow Bay tram carried only 1 million passengers in 2023.\n\nThe depot was repainted."
QUESTION = "In 2023, did the tram in Marlow Bay carry 4 million passengers?"


def settled(page):
    expect(page.locator("#verdict .verdict")).to_be_visible()


def press(page, part, name):
    with page.expect_navigation():
        part.get_by_role("button", name=name, exact=True).click()
    settled(page)


def test_from_a_pasted_claim_to_a_check_that_a_paraphrase_finds(page):
    page.request.post("/api/archive", data=[{"claim": CLAIM.replace("4", "9"), "rating": "False"}])
    page.goto("/")
    page.get_by_label("Claim", exact=True).fill(CLAIM)
    page.get_by_label("Who said it").fill("Ada Quill")
    page.get_by_label("When").fill("2024-02-01")
    page.get_by_text("Attach evidence").click()
    page.get_by_label("Documents").set_input_files(
        {"name": "report.txt", "mimeType": "text/plain", "buffer": REPORT.encode()}
    )
    press(page, page, "Check the claim")
    expect(page.locator("#wording")).to_contain_text("Can be checked as worded")
    expect(page.locator(".match mark")).to_have_text(["9 million", "4 million"])
    press(page, page.locator(".match"), "Different claim")
    expect(page.locator(".match .tag.person")).to_have_text("Desk: Different claim")

    first = page.locator(".question").first
    first.get_by_text("Reword", exact=True).click()
    first.get_by_label("New wording").fill(QUESTION)
    press(page, first, "Save")
    page.get_by_label("A yes/no question of your own").fill("Was the depot repainted?")
    press(page, page, "Add")
    while page.locator(".question").count() > 1:
        press(page, page.locator(".question").last, "Remove")
    expect(first.locator(".tag.machine")).to_contain_text("Dubito: No")
    expect(page.locator("#verdict .verdict")).to_contain_text("false", ignore_case=True)

    first.get_by_role("link", name="report.txt").click()
    expect(page.locator(":target")).to_contain_text("only 1 million passengers")
    page.get_by_role("link", name="Back to case 1").click()
    page.locator("[name=note]").fill("It counted each journey four times.")
    press(page, first, "Yes")
    expect(first.locator(".tag.machine")).to_contain_text("Dubito: No")
    expect(first.locator(".tag.person")).to_have_text("Desk: Yes")
    expect(page.locator("#verdict .verdict")).to_contain_text("true", ignore_case=True)

    page.get_by_role("radio", name="Mostly false").check()
    page.get_by_role("button", name="Draft the article").click()
    page.get_by_label("Headline").fill("One million, not four")
    page.get_by_role("checkbox", name="only 1 million").check()
    expect(page.locator("#preview li")).to_contain_text("report.txt")
    approved = page.locator("#preview article").text_content()
    press(page, page, "Publish this article")
    expect(page.locator("#finish .verdict")).to_have_text("Mostly false")
    with page.expect_download() as download:
        page.get_by_role("link", name="ClaimReview").click()
    assert json.loads(download.value.path().read_text())["claimReviewed"] == CLAIM
    page.get_by_role("link", name="Article", exact=True).click()
    expect(page.locator("article")).to_have_text(approved)
    expect(page.locator("article")).to_contain_text("It counted each journey four times.")
    expect(page.locator("body")).not_to_contain_text("depot")

    page.goto("/")
    page.get_by_label("Claim", exact=True).fill("In 2023, four million passengers travelled on the Marlow Bay tram.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#verdict .verdict")).to_have_text("Mostly false")
    expect(page.locator(".match").first).to_contain_text(CLAIM)


def test_results_come_in_by_stage_and_spare_what_is_being_typed(page, hold):
    with hold("match") as searching, hold("read") as reading:
        page.request.post("/api/cases", data={"claim": "They spent it all yesterday.", "questions": ["Did they?"]})
        page.goto("/cases/1")
        expect(page.locator("h1 mark").first).to_be_visible()
        expect(page.locator("#matches")).to_contain_text("Searching the archive")
        page.locator("[name=note]").fill("Half a thought")
        searching.opened.set()
        expect(page.locator("#matches")).to_contain_text("no check like this one")
        expect(page.locator("#verdict")).to_contain_text("reading the evidence")
        reading.opened.set()
    expect(page.locator("#verdict .verdict")).to_have_text("Cannot tell")
    expect(page.locator("[name=note]")).to_have_value("Half a thought")
    expect(page.locator("[name=note]")).to_be_focused()


def test_no_page_is_wider_than_a_phone_in_italian(page, stocked):
    page.set_viewport_size({"width": 320, "height": 640})
    claim = {"claim": f"{stocked.claim} https://example.org/{'a' * 200}", "questions": [QUESTION], "evidence": [REPORT]}
    page.request.post("/api/cases", data=claim)
    page.goto("/cases/1")
    page.get_by_role("link", name="Italiano").click()
    settled(page)
    for path in (
        "/cases/1",
        "/cases/1/article",
        "/cases/1/source?name=input",
        "/",
        "/queue",
        "/archive",
        "/archive/entry?id=library",
        "/learn",
    ):
        page.goto(path)
        expect(page.get_by_role("link", name="Coda", exact=True)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
