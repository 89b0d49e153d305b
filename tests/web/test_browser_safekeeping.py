"""Imports, corrected ratings and erasing, in headless Chromium."""

from playwright.sync_api import expect


def import_sheet(page, text):
    page.goto("/archive")
    if not page.locator("input[name=files]").is_visible():
        page.locator("summary").filter(has_text="Import").first.click()
    page.locator("input[name=files]").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()}
    )
    with page.expect_navigation():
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


def test_a_sheet_with_more_or_fewer_columns_or_other_dates_loses_nothing(page, checker):
    rows = ["1,Elmet closed three libraries,False,Ann Lee,2024-01-05", "2,Elmet sold its ferry,True,Bo Ray,2024-02-05"]
    import_sheet(page, "ID,Claim,Verdict,Speaker,Date\n" + "\n".join(rows))
    page.get_by_role("link", name="three libraries").click()
    page.get_by_label("Rating").fill("Half true")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_text("The correction is saved.")).to_be_visible()
    checker.store.archive.remove("2")

    more = "ID,Claim,Verdict,Speaker,Date,Link\n" + "".join(f"{row},https://elmet.example/{row[0]}\n" for row in rows)
    for sheet in (more, "Claim,Verdict\nElmet closed three libraries,False\nElmet sold its ferry,True\n"):
        import_sheet(page, sheet)
        expect(page.locator(".notice li")).to_contain_text(["“Half true” in the archive", "was removed by the desk"])
        expect(page.locator(".counts div").last).to_have_text("Held back, in whole or in part2")
        [entry] = checker.store.archive.entries()
        kept = entry.rating, entry.speaker, str(entry.claim_date), entry.url
        assert kept == ("Half true", "Ann Lee", "2024-01-05", "https://elmet.example/1")

    import_sheet(page, "Claim,Verdict,Date\nElmet has 40 parks,True,2021-03-01\nElmet has 40 parks,False,2024-03-01\n")
    expect(page.locator(".notice li")).to_contain_text("1 Mar 2021")
    expect(page.locator(".rows li").filter(has_text="40 parks")).to_have_count(2)
