"""Imports, corrected ratings and erasing, in headless Chromium."""

from playwright.sync_api import expect


def import_sheet(page, text):
    page.goto("/archive")
    if not page.locator("input[name=files]").is_visible():
        page.locator("summary").filter(has_text="Import").first.click()
    page.locator("input[name=files]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    page.locator("form[enctype] button").click()


def test_a_wrong_mapping_is_corrected_and_a_second_sheet_replaces_nothing(page, checker):
    def labels():
        return [entry.label for entry in checker.store.archive.entries()]

    import_sheet(page, "ID,Claim,Verdict\n1,Elmet council closed three libraries,Codswallop\n")
    page.get_by_label("Codswallop").select_option("true")
    page.locator("#mapping .primary").click()
    page.get_by_text("What the desk’s ratings mean").click()
    page.get_by_label("Codswallop").select_option("false")
    page.get_by_role("button", name="Save the ratings").click()
    expect(page.get_by_text("Entries changed: 1")).to_be_visible()

    import_sheet(page, "ID,Claim,Verdict\n1,Elmet council closed three schools,Codswallop\n")
    expect(page.locator(".notice li q")).to_contain_text(["three schools", "three libraries"])
    assert labels() == ["false", "false"]


def test_erasing_asks_first_and_leaves_nothing_in_the_files(page, tmp_path):
    def is_kept():
        return any(b"Quillfeather" in path.read_bytes() for path in tmp_path.glob("desk.db*"))

    page.request.post("/api/cases", data={"claim": "Quillfeather, what a disgrace!"})
    page.request.delete("/api/cases/1")
    for answer, kept in [("Keep them", True), ("Erase for good", False)]:
        page.goto("/queue?status=deleted")
        page.locator("[name=case-1]").check()
        page.get_by_role("button", name="Erase for good").click()
        expect(page.locator("h1")).to_have_text("Erase these cases for good?")
        expect(page.locator("main li")).to_contain_text("Quillfeather")
        with page.expect_navigation():
            page.locator(".buttons").get_by_text(answer).click()
        assert is_kept() == kept
