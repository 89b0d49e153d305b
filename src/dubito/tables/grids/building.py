"""From a sheet, or from figures in long form, to `Table` records."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from io import BytesIO
from itertools import pairwise, permutations
from typing import Any

import polars as pl

from dubito.records.tables import Table
from dubito.tables.arithmetic.series import is_a_name
from dubito.tables.arithmetic.units import headed, stated
from dubito.tables.grids import leftovers
from dubito.tables.grids.blocks import Block, as_line, blocks
from dubito.tables.grids.cells import NUMBER, Indents, sheet
from dubito.tables.grids.codes import CodeLists, worded
from dubito.tables.grids.layout import is_prose, lay_out, long_form, spell_days
from dubito.tables.reading.notes import cautions
from dubito.text.language import detect

_LONGEST_TITLE, _MOST_FORMS = 300, 500
_CODE = re.compile(r"[A-Z0-9_.()-]+")
_NOTE = re.compile(r"(?i)not(?:es?|a)\b")
_ROW_GROUP = 100_000


def from_rows(
    rows: Iterable[Sequence[str]],
    name: str,
    *,
    caption: str = "",
    around: Sequence[str] = (),
    after: Sequence[str] = (),
    mark: str | None = None,
    lists: Callable[[], CodeLists] = dict,
    looks: Mapping[tuple[int, int], str] | None = None,
    **about: Any,
) -> list[Table]:
    """The tables of figures in a grid. `caption`, `around` and `after` are the words that its document has for it.

    `looks` tell cells apart by their colour and type. Their rows and columns count from 1.
    """
    frame, indents = sheet(rows, name)
    found, every = [], list(blocks(frame))
    for block in every:
        across = _unpack_eurostat(block)
        spell_days(block)
        layout = lay_out(block)
        if not (layout.values and (layout.labels or layout.time)) or is_prose(block, layout):
            continue
        title, notes, others = _words(block, leftovers.over_the_labels(block, layout), caption, around, after)
        notes += [*leftovers.in_the_header(block, layout), *leftovers.take_second_keys(block, layout)]
        notes += leftovers.take_from_the_body(block, layout)
        said = " ".join([title, *notes, *others, *(text for row in block.headers for text in row.values())])[:1000]
        cells, names = long_form(block, layout, mark or ("," if detect(said) == "it" else "."))
        names |= {"level0": across} if across else _places_across(cells, names, title)
        if cells["value"].is_not_null().any():
            cells = leftovers.standing_out(cells, looks, names) if looks else cells
            words = {"source": name, "title": title, "notes": notes, "around": others}
            found.append(assemble(cells, names, lists, indents, **words, **about))
    return leftovers.with_notes(found, _of_the_sheet(every)) if len(every) > 1 else found


def _of_the_sheet(every: Sequence[Block]) -> list[str]:
    """Its sentences and its foot may be about any of its tables, and so may a warning or a scale at its top."""
    top = every[0].above if len(every[0].above) > 1 else []
    said = (line for block in every for line in [*block.above, *block.below] if re.search(r"^[*†‡]|^\w+:|\.$", line))
    return list(dict.fromkeys([*(x for x in top if cautions(x) or stated(x).scale != 1), *said, *every[-1].below]))


def _words(
    block: Block, inner: Sequence[str], caption: str, around: Sequence[str], after: Sequence[str]
) -> tuple[str, list[str], list[str]]:
    """A table's title, its notes, and the other words near it. Every line of its own grid is one of the first two."""
    above = [*block.above, *inner]
    titles = [x for x in above if not (headed(x, "source_lines") or _NOTE.match(x)) and len(x) <= _LONGEST_TITLE]
    # A title does not run on into a sentence, or into a name with its value in the next cell.
    paired = {as_line(row) for row in block.top if len(row) > 1}
    titles[1:] = [line for line in titles[1:] if not (line.endswith(".") or line in paired)]
    title = " ".join(titles[:3]) or caption
    # A caption may run on into sentences.
    title, *rest = re.split(r"(?<=[a-z)%]{2}\.)\s+(?=[A-Z][^.]* [^.]*\.(?:\s|$))", title, maxsplit=1)
    near = [line for line in dict.fromkeys([caption, *around, *after]) if line and line not in " ".join([title, *rest])]
    noted = [line for line in near if line in after or line.endswith(".")]
    notes = [*rest, *(line for line in above if line not in titles[:3]), *block.below, *noted]
    return title, list(dict.fromkeys(notes)), [line[:_LONGEST_TITLE] for line in near if line not in noted]


