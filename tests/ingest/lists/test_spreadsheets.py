import datetime as dt
import io
import zipfile

import pytest
import xlsxwriter

from dubito.errors import InputError
from dubito.ingest import files
from dubito.ingest.workbooks import visible_sheets

CLEAN = (
    "claim,rating,speaker,date\n"
    '"La città è più grande, dice ""lui""",Falso,Niccolò Pagù,2023-03-14\n'
    "Taxes rose by €1200,Mostly True,,2022-11-02\n"
)
SEMICOLONS = (
    "Affermazione;VERDETTO;Dichiarante;Data (gg/mm/aaaa)\r\n"
    '"La città è più grande, dice ""lui""";Falso;Niccolò Pagù;14/03/2023\r\n'
    "Taxes rose by €1200;Mostly True;n/a;02/11/2022\r\n"
)


def test_a_clean_file(read):
    (first, second), summary = read("a.csv", CLEAN)
    assert (first.claim, first.label) == ('La città è più grande, dice "lui"', "false")
    assert (first.speaker, second.speaker, second.claim_date) == ("Niccolò Pagù", None, dt.date(2022, 11, 2))
    assert not summary.skipped


@pytest.mark.parametrize(
    "content",
    [
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.encode("utf-8-sig"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "sep=;\r\n" + SEMICOLONS,
        "Claims\nExported, by the desk\n\n" + CLEAN.replace("\nTaxes", "\n,,,\n\nTaxes"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\nTaxes", "\nclaim,rating,speaker,date\nTaxes"),
        CLEAN.replace("à", "a\u0300"),
        CLEAN.replace("2023-03-14", "14 marzo 2023").replace("2022-11-02", '"Nov 2, 2022"'),
        CLEAN.replace("2023-03-14", "3/14/23").replace("2022-11-02", "11/2/22"),
        CLEAN.replace("2023-03-14", "44999"),
        SEMICOLONS.replace(";", "\t").replace('"La', "La").replace('""lui"""', '"lui"'),
    ],
)
def test_files_as_people_save_them_read_like_the_clean_one(read, content):
    assert read("a.csv", content)[0] == read("clean.csv", CLEAN)[0]


def test_a_workbook_with_a_cover_sheet_a_title_and_typed_cells(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Cover").write_column(0, 0, ["Claims", "Kept by the desk"])
        sheet = book.add_worksheet("2023")
        sheet.write(0, 0, "Our checks")
        sheet.write_row(2, 1, ["ID", "Statement", "Verdict", "Date"])
        sheet.write_row(3, 1, [7, "Taxes rose", False, dt.date(2023, 2, 1)])
        sheet.write_row(4, 1, [8, "", True])
    (entry,), summary = read("a.xlsx", file.getvalue())
    assert (entry.id, entry.label, entry.claim_date) == ("7", "false", dt.date(2023, 2, 1))
    assert [skip.row for skip in summary.skipped] == ["row 5"]


def test_an_ambiguous_date_is_named_until_the_order_is_given(read):
    content = "claim,date\nTaxes rose,01/02/2024\nWages fell,2024-05-06\n"
    entries, summary = read("a.csv", content)
    assert [entry.claim for entry in entries] == ["Wages fell"]
    assert "01/02/2024 is ambiguous" in summary.skipped[0].cause
    assert read("a.csv", content, date_order="mdy")[0][0].claim_date == dt.date(2024, 1, 2)


def test_a_column_in_both_orders_proves_neither(read):
    entries, summary = read("a.csv", "claim,date\nA,01/02/2024\nB,13/02/2024\nC,02/13/2024\n")
    assert {entry.claim_date for entry in entries} == {dt.date(2024, 2, 13)}
    assert [skip.row for skip in summary.skipped] == ["line 2"]


def test_a_stray_quote_swallows_no_other_row(read):
    entries, _ = read("a.csv", 'claim,rating\n"Open and never closed,False\n"Yes," he said;True\nPlain,"True"\n')
    assert (entries[0].claim, entries[-1].claim, entries[-1].label) == ('"Open and never closed', "Plain", "true")


def test_an_unquoted_separator_skips_the_row_and_shifts_nothing(read):
    entries, summary = read("a.csv", "claim,rating\nIt is wrong, true,False\nWages fell,True\n")
    assert [entry.claim for entry in entries] == ["Wages fell"]
    assert "3 cells" in summary.skipped[0].cause


def test_one_column_keeps_its_commas(read):
    assert read("a.csv", "Claim\nTaxes rose, he said\n")[0][0].claim == "Taxes rose, he said"


def test_other_column_names_are_mapped_or_named(read):
    content = "What,Score,Notes\nTaxes rose,False,none\n"
    with pytest.raises(InputError, match="'What', 'Score', 'Notes'"):
        read("a.csv", content)
    with pytest.raises(InputError, match="no column 'Mark'"):
        read("a.csv", content, columns={"claim": "what", "rating": "Mark"})
    (entry,), summary = read("a.csv", content, columns={"claim": "what", "rating": "Score"})
    assert (entry.label, summary.unread_columns) == ("false", ["Notes"])


def test_an_unnamed_first_column_is_the_id_only_in_checkthat(read):
    assert read("a.tsv", '\tvclaim\ttitle\n0\t"A ""law"" passed"\tDid it?\n')[0][0].id == "0"
    assert read("a.csv", ",claim\n0,A law passed\n")[0][0].id is None


def test_an_id_used_for_two_claims_loses_neither(read):
    entries, summary = read("a.csv", "id,claim\n1,Taxes rose\n1,Wages fell\n")
    assert ([entry.claim for entry in entries], summary.skipped) == (["Taxes rose", "Wages fell"], [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", bytes(range(256)) * 9, "not text"),
        ("a.csv", "claim\nБезработица в стране выросла вдвое\n".encode("cp1251"), "UTF-8"),
        ("a.xlsx", b"PK\x03\x04cut short", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook"),
        ("a.csv.gz", b"\x1f\x8b\x08", "compressed"),
        ("a.pdf", b"%PDF-1.4", "--evidence"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_a_workbook_that_swells_is_refused_unopened(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED", 1000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("xl/workbook.xml", " " * 2000)
    with pytest.raises(InputError, match="unpacks to more"):
        read("a.xlsx", file.getvalue())


@pytest.mark.parametrize("hidden", [False, True])
def test_a_stray_value_in_a_far_corner_costs_no_memory_and_a_far_claim_is_kept(read, hidden):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, other = book.add_worksheet(), book.add_worksheet()
        sheet.write_column(0, 0, ["claim", "Taxes rose"])
        sheet.write("A900000", "Wages fell")
        (other if hidden else sheet).write("XFD1048576", "stray")
        other.hide()
    assert max(len(rows) * len(rows[0]) for _, rows in visible_sheets(file, "a.xlsx")) < 500_000
    entries, summary = read("a.xlsx", file.getvalue())
    assert ([entry.claim for entry in entries], summary.skipped) == (["Taxes rose", "Wages fell"], [])


def test_a_stray_value_in_an_open_document_sheet(read):
    def row(text, gap=""):
        return f'<table:table-row>{gap}<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>'  # noqa: E501

    gap, file = '<table:table-cell table:number-columns-repeated="900"/>', io.BytesIO()
    empty = f'<table:table-row table:number-rows-repeated="1048570">{gap}</table:table-row>'
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest/>")
        rows = row("claim") + row("Taxes rose") + empty + row("x", gap)
        packed.writestr("content.xml", f'<a><table:table table:name="S">{rows}</table:table></a>')
    assert [entry.claim for entry in read("a.ods", file.getvalue())[0]] == ["Taxes rose"]


def test_a_workbook_whose_start_is_damaged_is_called_so(read):
    with pytest.raises(InputError, match="damaged"):
        read("a.xlsx", bytes(range(256)) * 20)
