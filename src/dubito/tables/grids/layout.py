"""What each column of a block is: labels, periods, figures or flags. Wide and long tables come out alike."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from dubito.tables.arithmetic.calendar import split_period
from dubito.tables.arithmetic.units import headed, with_unit_aside
from dubito.tables.grids.blocks import Block
from dubito.tables.grids.cells import (
    FIGURE,
    FLAG,
    LOOSE,
    MISSING,
    decimal_mark,
    figures,
    is_ambiguous,
    without_sentinels,
)
from dubito.tables.reading.notes import cautions

_SAMPLE, _FEW = 2_000, 50
_MOSTLY, _UNFILLED = 0.7, 0.05
# A column whose labels each come back so many times, on average, marks no change in a series.
_FLICKERS = 5
_SDMX_NAME = re.compile(r"[A-Z]+(_[A-Z0-9]+)+|[A-Z]{3,}\d{1,3}")
_DAY = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})$"
_SENTENCE = r"(\S+\s+){8}\S*[.!?”\"]$"
_RUN_TOGETHER = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])")


@dataclass
class Layout:
    """Column names of the block's body, by what they hold. `flags` maps a column of figures to those of its flags."""

    labels: list[str] = field(default_factory=list)
    time: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    flags: dict[str, list[str]] = field(default_factory=dict)


def heading(block: Block, column: str) -> str:
    """The lowest words over a column."""
    return next((row[column] for row in reversed(block.headers) if column in row), "")


