"""No word of a table is dropped, wherever it stands, and no row is ranked that is of another rank."""

import io

import docx
import pytest
import xlsxwriter
from docx.shared import Pt

ROSE, COUNT = "Thefts in Brill rose from 2021 to 2022.", "Brill had fewer than 60 thefts in 2022."
MORE = "Brill had more thefts than Orvik in 2022."
ROWS = [["Town", 2021, 2022], ["Brill", 40, 52], ["Orvik", 17, 12], ["Ashby", 95, 81]]


def thefts(title="Thefts by town", head="Town,2021,2022", brill="Brill,40,52", more=""):
    return f'"{title}"\n{head}\n{brill}\nOrvik,17,12\nAshby,95,81\n{more}\n'


def workbook(rows=ROWS, *, name="Data", title="Thefts by town", looks=(), then=lambda book, sheet: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet(name)
        for y, row in enumerate([[title], *rows]):
            sheet.write_row(y, 0, row, book.add_format(dict(looks).get(row[0], {})))
        then(book, sheet)
    return file.getvalue()


@pytest.mark.parametrize(
    ("table", "claim", "quoted"),
    [
        (thefts("Thefts by town at weekends"), ROSE, "at weekends"),
        (thefts("Thefts by Town Reported Online"), ROSE, "Reported Online"),
        (thefts("Thefts by pickpockets"), ROSE, "by pickpockets"),
        (thefts('Thefts by town"\n"Weekends'), ROSE, "Weekends"),
        (thefts("Thefts per officer"), MORE, "per officer"),
        (thefts("Thefts (per officer)"), MORE, "per officer"),
        (thefts("Monthly thefts by town"), COUNT, "Monthly"),
        (thefts("Thefts in December by town"), COUNT, "December"),
        (thefts("Thefts by town*"), ROSE, "“*”"),
        (thefts(head="Town (centre),2021,2022"), ROSE, "centre"),
        (thefts(head="Town of birth,2021,2022"), ROSE, "of birth"),
        (thefts(head="Birth town,2021,2022"), ROSE, "Birth town"),
        (thefts("Price of thefts per officer"), "The price of thefts in Brill rose in 2022.", "per officer"),
        (thefts(head="Women,2021,2022"), ROSE, "Women"),
        (thefts(head="Weekends,Thefts,\nTown,2021,2022"), ROSE, "Weekends"),
        (thefts(head="Town,2021,2022,Caveat", brill="Brill,40,52,Port added"), ROSE, "Port added"),
        (thefts(head="Town,2021,2022,", brill="Brill,40,52,new boundary"), ROSE, "new boundary"),
        (thefts(brill="Brill (Part),40,52"), MORE, "Part"),
        (thefts(brill="Brill (2019),40,52"), MORE, "2019"),
        (thefts(brill="Brill,40,52*", more="* 2019 data"), MORE, "2019 data"),
        (thefts(more="Data for Brill refer to 2019."), MORE, "refer to 2019"),
        (thefts(more="Weekdays on the boundaries of 2011."), ROSE, "Weekdays"),
        (thefts(more="Monthly average."), COUNT, "Monthly average"),
        (thefts(more="1,Figures leave out the ports"), ROSE, "leave out the ports"),
        (thefts(more="Months covered,12,6"), ROSE, "Months covered"),
        (thefts(more="Unit,tens,ones"), ROSE, "tens"),
        (thefts(more="Source: police until 2021 and insurers thereafter"), ROSE, "insurers"),
        (thefts(more="\nFires by town\nTown,2021,2022\nBrill,4,5\n\nWeekends are left out."), ROSE, "Weekends"),
        (thefts(more="\nWeekends are left out.\n\nTown,Fires\nBrill,4\n"), ROSE, "Weekends"),
        (thefts(more="Data extracted on 20 June 2022"), ROSE, "20 June 2022"),
        ("Brill (£)\nItem,2021,2022\nCosts,(40),(52)\nSales,50,60\n", "Costs in Brill rose in 2022.", "below zero"),
        ("Brill\nYear,Thefts\n2021,40\nNew system\n2022,52\n", ROSE, "New system"),
        ("Town,Counted,Thefts 2022\nBrill,all day,52\nOrvik,at night,12\n", MORE, "all day / at night"),
        ("Town,Type,Thefts 2022\nBrill,monthly,52\nOrvik,weekly,20\n", MORE, "monthly / weekly"),
        ("Town,Fires 2022,Thefts 2022,Town\nBrill,9,52,Orvik\nOrvik,6,12,Brill\n", MORE, "sheet of its own"),
        ("Town,Fires 2022,Place,Thefts 2022\nBrill,9,Orvik,52\nOrvik,6,Brill,12\n", MORE, "sheet of its own"),
        ("Spending (£m) and thefts\nTown,Spending 2022,Thefts 2022\nBrill,9,52\nOrvik,6,12\n", COUNT, "£m"),
        ("Thefts and spending (£m)\nTown,Spending 2022,Thefts 2022\nBrill,9,52\nOrvik,6,12\n", COUNT, "£m"),
    ],
    ids=lambda each: each if len(each) < 25 else "",
)
def test_words_that_nothing_accounts_for_stop_the_answer(ask, table, claim, quoted):
    found = ask(claim, a_csv=table)
    assert (found.answer, quoted in found.note) == ("unknown", True), found.note


@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (thefts("Thefts by local authority in Wexmoor, 2021 to 2022"), ROSE),
        (thefts("Thefts by town at weekends"), "Thefts at weekends in Brill rose from 2021 to 2022."),
        (thefts("Thefts per officer"), "Thefts per officer in Brill rose from 2021 to 2022."),
        (thefts("Monthly thefts by town"), ROSE),
        (thefts(more="Data extracted on 20 June 2023"), ROSE),
        (thefts("Monthly thefts by town"), "Brill had fewer than 60 monthly thefts in 2022."),
        (thefts(head="Town,2021,2022,Caveat", more="Corlow,4,5,Port added"), ROSE),
        (thefts(brill="Brill (Wales),40,52"), MORE),
        (thefts(brill="Brill,40,52*", more="*,Provisional figure"), ROSE),
        (thefts(more="\nFires by town\nTown,2021,2022\nBrill,4,5*\n\n* Weekends are left out."), ROSE),
        ("Brill\nYear,Thefts\n2021,40\n2022,52\nTotal,92\n", ROSE),
        ("Region,Town,Thefts 2022\nNorth,Brill,52\nSouth,Orvik,12\nSouth,Ashby,81\n", MORE),
        ("Town,Fires 2022,,Thefts 2022,Town\nBrill,9,,12,Orvik\nOrvik,6,,52,Brill\n", MORE),
        ("Fires,,,Thefts\n\nTown,2022,,Town,2022\nBrill,1,,Orvik,12\nOrvik,6,,Brill,52\n", MORE),
        ("Fires,,,Thefts,\nTown,2022,,Town,2022\nBrill,1,,Orvik,12\nOrvik,6,,Brill,52\n", MORE),
    ],
    ids=range(15),
)
def test_words_that_are_accounted_for_do_not(ask, table, claim):
    found = ask(claim, a_csv=table)
    assert found.answer == "yes", found.note


