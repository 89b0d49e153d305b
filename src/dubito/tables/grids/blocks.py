"""Where the tables of a sheet are: title lines, header rows, rows of figures, and notes under them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import polars as pl

from dubito.tables.arithmetic.units import stated
from dubito.tables.grids.cells import FIGURE, FLAG, LOOSE, MISSING, YEAR

Row = dict[str, str]

_MOST_HEADERS, _MOST_LINES = 4, 200
_NOTE = re.compile(r"^\W|^\w+:|\.$")
_LEGEND = r"^(?:\(?\d\d?[.)]?|[-–—.…x*:]+|\[[a-z]{1,3}\])$"


@dataclass
class Block:
    """`body` has the rows of figures, and in `section` the heading that each stands under."""

    top: list[Row]
    headers: list[Row]
    body: pl.DataFrame
    below: list[str] = field(default_factory=list)

    @property
    def above(self) -> list[str]:
        """The lines over its header."""
        return [as_line(row) for row in self.top if row]


def as_line(row: Row) -> str:
    """Its cells' texts, each once."""
    return " ".join(dict.fromkeys(row.values()))


def _kinds(frame: pl.DataFrame) -> pl.DataFrame:
    """For each row that is not blank: how many of its cells are filled, figures, years and marks of a missing value."""
    cells = pl.exclude("row")
    counts = {"figures": FIGURE, "years": YEAR, "missing": MISSING, "loose": LOOSE}
    filled = pl.sum_horizontal(cells.is_not_null())
    # A note may have its number or its mark in a cell of its own. Such a row is one line.
    worded = pl.any_horizontal(cells.str.contains(r"^\p{L}\S+ \p{L}|^\p{L}{6,}\.?$"))
    is_note = (filled == 2) & pl.coalesce(cells).str.contains(_LEGEND) & worded.fill_null(False)
    return frame.select(
        "row",
        filled=pl.when(is_note).then(1).otherwise(filled),
        **{name: pl.sum_horizontal(cells.str.contains(pattern)) for name, pattern in counts.items()},
    ).filter(pl.col("filled") > 0)


def _row(frame: pl.DataFrame, number: int) -> Row:
    return {
        name: " ".join(text.split()) for name, text in frame.drop("row").row(number - 1, named=True).items() if text
    }


def _heads_years(row: Row) -> bool:
    """Years across a header run one way, or repeat under merged headings. Counts that look like years do neither."""
    years = [int(text[:4]) for text in row.values() if re.match(YEAR, text)]
    steps = [later - earlier for earlier, later in pairwise(dict.fromkeys(years))]
    labelled = len(years) < len(row) or next(iter(row)) != "1"
    return labelled and (all(step > 0 for step in steps) or all(step < 0 for step in steps))


def _header_rows(frame: pl.DataFrame, kinds: pl.DataFrame) -> list[int]:
    """Rows of two or more words, and rows of years that do not stand among figures."""
    wide = pl.col("filled") > 1
    worded = wide & (pl.col("figures") + pl.col("missing") == 0)
    after_gap = (pl.col("row").diff() > 1).fill_null(True)
    opens = after_gap | (pl.col("figures").shift() == 0)
    dated = wide & (pl.col("years") > 0) & (pl.col("years") == pl.col("figures")) & opens
    found = kinds.with_columns(worded=worded, apart=after_gap | (pl.col("filled").shift() == 1)).filter(worded | dated)
    rows: list[int] = []
    for row, filled, years, loose, is_worded, apart in found.drop("figures", "missing").iter_rows():
        cells, stacked = _row(frame, row), bool(rows) and rows[-1] == row - 1
        if is_worded:
            # Among figures, a row of words is one whose figures are blank.
            first = frame.columns[1]
            labelled = stacked and cells.get(first, "") not in ("", _row(frame, row - 1).get(first, cells.get(first)))
            keep = (apart or stacked) and not (loose and labelled)
        else:
            first_is_year = bool(re.match(YEAR, cells.get(frame.columns[1], "")))
            keep = (
                _heads_years(cells)
                and not (first_is_year and (rows or years < 2))
                and (years > 1 or not rows or filled == years)
            )
        if keep:
            rows.append(row)
    return rows


def _lines(frame: pl.DataFrame, numbers: list[int]) -> list[str]:
    return [as_line(_row(frame, number)) for number in numbers[:_MOST_LINES]]


def _is_data(kinds: pl.DataFrame, heads: list[int]) -> pl.Series:
    """Rows of figures, and rows of words that stand among them or are as wide as the one that they follow."""
    row, filled = pl.col("row"), pl.col("filled")
    wide = (filled > 1) & ~row.is_in(heads)
    figured = wide & (pl.col("figures") + pl.col("missing") + pl.col("loose") > 0)
    follows = figured.shift() & (row.diff() == 1)
    among = follows & ((figured.shift(-1) & (row.diff(-1) == -1)) | ((filled == filled.shift()) & (filled > 2)))
    return kinds.select(figured | (wide & among.fill_null(False))).to_series()


