"""Tables inside workbooks and documents. Their rows never come out as prose."""

import zipfile

import docx
import pytest
import xlsxwriter

from dubito.ingest.documents.evidence import read_document
from dubito.records.tables import Table

ROWS = [["Town", "2019", "2020"], ["Brill", "5", "6"], ["Orvik", "7", "8"]]
FIGURES = {"Brill, 2019": 5, "Brill, 2020": 6, "Orvik, 2019": 7, "Orvik, 2020": 8}


def prose(path):
    return " ".join(each.text for each in read_document(path) if not isinstance(each, Table))


def test_a_workbook_with_a_cover_sheet_and_merged_headings(tmp_path, tables, cells):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Statistics of the port")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 0, "Visitatori")
        sheet.merge_range(2, 1, 2, 2, "Arrivi")
        for at, row in enumerate([["Comune", 2019, 2020], ["Brill", 1.234, 6], ["Orvik", 7, 8]], 3):
            sheet.write_row(at, 0, row)
    [table] = tables("a.xlsx")
    cell = cells(table)["Brill, Arrivi, 2019"]
    assert (table.title, cell.sheet, cell.row, cell.column, cell.value) == ("Visitatori", "Data", 5, "B", 1.234)


def test_an_open_document_spreadsheet(tmp_path, values):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in ROWS)
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text"))
    body = f'<office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>",
        )
    assert values("a.ods") == FIGURES


def test_word(tmp_path, tables, values):
    document = docx.Document()
    document.add_paragraph("Harvest (tonnes)")
    for row, texts in zip(document.add_table(3, 3).rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    assert (values("a.docx"), tables("a.docx")[0].title) == (FIGURES, "Harvest (tonnes)")
    assert "Brill" not in prose(tmp_path / "a.docx")


def test_a_page_with_spanned_cells_and_a_footnote(tmp_path, tables, cells, values):
    page = (
        "<html><body><p>The mill has published its figures for the two towns on the river.</p><table>"
        "<caption>Harvest</caption><tr><th rowspan=2>Town<th colspan=2>Wheat<tr><th>2019<th>2020"
        "<tr><td>Brill<td>5<sup>1</sup><td>6<tr><td>Orvik<td>7<td>8</table></body></html>"
    )
    assert values("a.html", page) == {key.replace(", ", ", Wheat, "): value for key, value in FIGURES.items()}
    assert cells(*tables("a.html"))["Brill, Wheat, 2019"].flag == "1"
    assert "Brill" not in prose(tmp_path / "a.html")


def pdf(placed, ground="", inks=()):
    texts = (f"{dict(inks).get(text, '0 g')} BT /F 11 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed)
    content = " ".join([ground, *texts])
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{font}/Contents 4 0 R>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_pdf(tmp_path, tables, values):
    placed = [(70, 780, "Harvest in tonnes")]
    placed += [(70 + 120 * x, 740 - 18 * y, text) for y, row in enumerate(ROWS) for x, text in enumerate(row)]
    assert values("a.pdf", pdf(placed)) == FIGURES
    assert (tables("a.pdf")[0].page, prose(tmp_path / "a.pdf")) == (1, "Harvest in tonnes")


@pytest.mark.parametrize(
    ("paint", "marked"),
    [
        ({"inks": {"6": "0.8 0 0 rg"}}, ["Brill, 2020"]),
        ({"ground": "1 1 0 rg 300 718 60 16 re f"}, ["Brill, 2020"]),
        ({"ground": "0.9 g 60 690 400 70 re f"}, []),
    ],
    ids=["ink", "ground", "all"],
)
def test_a_figure_in_a_pdf_may_stand_out_by_its_colour(tables, cells, paint, marked):
    placed = [(70 + 120 * x, 740 - 18 * y, text) for y, row in enumerate(ROWS) for x, text in enumerate(row)]
    assert [name for name, cell in cells(*tables("a.pdf", pdf(placed, **paint))).items() if cell.flag] == marked


def test_a_pdf_keeps_how_far_its_labels_are_set_in(tables):
    rows = [*ROWS, ["Port", "2", "3"], ["Ashby", "9", "9"]]
    placed = [
        (70 + 120 * x + 12 * (text == "Port"), 740 - 18 * y, text)
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    ]
    assert tables("a.pdf", pdf(placed))[0].dimensions[0].indents == (0, 0, 2, 0)
