"""A caveat stops an answer wherever it stands in the table's document, and if only a colour shows it."""

import io

import docx
import pytest
import xlsxwriter
from docx.shared import RGBColor

ROSE, FELL = "Thefts in Brill rose from 2021 to 2022.", "Thefts in Orvik fell from 2021 to 2022."
ROWS = [["Town", 2021, 2022], ["Brill", 40, 52], ["Orvik", 17, 12], ["Ashby", 95, 81], ["Corlow", 30, 33]]
IDLE = "The committee met in the old library."
BRILL, BANDS = {(1, 2)}, {(y, x) for y in (1, 3) for x in range(3)}


def a_html(later=IDLE, painted=(), look="style='background: pink'", head=""):
    cells = (
        "".join(f"<td {look * ((y, x) in painted)}>{cell}" for x, cell in enumerate(row)) for y, row in enumerate(ROWS)
    )
    table = f"<table><caption>Thefts by town</caption><tr>{'<tr>'.join(cells)}</table>"
    return f"<html><head>{head}</head><body>{table}<h2>More</h2><p>{IDLE}</p><footer><p>{later}</p></footer>"


def a_docx(later=IDLE, painted=()):
    document, file = docx.Document(), io.BytesIO()
    for text in ("Report", later, IDLE, "Thefts by town"):
        document.add_paragraph(text)
    table = document.add_table(len(ROWS), 3)
    for y, row in enumerate(ROWS):
        for x, cell in enumerate(row):
            run = table.cell(y, x).paragraphs[0].add_run(str(cell))
            run.font.color.rgb = RGBColor(200, 0, 0) if (y, x) in painted else None
    document.save(file)
    return file.getvalue()


def a_xlsx(later=IDLE, painted=(), look=(("bg_color", "yellow"),)):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, other = book.add_worksheet(), book.add_worksheet()
        sheet.write(0, 0, "Thefts by town")
        for y, row in enumerate(ROWS):
            for x, cell in enumerate(row):
                sheet.write(y + 1, x, cell, book.add_format(dict(look) if (y, x) in painted else {}))
        for y, row in enumerate([["Fires"], ["Port", 2021, 2022], ["Esk", 3, 4], [], [later]]):
            other.write_row(y, 0, row)
    return file.getvalue()


FORMATS = pytest.mark.parametrize("saved", [a_html, a_docx, a_xlsx])


@FORMATS
@pytest.mark.parametrize(
    "caveat", ["Online thefts were added later.", "All figures leave out the ports.", "A new system began in 2022."]
)
def test_a_sentence_elsewhere_that_bears_on_the_table(ask, saved, caveat):
    found = ask(ROSE, **{saved.__name__: saved(caveat)})
    assert (found.answer, caveat.rstrip(".") in found.note) == ("unknown", True), found.note


@FORMATS
def test_one_that_names_a_row_bears_on_that_row_alone(ask, saved):
    file = {saved.__name__: saved("Brill took over its neighbour.")}
    assert [ask(claim, **file).answer for claim in (ROSE, FELL)] == ["unknown", "yes"]


@pytest.mark.parametrize("saved", [a_html, a_docx])
@pytest.mark.parametrize(("changes", "answer"), [("periods", "unknown"), ("places", "yes"), ("nothing", "yes")])
def test_the_model_looks_over_a_sentence_with_none_of_the_tables_words(ask, saying, chat, saved, changes, answer):
    far = "Phone reports were logged only later."
    found = ask(ROSE, model=saying({"changes": changes}), **{saved.__name__: saved(far)})
    assert found.answer == answer
    assert answer == "unknown" or any(far in request["messages"][-1]["content"] for _, _, request in chat.seen)


def test_a_place_that_only_such_a_sentence_names_is_not_the_tables(ask):
    assert "covers Denby" in ask("Thefts in Denby rose in 2022.", a_html=a_html("Thefts worry Denby too.")).note


@pytest.mark.parametrize(
    "file",
    [
        {"a_html": a_html(painted=BRILL)},
        {"a_html": a_html(painted=BRILL, look="class=est", head="<style>.est {font-style: italic}</style>")},
        {"a_html": a_html(painted=BRILL, look="class=est", head="<link rel=stylesheet href=lost.css>")},
        {"a_docx": a_docx(painted=BRILL)},
        {"a_xlsx": a_xlsx(painted=BRILL)},
        {"a_xlsx": a_xlsx(painted=BRILL, look={"italic": True})},
        {"a_xlsx": a_xlsx(painted=BRILL, look={"font_color": "red"})},
    ],
)
def test_a_figure_that_stands_out_stops_the_answers_that_use_it(ask, file):
    assert "colour" in ask(ROSE, **file).note
    assert [ask(claim, **file).answer for claim in (ROSE, FELL)] == ["unknown", "yes"]


@FORMATS
@pytest.mark.parametrize("painted", [BANDS, {(y, x) for y in range(5) for x in range(3)}], ids=["bands", "all"])
def test_decoration_stops_nothing(ask, saved, painted):
    assert ask(ROSE, **{saved.__name__: saved(painted=painted)}).answer == "yes"
