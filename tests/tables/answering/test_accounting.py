"""Each cell, mark and note that an answer rests on is understood, or stops it with a reason that quotes it."""

import datetime as dt
import io
import json
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

BENCHMARKS = Path(__file__).parents[3] / "benchmarks" / "tables"
ANSWERS = {"true": "yes", "false": "no"}
ROSE, LOWEST = "Thefts in Brill rose from 2021 to 2022.", "Orvik had the lowest number of thefts in 2022."


def thefts(brill="40,52", *notes, head="2021,2022", title="Thefts by town", more=""):
    return f"{title}\nTown,{head}\nBrill,{brill}\nOrvik,17,12\nAshby,95,81\n{more}\n" + "".join(
        f'"{x}"\n' for x in notes
    )


@pytest.mark.parametrize("folder", ["misread", "layouts"])
def test_tables_in_awkward_dress(ask, folder):
    right = []
    for case in map(json.loads, (BENCHMARKS / folder / "claims.jsonl").read_text(encoding="utf-8").splitlines()):
        found = ask(
            case["claim"], **{case["file"].replace(".", "_"): (BENCHMARKS / folder / case["file"]).read_bytes()}
        )
        if wanted := ANSWERS.get(case["expected"]):
            right.append(found.answer == wanted)
            assert found.answer in (wanted, "unknown"), case
        else:
            assert found.answer != ANSWERS[case["expected"].removeprefix("not ")], case
    assert sum(right) >= 0.85 * len(right)


@pytest.mark.parametrize(
    ("table", "claim", "quoted"),
    [
        (thefts("40,<20"), LOWEST, "Cannot rank: Brill is “<20”"),
        (thefts("40,"), LOWEST, "Brill has no figure"),
        (thefts(more="Corlow,,\nDenby,30,31"), LOWEST, "Corlow has no figure"),
        (thefts(more="Corlow,lost,late\nDenby,30,31"), LOWEST, "“late”"),
        (thefts("40,-1"), LOWEST, "“-1”"),
        (thefts("40,0", "0 means not available."), ROSE, "“0”"),
        (thefts("40,(52)"), ROSE, "“(52)”"),
        (thefts("40,52†"), ROSE, "“†”"),
        (thefts("40,52 d"), ROSE, "another definition"),
        (thefts("40,52%"), ROSE, "“40”"),
        (thefts(more="Brill,40,60"), ROSE, "“52 / 60”"),
        (thefts("40,52", "1. Figures include attempts."), ROSE, "include attempts"),
        (thefts("40,52", "Figures for 2022 are not comparable with earlier years."), ROSE, "not comparable"),
        (thefts("40,52", "Figures up to 2021 are not comparable with later years."), ROSE, "not comparable"),
        (thefts("40,52", "Data for December 2022 are not available."), ROSE, "December"),
        (thefts("40,52", "From 2022, figures are in hundreds."), ROSE, "hundreds"),
        (thefts("40,52", "Source: the police, excluding ports"), ROSE, "excluding ports"),
        (thefts("40,52", "Rounded to the nearest thousand."), "Brill had under 60 thefts in 2022.", "nearest thousand"),
        (thefts("40,52", "In millions.", title="Thefts (thousands)"), "Brill had 52,000 thefts in 2022.", "millions"),
        (thefts(title="Thefts by town, January to June"), "Brill had 52 thefts in 2022.", "January to June"),
        (thefts(title="Thefts by town (cumulative)"), ROSE, "cumulative"),
        (thefts(title="Thefts by town (2015=100)"), "Brill had under 60 thefts in 2022.", "an index"),
        (thefts(title="Thefts by town / 1000"), "Brill had under 60 thefts in 2022.", "1000"),
        (thefts("40,52", "Figures are in K."), "Brill had under 60 thefts in 2022.", "in K"),
        (thefts("40,1.234", more="Corlow,987,987"), ROSE, "“1.234”"),
        (thefts(more="Other towns,5,3"), LOWEST, "“Other towns”"),
        (thefts(head="2021,Jan-Jun 2022"), ROSE, "no figure"),
        ("Thefts in Brill\nYear,Thefts\n2019,9\n2020,:\n2021,7\n2022,12\n", "Thefts in Brill peaked in 2022.", "“:”"),
        (
            "Thefts in Brill\nYear,Thefts\n2020,9\n2021,7 b\n2022,12\n",
            "Thefts in Brill rose from 2020 to 2022.",
            "break",
        ),
        (
            "Brill\nQuarter,Thefts\n2022 Q1,9\n2022 Q2,9\n2022 Q3,9\n2022 Q4,9\n",
            "Brill had under 12 thefts in 2022.",
            "total",
        ),
        ("Town,Thefts\nBrill,52\nOrvik,12\n", "Brill had 52 thefts in 2022.", "which period"),
    ],
)
def test_what_is_not_understood_stops_the_answer_and_is_quoted(ask, table, claim, quoted):
    found = ask(claim, a_csv=table)
    assert (found.answer, found.working.cells) == ("unknown", [])
    assert quoted in found.note


