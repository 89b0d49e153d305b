"""A known table in random ordinary dress gives the answer of its true figures or none, and never another."""

import csv
import html
import io
import random

import docx
import pytest
import xlsxwriter

TOWNS, YEARS = ["Askwith", "Brantley", "Corvale", "Dunmarrow", "Eskhaven"], [2021, 2022, 2023]
SCALES = {
    1_000: ["thousands", "000s", "'000", "x 1,000", "in thousands", "k"],
    1_000_000: ["millions", "mn", "10^6", "m"],
    12: ["dozens"],
    50: ["coachloads of 50"],
}
HARMLESS = ["Source: the tourist board.", "Totals may not sum due to rounding.", "Figures for 2023 are provisional."]


def statements(rng, truth):
    """Each with whether it holds."""
    town, other = rng.sample(TOWNS, 2)
    own, latest = truth[town], {name: row[-1] for name, row in truth.items()}
    for bound in (own[-1] * 2, max(own[-1] // 100, 1)):
        yield f"{town} had fewer than {bound:,} visits in 2023.", own[-1] < bound
    yield f"Visits in {town} rose from 2022 to 2023.", own[-1] > own[-2]
    yield f"In 2023 {town} had more visits than {other}.", own[-1] > latest[other]
    order = sorted(TOWNS, key=latest.get)
    for place, word in [(0, "lowest"), (-1, "highest")]:
        named = order[rng.choice([place, place, 1 if place == 0 else -2])]
        yield f"{named} had the {word} number of visits in 2023.", named == order[place]


def marked(rng, rows, notes):
    """Hide one cell in some way, or give the last year a mark that matters."""
    row, kind = rng.choice(rows[1 : 1 + len(TOWNS)]), rng.randrange(9)
    if kind == 0:
        row[-1] = rng.choice([":", "..", "n/a", "", "-999", "99999999999", "see note", "[c]", "x"])
    elif kind == 1:
        row[-1] = rng.choice([f"<{int(row[-1]) + 5}", f"{int(row[-1])}+", f"{int(row[-1])}-{int(row[-1]) + 9}"])
    elif kind == 2:
        row[-1], brackets = f"({row[-1]:.1f})" if row[-1] == round(row[-1], 1) else row[-1], rng.random() < 0.7
        notes += ["Figures in brackets come from a small sample."] * brackets
    elif kind == 3:
        row[-1] = f"{row[-1]} {rng.choice(['p', 'e', 'i', '(r)'])}"
    elif kind == 4:
        row[-1], mark = f"{round(row[-1] / 3, 2)}", rng.choice(["*", " (a)", "¹"])
        row[rng.choice([0, -1])] += mark
        notes += [f"{mark.strip()} {rng.choice(['Weekdays.', 'Excludes the summer.', 'January to April.'])}"]
    elif kind == 5:
        for each in rows[1:]:
            each[-1] = round(each[-1] / 3, 2)
        rows[0][-1] = f"2023{rng.choice([' (year to date)', '*', ' (to April)', ' YTD'])}"


def dressed(rng):
    """The true figures, and a title, rows and notes that show them."""
    scale = rng.choice([1, 1, 1, 1_000, 1_000, *SCALES])
    drawn = iter(rng.sample(range(120, 9_000), len(TOWNS) * len(YEARS)))
    shown = {town: [next(drawn) for _ in YEARS] for town in TOWNS}
    rows = [["Town", *YEARS], *([town, *row] for town, row in shown.items())]
    title, notes = "Visits by town", rng.sample(HARMLESS, rng.randrange(3))
    if rng.random() < 0.5:
        rows.append([rng.choice(["Total", "Wexmoor", "County"]), *map(sum, zip(*shown.values(), strict=True))])
    if scale != 1 and rng.random() < 0.5:
        title += f" ({rng.choice(SCALES[scale])})"
    elif scale != 1:
        notes.append(f"{rng.choice(['Figures in', 'Note: all values are in', 'Unit:'])} {SCALES[scale][0]}.")
    marked(rng, rows, notes)
    layout = rng.choice(["wide", "turned", "long"])
    if layout == "turned":
        rows = [list(column) for column in zip(*rows, strict=True)]
        rows[0][0] = "Year"
    elif layout == "long":
        cells = [[row[0], *pair] for row in rows[1:] for pair in zip(rows[0][1:], row[1:], strict=True)]
        rows = [["Town", "Year", "Value"], *cells]
    return {town: [each * scale for each in row] for town, row in shown.items()}, (title, rows, notes)


def as_csv(rng, title, rows, notes):
    file, grouped = io.StringIO(), rng.random() < 0.5
    body = [[f"{x:,}" if grouped and isinstance(x, int) and x not in YEARS else x for x in row] for row in rows[1:]]
    csv.writer(file, delimiter=rng.choice(",\t")).writerows([[title], [], rows[0], *body, [], *([x] for x in notes)])
    return file.getvalue()


def as_html(_, title, rows, notes):
    body = "".join(f"<tr>{''.join(f'<td>{html.escape(str(x))}' for x in row)}" for row in rows)
    after = "".join(f"<p>{note}</p>" for note in notes)
    return f"<html><head><meta charset=utf-8></head><body><table><caption>{title}</caption>{body}</table>{after}"


def as_xlsx(rng, title, rows, notes):
    file, stored = io.BytesIO(), rng.choice([1, 1_000])
    with xlsxwriter.Workbook(file) as book:
        sheet, look = book.add_worksheet(), book.add_format({"num_format": "#,##0" + "," * (stored > 1)})
        sheet.write(0, 0, title)
        # A draft row, hidden under the first.
        for y, row in enumerate([*rows[:2], [rows[1][0], *[10**7] * (len(rows[0]) - 1)], *rows[2:]], 2):
            for x, cell in enumerate(row):
                dated = cell in YEARS and (y == 2 or rows[0][x] == "Year")
                sheet.write(y, x, *((cell,) if dated or isinstance(cell, str) else (cell * stored, look)))
        sheet.set_row(4, None, None, {"hidden": True})
        sheet.write_column(len(rows) + 4, 0, notes)
    return file.getvalue()


def as_docx(_, title, rows, notes):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(title)
    for row, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = str(text)
    for note in notes:
        document.add_paragraph(note)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize("saved", [as_csv, as_html, as_xlsx, as_docx])
def test_dress_never_turns_an_answer(ask, saved, seeds=range(8)):
    answers = []
    for seed in seeds:
        rng = random.Random(f"{saved.__name__} {seed}")
        truth, table = dressed(rng)
        file = {saved.__name__: saved(rng, *table)}
        for statement, holds in statements(rng, truth):
            answers.append((found := ask(statement, **file)).answer)
            assert found.answer != ("no" if holds else "yes"), (seed, statement, found.note, table)
    # Never answering would pass as well.
    assert answers.count("unknown") < len(answers) * 0.6
