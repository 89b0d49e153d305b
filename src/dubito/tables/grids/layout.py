"""What each column of a block is: labels, periods, figures or flags. Wide and long tables come out alike."""

import re
from dataclasses import dataclass, field

import polars as pl

from dubito.tables.arithmetic.calendar import split_period
from dubito.tables.arithmetic.units import has_cue
from dubito.tables.grids.blocks import Block
from dubito.tables.grids.cells import FIGURE, FLAG, MISSING, decimal_mark, figures
from dubito.text.words import words

_SAMPLE = 2_000
_MOSTLY = 0.7
_SDMX_NAME = re.compile(r"[A-Z]+(_[A-Z0-9]+)+|[A-Z]{3,}\d{1,3}")
_DAY = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})$"
_SENTENCE = r"(\S+\s+){8}\S*[.!?”\"]$"
_RUN_TOGETHER = re.compile(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])")


@dataclass
class Layout:
    """Column names of the block's body, by what they hold. `flags` maps a column of figures to that of its flags."""

    labels: list[str] = field(default_factory=list)
    time: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    flags: dict[str, str] = field(default_factory=dict)


def headed(heading: str, key: str) -> bool:
    """Whether a heading has a phrase of the lexicon's list, in which ^ and $ stand for its ends."""
    return has_cue(f"^ {' '.join(words(heading))} $", key)


def heading(block: Block, column: str) -> str:
    """The lowest words over a column."""
    return next((row[column] for row in reversed(block.headers) if column in row), "")