@pytest.mark.parametrize(
    ("table", "claim", "answer"),
    [
        (thefts("40,<5"), LOWEST, "no"),
        (thefts("40,<5"), ROSE, "no"),
        (thefts("40,<5"), "Brill had fewer than 10 thefts in 2022.", "yes"),
        (thefts("40,*", "* fewer than 5"), LOWEST, "no"),
        (thefts("40,-", "- nil"), ROSE, "no"),
        (thefts("40,:", more="Total,152,140"), "Orvik had the highest number of thefts in 2022.", "no"),
        (thefts("40,52*", "* Provisional."), ROSE, "yes"),
        (thefts("40,52", "p provisional; : not available", "b break in time series"), ROSE, "yes"),
        (thefts("40,52", "Figures for Orvik exclude its port."), ROSE, "yes"),
        (thefts("40,52", "Figures from 2021 are not comparable with earlier years."), ROSE, "yes"),
        (thefts(head="2021,2022 (provisional)"), ROSE, "yes"),
        (thefts(more="All Saints,5,3"), LOWEST, "unknown"),
        (thefts(more="of which bicycles,5,3"), LOWEST, "yes"),
        (thefts(head="FY21/22,FY22/23"), "Thefts in Brill rose from FY21/22 to FY22/23.", "yes"),
        (thefts().replace("Town,", "Town (thousands),"), "Brill had 52,000 thefts in 2022.", "yes"),
        (thefts(title="Thefts by town\n,,Thousands"), "Brill had 40,000 thefts in 2021.", "yes"),
        (thefts(more="Thousand Oaks,5,3\nTotal,157,148"), LOWEST, "no"),
        (thefts("40,60+"), ROSE, "yes"),
        (
            "REF_AREA,INDICATOR,TIME_PERIOD,OBS_VALUE,UNIT_MULT\nBrill,Thefts,2022,52,4.0\n",
            "Brill had 520,000 thefts in 2022.",
            "yes",
        ),
        (thefts("90,100"), "Brill overtook Ashby in thefts in 2022.", "yes"),
        (thefts("99,100"), "Brill overtook Ashby in thefts in 2022.", "no"),
        (thefts("99,100"), "Thefts in Brill had passed 50 by 2022.", "yes"),
        (
            "Brill\nYear,Thefts (cumulative)\n2020,5\n2021,12\n2022,20\n",
            "Brill had 15 thefts in all from 2021 to 2022.",
            "yes",
        ),
        ("Fare by town\nTown,2022\nBrill,95p\nOrvik,£1.10\n", "The fare in Brill was 95p in 2022.", "yes"),
        (
            "town,town_code,year,spending_gbp_m\nBrill,E01,2022,4.2\nOrvik,E02,2022,3\n",
            "Brill spent £4.2 million in 2022.",
            "yes",
        ),
        ("town,deaths_per_100k\nBrill,4.2\nOrvik,3\n", "Brill has 4.2 deaths per 100,000 people.", "yes"),
        (
            "Country,Year,Population\nSpain,2020,47100000\nItaly,2020,59000000\n",
            "In 2020 there were 47 million Spaniards.",
            "yes",
        ),
        ("Brill\nYear,Unemployment rate (%)\n2020,4.2\n", "The jobless rate in Brill was 4.2% in 2020.", "yes"),
    ],
)
def test_what_logic_settles_is_answered(ask, table, claim, answer):
    assert ask(claim, a_csv=table).answer == answer


@pytest.mark.parametrize("folder", ["ordinary", "published", "releases"])
def test_ordinary_layouts_that_mislead_never_turn_an_answer(ask, folder):
    for case in map(json.loads, (BENCHMARKS / folder / "claims.jsonl").read_text(encoding="utf-8").splitlines()):
        file = {case["file"].replace(".", "_"): (BENCHMARKS / folder / case["file"]).read_bytes()}
        allowed = {"true": "yes", "not false": "yes", "false": "no", "not true": "no"}.get(case["expected"])
        assert ask(case["claim"], **file).answer in (allowed, "unknown"), case


DAYS = "Brill\ndate,wind,sky\n" + "".join(
    f"{dt.date(2021, 1, 1) + dt.timedelta(day):%Y%m%d},{day},{'sun' if day % 2 else 'rain'}\n" for day in range(70)
)
MONTHS = "Brill\nMonth,Year,Price\n" + "".join(f"{month},2021,{10 * month}\n" for month in range(1, 13))
WARDS = "Votes in 2021\nWard,Ames,Birch,Winner\n" + "".join(
    f"{at}1-{ward},{100 + at * at},102,{'Ames' if at > 1 else 'Birch'}\n"
    for at, ward in enumerate(["Mile-End", "Ashby", "Corlow", "Denby", "Orvik"])
)