def _sample(block: Block, column: str) -> pl.Series:
    texts = block.body[column].drop_nulls()
    texts = texts.gather_every(len(texts) // _SAMPLE + 1)
    return texts.filter(~texts.str.contains(MISSING))


def _period(text: str) -> str:
    period, rest = _dated(text)
    return period if not rest or re.fullmatch(rf"{FLAG}|\(.*\)", rest) else ""


def _dated(text: str) -> tuple[str, str]:
    """A period and the mark or remark after it, as in "2024*" and "2024 (to April)"."""
    if marked := re.fullmatch(r"(.*?\w)\s*([(\[].*[)\]]|[*†‡#⁰¹²³⁴-⁹]+)", text):
        period, rest = split_period(marked[1])
        if period and not rest and not re.fullmatch(r"\[YR\d{4}\]", marked[2]):
            return period, marked[2]
    spaced = split_period(text.replace("_", " "))  # "pop_2020", and not the code "EU27_2020"
    return spaced if spaced[0] and text.islower() else split_period(text)


def _share(texts: pl.Series, pattern: str) -> float:
    return float(texts.str.contains(pattern).sum()) / len(texts)


def _gives_unit(head: str) -> bool:
    return headed(head, "unit_headings") or headed(head, "scale_headings")


def _has_dates(block: Block, columns: list[str]) -> bool:
    """Whether any heading, or any column that is headed like a time, has a period."""
    timed = (column for column in columns if headed(heading(block, column), "time_headings"))
    cells = (_sample(block, column).head(_FEW).to_list() for column in timed)
    return any(_dated(heading(block, x))[0] for x in columns) or any(own and all(map(_period, own)) for own in cells)


def lay_out(block: Block) -> Layout:
    """With a column called "value", as in SDMX, every other number is a code."""
    layout, columns = Layout(), [name for name in block.body.columns if name not in ("row", "section")]
    named = [column for column in columns if headed(heading(block, column), "value_headings")]
    named = [column for column in named if not _sample(block, column).is_empty()]
    coded = len(named) == len(block.headers) == 1 and any(map(_SDMX_NAME.fullmatch, block.headers[0].values()))
    remarks, has_dates = list[str](), False
    years_across = any(_dated(heading(block, column))[0] for column in columns)
    for column in columns:
        head, texts = heading(block, column), _sample(block, column)
        if texts.is_empty() or headed(head, "idle_headings"):
            continue
        timed, dated = headed(head, "time_headings"), sum(bool(_period(text)) for text in texts) / len(texts)
        # A race's time and an element's period are figures, and no part of a date.
        if timed and not dated and (layout.labels or has_dates) and _share(texts, FIGURE) > _MOSTLY:
            timed = _share(texts, r"^\d+$") > _MOSTLY and _has_dates(block, columns)
        leads = not (layout.values or layout.time or split_period(head)[0]) and column != columns[-1]
        dates_its_row = years_across and dated == 1 and not _dated(head)[0]
        if dated > _MOSTLY and not has_dates and (timed or (leads and (not layout.labels or dated == 1))):
            layout.time, has_dates = [column, *layout.time], True  # A column of months may come before the years.
        elif timed:
            counts_rows = has_dates and _share(texts, r"^(1[3-9]|[2-9]\d|\d{3,})$") > 0  # It is no month or quarter.
            layout.time += [] if dated > _MOSTLY or counts_rows else [column]
        elif headed(head, "note_headings") or headed(head, "coverage_headings") or dates_its_row:
            remarks.append(column)
        elif layout.values and (headed(head, "flag_headings") or (not head and _share(texts, f"^{FLAG}$") == 1)):
            layout.flags.setdefault(layout.values[-1], []).append(column)
        elif column in named or (not coded and _holds_figures(head, texts, first=column == columns[0])):
            layout.values.append(column)
        elif not (coded and layout.values) or _gives_unit(head):
            layout.labels.append(column)
        elif any(map(cautions, texts.unique(maintain_order=True).head(_FEW))):
            remarks.append(column)
    if len(layout.time) == 1 and block.body[layout.time[0]].n_unique() == len(block.body):
        layout.labels = [x for x in layout.labels if not _only_describes(block, layout, x)]
    remarks += [column for column in layout.labels if _is_aside(block, layout, column)]
    layout.labels = [column for column in layout.labels if column not in remarks]
    layout.flags = {column: [*layout.flags.get(column, []), *remarks] for column in layout.values}
    return layout


def _is_aside(block: Block, layout: Layout, column: str) -> bool:
    """Words past the figures are remarks on their row, whatever their heading, unless nearly every row has some."""
    keys, head = [*layout.labels, *layout.time], heading(block, column)
    past = layout.values and int(column) > max(int(layout.values[0]), min(map(int, keys)))
    names = _gives_unit(head) or headed(head, "code_headings") or headed(head, "place_headings")
    return bool(past and not names and block.body[column].null_count() > _UNFILLED * len(block.body))


def _only_describes(block: Block, layout: Layout, column: str) -> bool:
    """Rows that are one a period need no numbers, nor a closing word that comes and goes, such as the day's weather.

    A word that changes only now and then may be a new way of counting, and still parts one series from another.
    """
    texts = block.body[column]
    closes = layout.values and int(column) > int(layout.values[-1])
    flickers = closes and len(texts.rle()) > _FLICKERS * texts.n_unique()
    return bool(flickers or _share(_sample(block, column), r"^\d+$") == 1) and not _gives_unit(heading(block, column))


def is_prose(block: Block, layout: Layout) -> bool:
    """Whether its rows are sentences, such as quotes, with a figure beside them."""
    return any(_share(_sample(block, column), _SENTENCE) > _MOSTLY for column in layout.labels)


def spell_days(block: Block) -> None:
    """Rewrite columns of dates such as 31/03/2020, where the dates themselves show which part is the day."""
    for column in block.body.columns:
        if column == "row" or block.body[column].head(1).str.contains(_DAY).sum() == 0:
            continue
        parts = block.body[column].str.extract_groups(_DAY).struct.unnest().cast(pl.Int32).drop_nulls()
        first, second = (set(parts.to_series(at)) for at in (0, 1))
        if max(first) > 12 or first == {1} or max(second) > 12 or second == {1}:
            day, month = (1, 2) if max(first) > 12 or (first == {1} and max(second) <= 12) else (2, 1)
            said = pl.col(column).str.extract_groups(_DAY).struct
            spelt = pl.concat_str(said[2], said[month - 1].str.zfill(2), said[day - 1].str.zfill(2), separator="-")
            block.body = block.body.with_columns(spelt.fill_null(pl.col(column)).alias(column))


def _holds_figures(head: str, texts: pl.Series, *, first: bool) -> bool:
    is_code = (
        any(headed(head, f"{kind}_headings") for kind in ("code", "multiplier", "scale"))
        or _share(texts, r"^0\d+$") > 0
    )
    dated, plain = bool(_dated(head)[0]), _share(texts, FIGURE)
    numbers_rows = first and not dated and _share(texts, r"^\d+$") == 1
    among_others = not first and plain + _share(texts, LOOSE) > (0 if dated else 0.5) and (dated or plain > 0)
    return (plain > 0.5 or among_others) and not is_code and not numbers_rows


def row_periods(block: Block, layout: Layout) -> dict[str, pl.Expr]:
    """Each row's period, and the remark on it.

    A year and its month or quarter may have a column each, and a year may stand only beside its first month.
    """
    if not layout.time:
        return {"period": pl.lit(""), "remark": pl.lit(None, pl.String)}
    parts = [pl.col(column).forward_fill() for column in layout.time[:2]]
    if len(parts) == 2:
        letter = "q" if headed(heading(block, layout.time[1]), "quarter_headings") else "m"
        parts[1] = parts[1].str.replace(r"^(\d\d?)$", f"{letter}$1").str.replace(r"^(?i)([a-z]{3,}.*|q\d|t\d)$", " $1")
    joined = pl.concat_str(parts)
    read = {text: _dated(text) for text in block.body.select(joined.unique()).to_series().drop_nulls()}
    # What is left of 03/04/2020, once a month and a year are taken from it, is no remark.
    read = {text: ("", "") if re.fullmatch(r"[\d/.-]+", own[1]) else own for text, own in read.items()}
    spelt = {
        "period": {text: period or None for text, (period, _) in read.items()},
        "remark": {text: _remark(text, rest) or None for text, (_, rest) in read.items()},
    }
    return {name: joined.replace_strict(own, default=None, return_dtype=pl.String) for name, own in spelt.items()}


def _remark(text: str, rest: str) -> str:
    """Words beside a period are quoted with it: "Jan-Jun 2024" is not June."""
    return rest if not rest or re.fullmatch(rf"{FLAG}|\(.*\)", rest) else text


class _Heading(NamedTuple):
    """What stands over a column of figures. `said` has its words at each level."""

    period: str
    remark: str
    said: list[str]


def _headings(block: Block, layout: Layout) -> dict[str, _Heading]:
    """A merged heading runs on to the right. Words that one period has and the others lack are a remark on it."""
    found = {column: _Heading("", "", []) for column in layout.values}
    for level, row in enumerate(block.headers):
        running, read = "", {}
        for column in layout.values:
            above = any(column in higher for higher in block.headers[:level])
            running = row.get(column, "" if above or row is block.headers[-1] else running)
            read[column] = (running, *(("", running) if layout.time else _dated(running)))
        plain = {period for _, period, rest in read.values() if period and not rest}
        for column, (text, period, rest) in read.items():
            alone = sum(rest == other for *_, other in read.values()) == 1
            remarked = period and (
                re.fullmatch(FLAG, rest) or (plain and period not in plain and (alone or rest[0] == "("))
            )
            only_value = headed(rest, "value_headings") and (period or len(layout.values) == 1)
            # Among other plain headings, "Time" says what its column holds.
            is_plain = not period and len(block.headers) == 1 < len(layout.values)
            idle = only_value or remarked or (headed(rest, "time_headings") and not is_plain)
            own = found[column]
            said = [*own.said, "" if idle else rest if " " in rest else with_unit_aside(_RUN_TOGETHER.sub(" ", rest))]
            found[column] = _Heading(period or own.period, _remark(text, rest) if remarked else own.remark, said)
    return found


def _parts_of_the_year(headings: dict[str, _Heading]) -> dict[str, str]:
    """Where years run down and months or quarters across: what each such column adds to its year."""
    spelt = {column: _period(f"2000 {own.said[-1]}")[len("2000") :] for column, own in headings.items()}
    found = {column: part for column, part in spelt.items() if part.startswith("-")}
    return found if len(found) > 1 else {}


def _with_its_heading(head: str, remark: pl.Expr) -> pl.Expr:
    """A coverage or a bare year means nothing without it."""
    needed = remark.str.contains(r"^\d{4}\b\S*$") | headed(head, "coverage_headings")
    return pl.when(needed).then(f"{head}: " + remark).otherwise(remark)


def long_form(block: Block, layout: Layout, mark: str) -> tuple[pl.DataFrame, dict[str, str]]:
    """One row a cell, and the name of each of its columns of labels. `mark` is the decimal one, if none shows."""
    headings, samples = _headings(block, layout), {column: _sample(block, column) for column in layout.values}
    mark = decimal_mark(pl.concat(samples.values())) or mark
    ambiguous = is_ambiguous(pl.concat(samples.values()), mark)
    # A label that is merged downwards stands only in its first row.
    outer = [
        column
        for column in layout.labels
        if any(int(column) < int(c) < int(layout.values[0]) for c in [*layout.labels, *layout.time])
    ]
    labels = [(pl.col(c).forward_fill() if c in outer else pl.col(c)) for c in [*layout.labels, "section"]]
    body = block.body.with_columns(
        *(label.str.replace_all(r"\s+", " ").fill_null("").cast(pl.Categorical) for label in labels),
        **row_periods(block, layout),
    ).drop_nulls("period")
    levels = [f"level{level}" for level in range(len(block.headers))]
    parts = []
    within = _parts_of_the_year(headings) if layout.time else {}
    for column, (period, remark, said) in headings.items():
        said[-1] = "" if column in within else said[-1]
        flags = [_with_its_heading(heading(block, each), pl.col(each)) for each in layout.flags[column]]
        flags += [pl.col("remark"), pl.lit(remark or None, pl.String)]
        part = body.lazy().select(
            *layout.labels,
            "section",
            *(pl.lit(text, pl.Categorical).alias(level) for level, text in zip(levels, said, strict=True)),
            "row",
            figures(pl.col(column), decimal_mark(samples[column]) or mark, ambiguous=ambiguous).struct.unnest(),
            flag=pl.concat_str(flags, separator="; ", ignore_nulls=True).replace("", None).cast(pl.Categorical),
            period=(pl.lit(period) if period else pl.col("period") + within.get(column, "")).cast(pl.Categorical),
            column=pl.lit(int(column), pl.UInt16),
        )
        # A row with no figure at all is still one of the rows.
        blank = (
            pl.all_horizontal(pl.col(each).is_null() for each in layout.values) if column == layout.values[0] else False
        )
        parts.append(
            without_sentinels(part.filter(body.select(pl.col(column).is_not_null() | blank).to_series()).collect())
        )
    names = {column: heading(block, column) or "-" for column in layout.labels}
    return pl.concat(parts), names | {"section": ""} | dict.fromkeys(levels, "")