def _sample(block: Block, column: str) -> pl.Series:
    texts = block.body[column].drop_nulls()
    texts = texts.gather_every(len(texts) // _SAMPLE + 1)
    return texts.filter(~texts.str.contains(MISSING))


def _period(text: str) -> str:
    period, rest = split_period(text)
    return period if not rest or re.fullmatch(FLAG, rest) else ""


def _share(texts: pl.Series, pattern: str) -> float:
    return float(texts.str.contains(pattern).sum()) / len(texts)


def lay_out(block: Block) -> Layout:
    """With a column called "value", as in SDMX, every other number is a code."""
    layout, columns = Layout(), [name for name in block.body.columns if name not in ("row", "section")]
    named = [column for column in columns if headed(heading(block, column), "value_headings")]
    named = [column for column in named if not _sample(block, column).is_empty()]
    coded = len(named) == len(block.headers) == 1 and any(map(_SDMX_NAME.fullmatch, block.headers[0].values()))
    for column in columns:
        head, texts = heading(block, column), _sample(block, column)
        if texts.is_empty() or headed(head, "idle_headings"):
            continue
        timed, dated = headed(head, "time_headings"), sum(bool(_period(text)) for text in texts) / len(texts)
        leads = not (layout.values or layout.time or split_period(head)[0]) and column != columns[-1]
        if dated > _MOSTLY and not layout.time and (timed or (leads and (not layout.labels or dated == 1))):
            layout.time.append(column)
        elif timed:
            layout.time += [column] * (dated <= _MOSTLY)
        elif layout.values and (headed(head, "flag_headings") or (not head and _share(texts, f"^{FLAG}$") == 1)):
            layout.flags.setdefault(layout.values[-1], column)
        elif column in named or (not coded and _holds_figures(head, texts, first=column == columns[0])):
            layout.values.append(column)
        elif not (coded and layout.values) or headed(head, "unit_headings"):
            layout.labels.append(column)
    if len(layout.time) == 1 and block.body[layout.time[0]].n_unique() == len(block.body):
        # Rows that are one a period need no numbers of their own.
        layout.labels = [column for column in layout.labels if _share(_sample(block, column), r"^\d+$") < 1]
    return layout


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
    is_code = headed(head, "code_headings") or _share(texts, r"^0\d+$") > 0
    numbers_rows = first and not split_period(head)[0] and _share(texts, r"^\d+$") == 1
    return _share(texts, FIGURE) > 0.5 and not is_code and not numbers_rows


def _periods(block: Block, layout: Layout) -> pl.Expr:
    """A year and its month or quarter may have a column each, and a year may stand only beside its first month."""
    if not layout.time:
        return pl.lit("")
    parts = [pl.col(column).forward_fill() for column in layout.time[:2]]
    if len(parts) == 2:
        letter = "q" if headed(heading(block, layout.time[1]), "quarter_headings") else "m"
        parts[1] = parts[1].str.replace(r"^(\d\d?)$", f"{letter}$1").str.replace(r"^(?i)([a-z]{3,}.*|q\d|t\d)$", " $1")
    joined = pl.concat_str(parts)
    spelt = {text: _period(text) or None for text in block.body.select(joined.unique()).to_series().drop_nulls()}
    return joined.replace_strict(spelt, default=None, return_dtype=pl.String)


def _headings(block: Block, layout: Layout) -> dict[str, list[str]]:
    """For each column of figures: its period, then its words at each level. A merged heading runs on to the right."""
    found: dict[str, list[str]] = {column: [""] for column in layout.values}
    for level, row in enumerate(block.headers):
        running = ""
        for column in layout.values:
            above = any(column in higher for higher in block.headers[:level])
            running = row.get(column, "" if above or row is block.headers[-1] else running)
            period, rest = ("", running) if layout.time else split_period(running)
            found[column][0] = period or found[column][0]
            only_value = headed(rest, "value_headings") and (period or len(layout.values) == 1)
            idle = only_value or headed(rest, "time_headings") or (period and re.fullmatch(FLAG, rest))
            found[column].append("" if idle else rest if " " in rest else _RUN_TOGETHER.sub(" ", rest))
    for column, said in found.items():
        signs = _sample(block, column).str.extract("([%$€£])").drop_nulls()
        if len(signs) and signs[0] not in " ".join(said):
            said[-1] = f"{said[-1]} ({signs[0]})".strip()
    return found


def _parts_of_the_year(headings: dict[str, list[str]]) -> dict[str, str]:
    """Where years run down and months or quarters across: what each such column adds to its year."""
    spelt = {column: _period(f"2000 {said[-1]}")[len("2000") :] for column, said in headings.items()}
    found = {column: part for column, part in spelt.items() if part.startswith("-")}
    return found if len(found) > 1 else {}


def long_form(block: Block, layout: Layout, mark: str) -> tuple[pl.DataFrame, dict[str, str]]:
    """One row a figure, and the name of each of its columns of labels. `mark` is the decimal one, if none shows."""
    headings, samples = _headings(block, layout), {column: _sample(block, column) for column in layout.values}
    mark = decimal_mark(pl.concat(samples.values())) or mark
    # A label that is merged downwards stands only in its first row.
    outer = [
        column
        for column in layout.labels
        if any(int(column) < int(c) < int(layout.values[0]) for c in [*layout.labels, *layout.time])
    ]
    labels = [(pl.col(c).forward_fill() if c in outer else pl.col(c)) for c in [*layout.labels, "section"]]
    body = block.body.with_columns(
        *(label.str.replace_all(r"\s+", " ").fill_null("").cast(pl.Categorical) for label in labels),
        period=_periods(block, layout),
    ).drop_nulls("period")
    levels = [f"level{level}" for level in range(len(block.headers))]
    parts = []
    within = _parts_of_the_year(headings) if layout.time else {}
    for column, (period, *said) in headings.items():
        said[-1] = "" if column in within else said[-1]
        part = body.lazy().select(
            *layout.labels,
            "section",
            *(pl.lit(text, pl.Categorical).alias(level) for level, text in zip(levels, said, strict=True)),
            "row",
            figures(pl.col(column), decimal_mark(samples[column]) or mark).struct.unnest(),
            beside=pl.col(layout.flags[column]) if column in layout.flags else pl.lit(None, pl.String),
            period=(pl.lit(period) if period else pl.col("period") + within.get(column, "")).cast(pl.Categorical),
            column=pl.lit(int(column), pl.UInt16),
        )
        flag = pl.coalesce("beside", "flag").cast(pl.Categorical)
        parts.append(part.filter(pl.col("value").is_finite()).with_columns(flag=flag).drop("beside").collect())
    names = {column: heading(block, column) or "-" for column in layout.labels}
    return pl.concat(parts), names | {"section": ""} | dict.fromkeys(levels, "")