@pytest.mark.parametrize(
    ("table", "claim", "answer"),
    [
        (DAYS, "Wind in Brill rose from 3 January 2021 to 4 January 2021.", "yes"),
        (DAYS, "Wind in Brill averaged 15 in January 2021.", "yes"),
        (DAYS, "Wind in Brill rose from February 2021 to March 2021.", "unknown"),
        (MONTHS, "The price in Brill rose by 110 between January 2021 and December 2021.", "yes"),
        (MONTHS, "The price in Brill was 50 in the second quarter of 2021.", "yes"),
        (WARDS, "Ames had more votes than Birch in Mile-End in 2021.", "no"),
        (
            "Town,Births 2021,,Town,Deaths 2021\nBrill,9,,Orvik,7\nOrvik,6,,Brill,4\n",
            "Brill had 4 deaths in 2021.",
            "yes",
        ),
        ("Brill\nYear,Depth (feet)\n2020,579\n2021,500\n", "The depth in Brill was 579 in 2020.", "yes"),
        ("Brill\nYear,Thefts,Time\n2020,9,12\n2021,7,13\n", "Thefts in Brill fell in 2021.", "yes"),
        ("Brill\nYear,beef,turkey\n2020,9,2\n2021,7,3\n", "The total in Brill rose in 2021.", "unknown"),
        (thefts(), "Ashby had more thefts than any other town in 2022.", "yes"),
    ],
)
def test_plain_public_files(ask, table, claim, answer):
    assert ask(claim, a_csv=table).answer == answer


def test_the_present_is_that_of_the_table_that_runs_latest(ask):
    old, new = (f"Brill\nYear,Population\n2015,90\n2016,80\n2017,70\n{more}" for more in ("", "2018,75\n"))
    claim = "The population of Brill has been shrinking every year since 2015."
    assert [ask(claim, a_csv=old).answer, ask(claim, a_csv=old, b_csv=new).answer] == ["yes", "no"]
    claim = "The population of Brill is now 75."
    assert ask(claim, a_csv=old, b_csv=new, date="2019-03-01").answer == "yes"
    assert "end in 2018" in ask(claim, b_csv=new, date="2025-03-01").note


def test_the_reading_names_unit_scale_period_and_what_was_left_out(ask):
    found = ask(LOWEST, a_csv=thefts("4011,5207", title="Thefts by town (thousands)", more="Wexmoor,4123,5300"))
    assert found.working.reading == (
        "Thefts by town (thousands), Orvik; unit: thousands; each figure times 1,000; period: 2022; left out: Wexmoor."
    )
    assert found.working.rows == {"Brill": False, "Orvik": False, "Ashby": False, "Wexmoor": True}
    assert found.working.excerpt.rows[:2] == [["", "2021", "2022"], ["Brill", "4011", "5207"]]


def test_rows_that_a_filter_hides_still_count(ask):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        for y, row in enumerate(
            [["Town", "Year", "Thefts"], ["Brill", 2022, 52], ["Orvik", 2022, 12], ["Ashby", 2022, "<5"]]
        ):
            sheet.write_row(y, 0, row)
        sheet.autofilter(0, 0, 3, 2)
        sheet.filter_column(2, "x > 10")
        sheet.set_row(3, options={"hidden": True})
    assert ask(LOWEST, a_xlsx=file.getvalue()).answer == "no"


def test_percentages_and_hidden_rows_in_the_other_kinds_of_workbook(ask):
    def row(town, value, shown, more=""):
        figure = f'<table:table-cell office:value-type="percentage" office:value="{value}"><text:p>{shown}</text:p>'
        text = '<table:table-cell office:value-type="string"><text:p>{}</text:p>'.format
        cells = f"{text(town)}</table:table-cell>{figure if value else text(shown)}</table:table-cell>"
        return f"<table:table-row{more}>{cells}</table:table-row>"

    rows = (
        row("Town", 0, "Turnout") + row("Brill", 0.64, "64%") + row("Draft", 0.9, "90%", ' table:visibility="collapse"')
    )
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))
    ods = io.BytesIO()
    with zipfile.ZipFile(ods, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml", f'<a {spaces}><table:table table:name="S">{rows}{row("Orvik", 0.5, "50%")}</table:table></a>'
        )
    # The same table, as Excel 97 saves it.
    for file in ({"a_ods": ods.getvalue()}, {"a_xls": Path(__file__).with_name("turnout.xls").read_bytes()}):
        found = ask("Brill is the town with the highest turnout.", **file)
        assert (found.answer, found.working.unit, found.working.cells[0].value) == ("yes", "%", 64)
        assert "hidden in the file: 3" in found.working.reading


def test_a_column_of_years_beside_the_years_is_a_note_on_its_row(ask):
    table = "Thefts by town\nTown,2021,2022,2023,Last counted\nBrill,52,55,58,2021\nAshby,81,80,77,2022\n"
    found = ask("Brill had 58 thefts in 2023.", a_csv=table)
    assert (found.answer, "“Last counted: 2021”" in found.note) == ("unknown", True)


def test_a_claim_that_has_the_unit_of_the_titles_scale_settles_it(ask, saying):
    table = "Output (million barrels)\nYear,Crude,Wells\n2019,12,40\n2020,14,41\n"
    model = saying({"counts": "crude output", "series": "1", "match": "same"}, {"operation": "level"})
    assert ask("Crude output was 14 million barrels in 2020.", model=model, a_csv=table).answer == "yes"
    assert ask("Crude output was 14 million in 2020.", a_csv=table).answer == "unknown"
