"""The words of a grid that are no title, heading, label or period. None is dropped: each becomes a note."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

import polars as pl

from dubito.lexicon import say
from dubito.records.tables import Table
from dubito.tables.arithmetic.series import is_total
from dubito.tables.arithmetic.units import has_cue, headed, stated
from dubito.tables.grids.blocks import Block, as_line
from dubito.tables.grids.cells import FIGURE, LOOSE, MISSING
from dubito.tables.grids.layout import Layout, heading, row_periods
from dubito.tables.reading.marks import STANDS_OUT, asides, bare
from dubito.tables.reading.notes import cautions, key_of, opening_mark

_MOST_ROWS = 200
_PHRASE = r"\p{L}{2,}(?:\s+\p{L}+){2}"
# The columns that say something of the figures. A row with such a label does too.
_ABOUT_FIGURES = ("unit", "scale", "note", "coverage")


def over_the_labels(block: Block, layout: Layout) -> list[str]:
    """Words in the header that stand above the first heading. They are lines of the title."""
    first = block.body.columns[1]
    texts = [row[first] for row in block.headers if first in row and first not in layout.values]
    return [
        text for text in dict.fromkeys(texts) if text != heading(block, first) and not headed(text, "time_headings")
    ]


def in_the_header(block: Block, layout: Layout) -> Iterator[str]:
    """What it says over columns that hold no figures, beyond naming them."""
    for row in block.headers:
        for text in (text for column, text in row.items() if column not in layout.values):
            yield from [text] if stated(text).text and text == bare(text) else asides(text)


def take_from_the_body(block: Block, layout: Layout) -> list[str]:
    """The rows that speak of the figures, which are taken out, and the phrases that stand where figures should."""
    cells, keys = pl.col(layout.values), [*layout.labels, *layout.time]
    counted = pl.any_horizontal(cells.str.contains(f"{FIGURE}|{LOOSE}|{MISSING}")).fill_null(False)
    phrased = pl.any_horizontal(cells.str.contains(_PHRASE) & ~cells.str.contains(r"\d")).fill_null(False)
    first = block.body[min(keys, key=int)]
    labels = first.drop_nulls().unique().to_list() if first.n_unique() <= _MOST_ROWS else []
    apart = [x for x in labels if any(headed(x, f"{kind}_headings") for kind in _ABOUT_FIGURES)]
    # "Unit 1" and "Unit 2" are rows like any other.
    is_apart = pl.col(first.name).is_in(apart if len(apart) == 1 else []).fill_null(False)
    undated = row_periods(block, layout)["period"].is_null()
    marked = block.body.with_columns(apart=is_apart, counted=counted, phrased=phrased, undated=undated)
    notes, taken = [], []
    for row in (
        marked.filter(pl.col("apart") | ~pl.col("counted") | pl.col("phrased") | pl.col("undated"))
        .head(_MOST_ROWS)
        .to_dicts()
    ):
        own = {name: text for name, text in row.items() if text and name in (*keys, *layout.values)}
        line = as_line({name: own[name] for name in sorted(own, key=int)})
        if row["apart"] or (not row["counted"] and (cautions(line) or stated(line).text)):
            notes.append(say("tables", "en", "among_the_rows", line=line))
            taken.append(row["row"])
        elif row["phrased"] or (row["undated"] and _is_unknown(own.get(layout.time[0], ""))):
            notes.append(line)
    block.body = block.body.filter(~pl.col("row").is_in(taken))
    return notes


def _is_unknown(period: str) -> bool:
    """Whether words in the place of a period are neither a total nor a change."""
    return bool(re.search(r"[^\W\d]{3}", period)) and not (is_total(period) or has_cue(period, "changes"))


def take_second_keys(block: Block, layout: Layout) -> Iterator[str]:
    """Two columns of the same names or years, in another order, leave it open which one a figure belongs to."""
    flags = {column for own in layout.flags.values() for column in own}
    keys = [x for x in block.body.columns if x.isdecimal() and x not in {*layout.values, *flags}][: _MOST_ROWS // 10]
    body, values = block.body.head(_MOST_ROWS), [int(column) for column in layout.values]
    for left, right in combinations(keys, 2):
        own, its = (set(body[column].drop_nulls()) for column in (left, right))
        between = [at for at in values if int(left) < at < int(right)]
        alike = 0 < len(between) < len(values) and len(its) > 1 and 2 * len(own & its) > len(its)
        heads = heading(block, left), heading(block, right)
        if (alike or heads[0] == heads[1] != "") and (body[left] != body[right]).any():
            layout.labels = [column for column in layout.labels if column != right]
            yield say("tables", "en", "two_keys", first=heads[0], second=heads[1])


def standing_out(cells: pl.DataFrame, looks: Mapping[tuple[int, int], str], names: Iterable[str]) -> pl.DataFrame:
    """Flag the figures whose colour or type is not that of the rest. Banded rows and totals may look as they like."""
    summed = (pl.col(x).is_in([y for y in cells[x].unique() if y and is_total(y)]) for x in names)
    places = cells.filter(pl.col("value").is_not_null() & ~pl.any_horizontal(False, *summed)).select("row", "column")
    seen = {place: looks.get(place, "") for place in places.rows()}
    rows, counts = sorted({row for row, _ in seen}), Counter(seen.values())
    rows_of = {look: {row for (row, _), own in seen.items() if own == look} for look, _ in counts.most_common(3)}
    bands = {look for look, own in rows_of.items() if len(rows) > 3 and own in (set(rows[::2]), set(rows[1::2]))}
    usual = bands | ({""} if bands or "" in counts else set(list(rows_of)[:1]))
    odd = [f"{row} {column}" for (row, column), look in seen.items() if look not in usual]
    mark = pl.when(pl.format("{} {}", "row", "column").is_in(odd)).then(pl.lit(STANDS_OUT))
    return cells.with_columns(flag=pl.concat_str("flag", mark, separator="; ", ignore_nulls=True).replace("", None))


def with_notes(tables: Sequence[Table], lines: Sequence[str]) -> list[Table]:
    """Lines that may be about any of the tables go to each. A legend goes to those with its mark, if any has it."""
    carried = [key_of(table).marks for table in tables] if lines else []
    marks, found = set[str]().union(*carried), list(tables)
    for at, own in enumerate(carried):
        table = tables[at]
        said = [table.title, *table.notes, *(label for each in table.dimensions for label in each.labels[:1])]
        has_unit = any(stated(text).text for text in said)
        new = [
            x
            for x in lines
            if x not in table.notes + table.elsewhere and x not in table.title and opening_mark(x) not in marks - own
        ]
        # Which table a scale is for is not known.
        doubted = [
            say("tables", "en", "elsewhere", line=x) if stated(x).text else x
            for x in new
            if not (has_unit and stated(x).text) or cautions(x)
        ]
        found[at] = table.model_copy(update={"elsewhere": (*table.elsewhere, *doubted)})
    return found
