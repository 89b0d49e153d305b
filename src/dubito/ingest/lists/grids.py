"""A grid of cells as rows: the header is found under any title, and what is not data is left out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from dubito.errors import InputError
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.rows import Row, as_text

HEADER_SEARCH = 50
Line = tuple[int, Sequence[Any]]


def _texts(cells: Sequence[Any]) -> list[str]:
    return [as_text(cell).strip() for cell in cells]


def find_header(top: Sequence[Line], columns: Columns) -> tuple[int, int]:
    """Which of the first lines is the header, and how many fields it names (0 if none names the claim)."""
    layouts = [columns.layout(_texts(cells)) for _, cells in top]
    counts = [len(layout) if "claim" in layout else 0 for layout in layouts] or [0]
    return counts.index(max(counts)), max(counts)


def no_header(name: str, top: Sequence[Line], columns: Columns) -> InputError:
    """The error for a table in which no column is the claim."""
    widest = max(([text for text in _texts(cells) if text] for _, cells in top), key=len, default=[])
    columns.header = widest
    seen = ", ".join(repr(text[:30]) for text in widest[:12])
    wanted = f"'{columns.own['claim']}'" if "claim" in columns.own else "for the claim"
    return InputError(f"{name} has no column {wanted} (found {seen}). Add a header, or give --column claim=NAME.")


def read_grid(lines: Iterable[Line], name: str, columns: Columns, unit: str = "row") -> Iterator[Row]:
    """The rows under the header. `lines` are numbered as the user's editor numbers them."""
    filled = (line for line in lines if any(_texts(line[1])))
    top = list(islice(filled, HEADER_SEARCH))
    start, fields = find_header(top, columns)
    if top and not fields:
        yield from _bare_list([*top, *filled], name, columns, unit)
    elif top:
        header = _texts(top[start][1])
        if missing := columns.missing(header):
            raise InputError(f"{name} has no column '{missing[0]}'. Choose from {', '.join(filter(None, header))}.")
        for number, cells in chain(top[start + 1 :], filled):
            texts = _texts(cells)
            # A value under no heading, alone in its row, is a note in the margin.
            marginal = len(texts) <= len(header) and not any(
                own and text for own, text in zip(header, texts, strict=False)
            )
            if texts != header and not marginal:
                yield _row(f"{unit} {number}", header, cells, columns)


def _row(place: str, header: list[str], cells: Sequence[Any], columns: Columns) -> Row:
    row = columns.row(place, header, [*cells, *[None] * (len(header) - len(cells))])
    if not any(_texts(cells[len(header) :])):
        return row
    fault = f"It has {len(cells)} cells and the header has {len(header)}. Put quotes round text that has the separator."
    return Row(place, row.values if columns.layout(header).get("id") == [0] else {}, fault)


def _bare_list(lines: list[Line], name: str, columns: Columns, unit: str) -> Iterator[Row]:
    """One column with no header is a list of claims, if it opens with a sentence and not with a name."""
    texts = [(number, [text for text in _texts(cells) if text]) for number, cells in lines]
    if columns.own or any(len(cells) > 1 for _, cells in texts) or len(texts[0][1][0].split()) < 4:
        raise no_header(name, lines[:HEADER_SEARCH], columns)
    return (Row(f"{unit} {number}", {"claim": cells[0]}) for number, cells in texts)