def _places_across(cells: pl.DataFrame, names: dict[str, str], title: str) -> dict[str, str]:
    """Headings that are names, or are all that a title's "by town" can mean, say where and not what."""
    labels = {column: cells[column].unique().cast(pl.String).to_list() for column in names}
    varied = [column for column in names if len(labels[column]) > 1]
    by = re.search(r"\b(?:by|per) (\w+)", title, re.IGNORECASE)
    found = {}
    for column in (each for each in varied if each.startswith("level")):
        plain = not any(stated(label).text for label in labels[column])
        if plain and by and headed(by[1], "place_headings") and varied == [column]:
            found[column] = by[1]
        elif plain and title and 2 * sum(map(is_a_name, labels[column][:200])) > len(labels[column][:200]):
            found[column] = "-"
    return found


def _unpack_eurostat(block: Block) -> str:
    """Its first column joins the dimensions, under "unit,geo\\time". Returns the name of the one that runs across."""
    joined, _, across = block.headers[-1].get("1", "").partition("\\")
    if across and "," in joined and " " not in joined:
        names = joined.split(",")
        # Named by numbers below 1, so that they stay to the left of the figures.
        columns = [str(at - len(names)) for at in range(len(names))]
        parts = pl.col("1").str.split_exact(",", len(names) - 1).struct.rename_fields(columns).struct.unnest()
        block.body = block.body.select(parts, pl.exclude("1"))
        block.headers[-1] |= dict(zip(columns, names, strict=True))
    return across


def assemble(
    cells: pl.DataFrame,
    names: dict[str, str],
    lists: Callable[[], CodeLists] = dict,
    indents: Indents | None = None,
    **about: Any,
) -> Table:
    """`cells` has period, value, flag, row, column and perhaps text, and the columns of labels that `names` names."""
    cells = cells if "text" in cells.columns else cells.with_columns(text=pl.lit(None, pl.String))
    labels = {column: cells[column].unique(maintain_order=True).cast(pl.String).to_list() for column in names}
    labels = {
        column: found for column, found in labels.items() if any(found) and not headed(names[column], "idle_headings")
    }
    labels = {x: found for x, found in labels.items() if len(found) > 1 or not headed(names[x], "source_headings")}
    varied = [column for column in labels if len(labels[column]) > 1]
    distinct = cells.select(varied).unique(maintain_order=True) if varied else cells
    settles = {(a, b) for a, b in permutations(varied, 2) if distinct.select(a, b).n_unique() == len(labels[a])}
    coded = {column for column, found in labels.items() if all(map(_CODE.fullmatch, filter(None, found[:1000])))}
    known = lists() if coded else {}
    # In SDMX with labels, a heading in capitals comes just before the same in words.
    ahead = {a for a, b in pairwise(labels) if names[a].isupper() and names[b][1:].islower()}
    headed_so = {x for x in coded if x in ahead or headed(names[x], "code_headings")}
    # Each row may have a unit of its own, which is no code for that row's name.
    units = {x for x in labels if headed(names[x], "unit_headings")}
    twins: dict[str, str] = {}
    for kind in (units, labels.keys() - units):
        twins |= _twins({x: own for x, own in labels.items() if x in kind}, coded, settles, headed_so, ahead)
    kept = [column for column in labels if column not in twins.values()]
    dimensions = []
    for at, column in enumerate(kept):
        codes = labels.get(twins.get(column, ""), [])
        if codes and len(codes) < len(labels[column]):  # Several regions have no code.
            codes = distinct.unique(column, keep="first", maintain_order=True)[twins[column]].cast(pl.String).to_list()
        dimension = worded(names[column], labels[column], codes, known)
        leaders = [other for place, other in enumerate(kept) if place < at or (column, other) not in settles]
        follows = any((other, column) in settles for other in leaders)
        dimensions.append(
            dimension.model_copy(update={"follows": follows, "indents": _set_in(column, labels[column], indents or {})})
        )
    places = (
        pl.col(column).cast(pl.String).cast(pl.Enum(labels[column])).to_physical().cast(pl.UInt32).alias(f"d{at}")
        for at, column in enumerate(kept)
    )
    file = BytesIO()
    figures = cells.lazy().select(*places, _coarsest(cells["period"]), "value", "text", "flag", "row", "column")
    figures.with_columns(pl.col("flag").cast(pl.String)).sink_parquet(file, row_group_size=_ROW_GROUP)
    table = Table(
        paragraph=0, text="", dimensions=tuple(dimensions), forms=_forms(cells), cells=file.getvalue(), **about
    )
    return table.titled(None)