def blocks(frame: pl.DataFrame) -> Iterator[Block]:
    """Each run of figures under a header. A header that only repeats the one before goes on with its table."""
    if frame.width < 3:
        return
    kinds = _kinds(frame)
    heads = _header_rows(frame, kinds)
    is_data = _is_data(kinds, heads)
    data, others = kinds.filter(is_data)["row"], kinds.filter(~is_data)["row"].to_list()
    lone = set(kinds.filter(pl.col("filled") == 1)["row"])
    found, taken = list[Block](), 0
    for head, following in pairwise([*heads, frame.height + 1]):
        rows = data[data.search_sorted(head) : data.search_sorted(following)]
        if rows.is_empty():
            continue
        numbers = _stack(frame, head, set(heads), lone, taken)
        between = [number for number in others if taken < number < numbers[0]]
        # Lines that touch the table before are its notes, and so are sentences that touch neither.
        titles = [number for at, number in enumerate(reversed(between)) if number == between[-1] - at]
        notes = [number for at, number in enumerate(between[:-1], 1) if found and number == taken + at]
        notes += [n for n in between if found and n not in {*notes, *titles} and _NOTE.search(_lines(frame, [n])[0])]
        if found:
            found[-1].below += _lines(frame, notes)
        # A long table repeats its header on each page.
        again = pl.all_horizontal(pl.col(name) == text for name, text in _row(frame, head).items())
        rows = rows.filter(
            (rows == rows[0]) | ~rows.is_in(frame.slice(head, rows[-1] - head).filter(again)["row"].implode())
        )
        sections = {n: _lines(frame, [n])[0] for n in others if head < n < rows[-1] and n in lone}
        headers, corner = [_row(frame, n) for n in numbers], frame.columns[1]
        # A data browser puts "TIME" before the years, and the heading of the rows under that.
        if head + 1 in sections and headers[-1].get(corner) == "TIME" and _heads_years(headers[-1]):
            headers[-1][corner] = sections.pop(head + 1)
        if not any(number < rows[0] or text.endswith(":") for number, text in sections.items()):
            # Headings would start above the first row. These are rows whose figures are blank.
            rows, sections = rows.append(pl.Series(list(sections), dtype=rows.dtype)).sort(), {}
        among = [n for n in others if head < n < rows[-1] and n not in lone and _row(frame, n) != _row(frame, head)]
        block = Block(
            [_row(frame, n) for n in between[:_MOST_LINES] if n not in notes],
            headers,
            _body(frame, rows, sections),
            _lines(frame, among),
        )
        if found and not block.above and block.headers == found[-1].headers:
            found[-1].body = pl.concat([found[-1].body, block.body])
            found[-1].below += block.below
        else:
            found.append(block)
        taken = rows[-1]
    if found:
        found[-1].below += _lines(frame, [number for number in others if number > taken])
    for block in found:
        yield from _side_by_side(block)


def _side_by_side(block: Block) -> Iterator[Block]:
    """Another table opens with the first heading again, or after a blank column if it has words or years of its own."""
    columns, head = [name for name in block.body.columns if name.isdecimal()], block.headers[-1]
    samples = [block.body[column].head(_MOST_LINES).drop_nulls() for column in columns]
    keys = [not x.is_empty() and (x.str.contains(YEAR).all() or x.str.contains(r"^\p{L}{3}").all()) for x in samples]
    starts = [0]
    for at, column in enumerate(columns[:-1]):
        apart = int(column) > int(columns[at - 1]) + 1
        again = [
            key and head.get(other, "") in map(head.get, columns[:at]) for key, other in zip(keys, columns, strict=True)
        ]
        opens = keys[at] and (apart or head.get(column, "") == head.get(columns[0]))
        if at > starts[-1] + 1 and (opens or (apart and any(again[at:]))):
            starts.append(at)
    for start, end in pairwise([*starts, len(columns)]):
        own = columns[start:end]
        headers = [{name: text for name, text in row.items() if name in own} for row in block.headers]
        # A line with a cell over each table has their titles.
        parted = [row for row in block.top if len(starts) > 1 and row.keys() == {columns[at] for at in starts}]
        top = [{own[0]: row[own[0]]} if row in parted else row for row in block.top]
        yield replace(block, top=top, headers=headers, body=block.body.select("row", *own, "section"))


def _stack(frame: pl.DataFrame, last: int, heads: set[int], lone: set[int], taken: int) -> list[int]:
    """The header rows that end in `last`. One cell alone is a merged heading unless it opens its row."""
    numbers = [last]
    while len(numbers) < _MOST_HEADERS and (number := numbers[0] - 1) > taken:
        cells = _row(frame, number)
        merged = number in lone and frame.columns[1] not in cells and not re.match(rf"^{FLAG}$", min(cells.values()))
        # A unit that stands alone over the last of several years is the whole table's.
        years = [column for column, text in _row(frame, last).items() if re.match(YEAR, text)]
        merged = merged and not (len(years) > 1 and years[-1] in cells and stated(min(cells.values())).text)
        keyed = len(cells) == 2 and next(iter(cells.values())).endswith(":")  # "Source:", "Istat"
        if keyed or not (number in heads or merged):
            break
        numbers.insert(0, number)
    return numbers


def _body(frame: pl.DataFrame, rows: pl.Series, sections: dict[int, str]) -> pl.DataFrame:
    headings = pl.DataFrame(
        [list(sections), list(sections.values())], {"row": pl.UInt32, "section": pl.String}, orient="col"
    )
    body = frame.slice(rows[0] - 1, rows[-1] - rows[0] + 1)
    body = body if len(body) == len(rows) else body.filter(pl.col("row").is_in(rows.implode()))
    return body.join_asof(headings, on="row")