@pytest.mark.parametrize(
    ("dress", "quoted"),
    [
        ({"name": "Women"}, "Women"),
        ({"name": "Weekends"}, "Weekends"),
        ({"then": lambda _, sheet: sheet.write_comment(2, 2, "Half a year")}, "Half a year"),
        ({"then": lambda _, sheet: sheet.insert_textbox(9, 0, "Weekends are left out")}, "Weekends"),
        ({"then": lambda book, _: book.add_worksheet("Notes").write_column(0, 0, ["Notes", "Weekends"])}, "Weekends"),
        ({"then": lambda book, _: book.add_worksheet("Cover").write(0, 0, "Figures are for shops.")}, "for shops"),
        ({"looks": {"Brill": {"font_strikeout": True}}}, "Brill"),
    ],
)
def test_what_a_workbook_says_outside_the_table(ask, dress, quoted):
    found = ask(ROSE, a_xlsx=workbook(**dress))
    assert (found.answer, quoted in found.note) == ("unknown", True), found.note


SPENDING = [["Service", "2023"], ["Schools", 900], ["Primary", 520], ["Secondary", 300], ["Roads", 450], ["Parks", 120]]
SPENDING += [["Total", 1470]]
PAGE = "<html><table><caption>Spending</caption>"
PARTS = ("Primary", "Secondary")


def _as_text(row, indent):
    return "".join(row.format(indent * (name in PARTS), name, value) for name, value in SPENDING)


def _as_word():
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("Spending")
    for row, (name, value) in zip(document.add_table(len(SPENDING), 2).rows, SPENDING, strict=True):
        row.cells[0].text, row.cells[1].text = name, str(value)
        row.cells[0].paragraphs[0].paragraph_format.left_indent = Pt(12 * (name in PARTS))
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "file",
    [
        {"a_csv": "Spending\n" + _as_text("{}{},{}\n", "  ")},
        {"a_html": PAGE + _as_text("<tr><td>{}{}<td>{}", "&nbsp;&nbsp;")},
        {"a_html": PAGE + _as_text("<tr><td {}>{}<td>{}", "style='padding-left:1em'")},
        {"a_xlsx": workbook(SPENDING, title="Spending", looks={part: {"indent": 1} for part in PARTS})},
        {"a_docx": _as_word()},
    ],
)
def test_a_part_that_is_set_in_is_no_rival(ask, file):
    found = ask("Roads had the second highest spending in 2023.", **file)
    assert found.answer == "yes", found.note
    assert "left out: Primary, Secondary" in found.working.reading


def test_one_stray_space_hides_no_rival(ask):
    found = ask("Brill had the highest number of thefts in 2022.", a_csv=thefts().replace("Ashby", " Ashby"))
    assert (found.answer, "“Ashby”" in found.note) == ("unknown", True)


def test_an_area_is_known_by_its_total_in_another_column(ask):
    rows = "Alby,4107,7.9\nWoldshire,9449,5.7\nBurwick,2231,4.6\nCrane,3111,3.2\n"
    found = ask("Burwick has the second highest unemployment rate.", a_csv=f"Area,Adults,Unemployment rate (%)\n{rows}")
    assert (found.answer, found.working.rows["Woldshire"]) == ("yes", True)


@pytest.mark.parametrize(
    ("title", "scale"), [("Spending (£m) and staff", 1e6), ("Spending (£m)", 1e6), ("Staff and spending (£m)", 1)]
)
def test_a_title_gives_its_unit_only_to_a_column_that_is_shown_to_have_it(ask, title, scale):
    table = f"{title} in Brill\nYear,Spending,Staff\n2021,4,900\n2022,5,950\n"
    found = [ask(f"{column} in Brill rose from 2021 to 2022.", a_csv=table) for column in ("Spending", "Staff")]
    assert [(each.answer, each.working.scale) for each in found] == [("yes", scale), ("yes", 1)]
    assert found[1].working.unit is None
    assert "£" not in found[1].note.removeprefix(title)
    assert ask("Spending in Brill was £5 million in 2022.", a_csv=table).answer == "yes"