def _set_in(column: str, labels: list[str], indents: Indents) -> tuple[int, ...]:
    """Labels that are all set in alike, or padded to one length, show no ranks."""
    own = [indents.get((column, label), 0) for label in labels] if indents else []
    padded = len({spaces + len(label) for spaces, label in zip(own, labels, strict=False)}) == 1
    return tuple(spaces - min(own) for spaces in own) if len(set(own)) > 1 and not padded else ()


def _forms(cells: pl.DataFrame) -> tuple[str, ...]:
    texts, flags = (cells[name].drop_nulls().unique().cast(pl.String) for name in ("text", "flag"))
    bare = ["0"] if (cells["value"].is_not_null() & cells["text"].is_null()).any() else []
    forms = texts.str.replace(rf"[-−]?{NUMBER}", "0").unique().sort().head(_MOST_FORMS)
    return (*bare, *forms, *(f"0 {flag}" for flag in flags.sort().head(_MOST_FORMS)))


def _twins(
    labels: dict[str, list[str]], coded: set[str], settles: set[tuple[str, str]], headed_so: set[str], ahead: set[str]
) -> dict[str, str]:
    """For a column of words, the column of codes that says the same. With one label each, only a heading shows it."""
    twins: dict[str, str] = {}
    order = list(labels)
    for code in (column for column in order if column in coded):
        for column in sorted(
            order, key=lambda each: abs(order.index(each) - order.index(code) + (-0.1 if code in ahead else 0.1))
        ):
            lone = len(labels[column]) == len(labels[code]) == 1 and code in headed_so
            both_ways = (code, column) in settles or (code in headed_so and "" in labels[code])
            if column not in coded and column not in twins and (lone or (both_ways and (column, code) in settles)):
                twins[column] = code
                break
    return twins


def _coarsest(periods: pl.Series) -> pl.Expr:
    """A spreadsheet writes a month as its first day, and a quarter or a year as one day of it."""
    period, days = pl.col("period").cast(pl.String), periods.unique().cast(pl.String).to_list()
    # Among months, 2011-12 is December.
    if sum(bool(re.fullmatch(r"\d{4}-\d\d", day)) for day in days) > sum("/" in day for day in days):
        period, days = period.str.replace("/", "-"), [day.replace("/", "-") for day in days]
    dated = len(days) > 1 and all(len(day) == len("2019-07-15") for day in days)
    if len({day[4:] for day in days}) == 1 and (dated or (len(days) > 2 and days[0][4:] in ("-01", "-12"))):
        return period.str.slice(0, 4)
    monthly = dated and len({day[:7] for day in days}) == len(days) and len({min(day[8:], "26") for day in days}) == 1
    months = {int(day[5:7]) for day in days} if monthly or all(re.fullmatch(r"\d{4}-\d\d", x) for x in days) else set()
    # March and September alone are two dates, and no two quarters.
    if len(days) > 2 and {month % 3 for month in months} in ({0}, {1}) and len({month % 2 for month in months}) > 1:
        quarter = (period.str.slice(5, 2).cast(pl.Int32) + 2) // 3
        return pl.format("{}-Q{}", period.str.slice(0, 4), quarter).alias("period")
    return period.str.slice(0, 7) if monthly else period
