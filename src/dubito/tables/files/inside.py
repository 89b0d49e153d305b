"""Tables inside web pages, Word files and PDF pages, as grids of text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from dubito.limits import MAX_COLUMNS

Grid = list[list[str]]

FOOTNOTE = "data-footnote"
"""The attribute in which an emptied element of a page keeps its footnote mark."""
SET_IN = "data-set-in"
"""The attribute that says by how many spaces an element is set in."""
LOOK = "data-look"
"""The attribute that tells an element's text from others by its colours and slant."""
NOTES_AFTER = 6
"""So many paragraphs after a table may be its notes."""

_LONGEST_CAPTION = 200
_NUMBER = re.compile(r"[-−+(]?[$€£]?[\d.,' ]*\d\)?\s?[%*a-z]?")


class Word(NamedTuple):
    """Text on a PDF page, and its box. Its `look` tells it from text in another colour or on another ground."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    look: str = ""


def caption(before: Sequence[str]) -> str:
    """The paragraph just before a table, if it is short enough. One in brackets goes with the one before it."""
    lines = before[-2:] if before and before[-1].startswith("(") else before[-1:]
    return " ".join(line for line in lines if len(line) <= _LONGEST_CAPTION)


def _span(cell: Any, name: str) -> int:
    said = cell.get(name, "").strip()
    return min(max(int(said), 1), MAX_COLUMNS) if re.fullmatch(r"[0-9]{1,6}", said) else 1


def marked_text(element: Any) -> str:
    """The text of a page's element, with its footnote marks in square brackets."""
    text = ""
    for part in element.xpath(f".//text() | .//@{FOOTNOTE} | .//br"):
        if getattr(part, "is_attribute", False):
            text += "".join(f" [{x}] " if x.isalnum() else x for x in re.findall(r"\w+|\*+|[†‡#]", part))
        else:
            text += part if isinstance(part, str) else " "
    return " ".join(text.split())


def _set_in(cell: Any) -> str:
    """The spaces that a cell's text is set in by, whether by a style or by spaces that do not collapse."""
    styled = cell.xpath(
        f"@{SET_IN} | (.//text()[normalize-space()])[1]/ancestor::*[ancestor::td or ancestor::th]/@{SET_IN}"
    )
    text = cell.text_content()
    typed = text[: len(text) - len(text.lstrip())].strip(" \t\r\n").replace("\u2003", "    ")
    return " " * (sum(int(each[:3]) for each in styled if each.isdecimal()) + len(typed))


def page_grid(table: Any, looks: dict[tuple[int, int], str] | None = None) -> Iterator[list[str]]:
    """A merged cell's text stands in its first column, in each of its rows. `looks` is filled in on the way."""
    hanging, looks = dict[int, tuple[str, int]](), {} if looks is None else looks
    for y, row in enumerate([*table.xpath("./tr | ./*[not(self::tfoot)]/tr"), *table.xpath("./tfoot/tr")], 1):
        texts = {at: text for at, (text, _) in hanging.items()}
        hanging = {at: (text, left - 1) for at, (text, left) in hanging.items() if left > 1}
        at = 0
        for cell in row.xpath("./td | ./th"):
            while at in texts:
                at += 1
            text = _set_in(cell) + marked_text(cell)
            looks[y, at + 1] = cell.xpath(f"string((.//text()[normalize-space()])[1]/../@{LOOK})")
            spanned = {at + more: "" if more else text for more in range(_span(cell, "colspan"))}
            texts |= spanned
            if (more_rows := _span(cell, "rowspan") - 1) > 0:
                hanging |= {column: (said, more_rows) for column, said in spanned.items()}
            if len(texts) > MAX_COLUMNS:
                break
        yield [texts.get(column, "") for column in range(max(texts, default=-1) + 1)]


def _rows(words: Sequence[Word]) -> list[list[Word]]:
    """Words on one baseline are a row, and those a mere space apart are one cell."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda each: -each.bottom):
        if lines and lines[-1][0].bottom - word.bottom < word.height / 2:
            lines[-1].append(word)
        else:
            lines.append([word])
    rows = []
    for line in lines:
        cells: list[Word] = []
        for word in sorted(line, key=lambda each: each.left):
            if cells and word.left - cells[-1].right < 0.45 * word.height:
                text, look = f"{cells[-1].text} {word.text}", cells[-1].look or word.look
                cells[-1] = cells[-1]._replace(text=text, right=word.right, look=look)
            else:
                cells.append(word)
        rows.append(cells)
    return rows


def _columns(rows: Sequence[list[Word]]) -> list[tuple[float, float]]:
    """The stretches that the cells of the fullest rows cover."""
    fullest, columns = max(map(len, rows)), list[tuple[float, float]]()
    for cell in sorted((cell for row in rows if len(row) == fullest for cell in row), key=lambda each: each.left):
        if columns and cell.left <= columns[-1][1]:
            columns[-1] = columns[-1][0], max(columns[-1][1], cell.right)
        else:
            columns.append((cell.left, cell.right))
    return columns


def _nearest(cell: Word, columns: list[tuple[float, float]]) -> int:
    """The first column that it touches, or else the nearest."""
    gaps = [max(left - cell.right, cell.left - right, 0) for left, right in columns]
    return gaps.index(min(gaps))


def _placed(row: list[Word], columns: list[tuple[float, float]]) -> list[str]:
    texts = [""] * len(columns)
    for cell in row:
        at = _nearest(cell, columns)
        if at > 1 and cell.right < columns[at][0] and len(row) < len(columns) - 1:
            at -= 1  # A heading centred over two columns.
        texts[at] = f"{texts[at]} {cell.text}".strip()
    return texts


def _with_indents(grid: Grid, rows: Sequence[list[Word]], column: tuple[float, float]) -> Grid:
    """Labels that are neither centred nor set to the right keep their distance from the column's edge, in spaces."""
    labels = [
        (texts, row[0]) for texts, row in zip(grid, rows, strict=True) if texts[0] and _NUMBER.fullmatch(texts[-1])
    ]
    edges = [(word.right, (word.left + word.right) / 2) for _, word in labels[1:]]
    if all(max(own) - min(own) > 1 for own in zip(*edges, strict=True)):
        for texts, word in labels:
            texts[0] = "  " * round((word.left - column[0]) / word.height) + texts[0]
    return grid


def pdf_grids(words: Sequence[Word]) -> Iterator[tuple[Grid, dict[tuple[int, int], str], float, float]]:
    """Each run of rows that have several cells, two of them ending in a number.

    With it come its cells' looks, and its top and bottom baseline.
    """
    for is_wide, run in groupby(_rows(words), key=lambda row: len(row) > 1):
        rows = list(run)
        numeric = [row for row in rows if _NUMBER.fullmatch(row[-1].text)]
        if is_wide and len(numeric) > 1:
            columns = _columns(numeric)
            yield (
                _with_indents([_placed(row, columns) for row in rows], rows, columns[0]),
                {(y, _nearest(cell, columns) + 1): cell.look for y, row in enumerate(rows, 1) for cell in row},
                rows[0][0].bottom,
                rows[-1][0].bottom,
            )
