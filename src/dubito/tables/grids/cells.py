"""A sheet as a frame of text, and its cells as figures."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from dubito.errors import InputError
from dubito.limits import MAX_COLUMNS, MAX_TABLE_CELLS

Indents = dict[tuple[str, str], int]
"""The spaces that a text is set in by, by its column and itself."""

_BATCH = 20_000
_SIGN, _MONEY = r"[-+−–]?", r"(?:(?:US)?[$€£¥₹] ?)?"
NUMBER = r"(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)(?:[eE][-+]?\d+)?"
FLAG = r"(?:[bcdefimnprsuzBEFPR]{1,3}|\|?@[A-Z]|[(\[](?:note )?\w{1,4}[)\]]|[*†‡#⁰¹²³⁴-⁹]+)"
_SCALE = r"(?i:k|m|mn|bn|tn|mln|mld|thousand|million|billion|mila|milioni|miliardi)"
_AMOUNT = rf"{_SIGN}{_MONEY}{_SIGN}{NUMBER}(?:\s?{_SCALE})?\s?[%$€£¢]?"
# These patterns tell figures from words, to find a table's layout. What a cell means is for `tables.reading`.
# In brackets, "(1)" is likelier to be a footnote, "(000)" a scale and "(2019)" a year.
FIGURE = rf"^(?:{_AMOUNT}|{_MONEY}[(\[]{_MONEY}(?:\d+[.,][\d.,]*\d|[1-9]\d\d?){_SCALE}?%?[)\]]%?)(?:\s?{FLAG}){{0,2}}$"
LOOSE = rf"^(?:[<>≤≥~]=?\s?{_AMOUNT}|{_AMOUNT}(?:\+|\s?[-–]\s?{_AMOUNT})|[(\[]{_AMOUNT}[)\]])$"
MISSING = (
    r"^(?i::\s?[@|a-z]{0,4}|[-–—.…x*]+|n[./]?[ad]\.?|nan|null|\[[a-z]{1,3}\]|#[a-z/0]+[!?]?"
    r"|suppressed|withheld|confidential|not available|no data)$"
)
YEAR = rf"^(?:1[89]\d\d|20\d\d|2100)\s?{FLAG}?$"
_BARE = rf"^{_SIGN}{NUMBER}$"
_REPEATED = "^(?:9{2,}(?:\\.9+)?|" + "|".join(f"{digit}{{3,}}" for digit in range(1, 9)) + ")$"
# Spellings that only one decimal mark explains.
_ONLY = r"^(?:\d*{0}(?:\d{{1,2}}|\d{{4,}})|(?:0|\d{{4,}}){0}\d+|.*{1}\d{{3}}(?:{0}\d+|{1}\d{{3}}))$"
_COMMA, _POINT = _ONLY.format(",", r"\."), _ONLY.format(r"\.", ",")


def as_cell(value: Any) -> str:
    """A workbook's own number gets an exponent, which marks its point as a decimal one."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else re.sub(r"^[^e]*$", r"\g<0>e0", f"{value:.15g}")
    return value.date().isoformat() if isinstance(value, dt.datetime) else str(value)


def sheet(rows: Iterable[Sequence[str]], name: str) -> tuple[pl.DataFrame, Indents]:
    """Columns "1", "2"… of trimmed text, null where blank, and `row`, counted from 1."""
    indents: Indents = {}
    frames, rows, height, width = [pl.DataFrame()], iter(rows), 0, 0
    while batch := list(islice(rows, _BATCH if height else 100)):
        height, width = height + len(batch), max(width, *map(len, batch))
        if width > MAX_COLUMNS or height * width > MAX_TABLE_CELLS:
            raise InputError(
                f"{name} is over the limit of {MAX_TABLE_CELLS:,} cells or {MAX_COLUMNS:,} columns. Split it."
            )
        columns = {str(at): cells for at, cells in enumerate(zip_longest(*batch), 1)} or {"1": (None,) * len(batch)}
        frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
        for column, text in frame.unpivot().filter(pl.col("value").str.contains(r"^\s+\p{L}")).unique().rows():
            indents[column, " ".join(text.split())] = len(text.expandtabs(4)) - len(text.expandtabs(4).lstrip())
        frames.append(frame.select(pl.all().str.strip_chars().str.replace(r"^(\d{4})\.0$", "$1").replace("", None)))
    whole = pl.concat(frames, how="diagonal")
    used = whole.select(column.name for column in whole if column.null_count() < len(column))
    return used.with_row_index("row", 1), indents


def decimal_mark(texts: pl.Series) -> str | None:
    """The mark that these figures show to be the decimal one. "1.234" alone shows none."""
    digits = texts.str.extract(NUMBER, 0)
    commas, points = (digits.str.contains(pattern).sum() for pattern in (_COMMA, _POINT))
    return None if commas == points else "," if commas > points else "."


def is_ambiguous(texts: pl.Series, mark: str) -> bool:
    """Whether figures such as 1.234 stand beside others such as 987, with none to show what the mark is."""
    found = (texts.str.contains(each).any() for each in (rf"^[1-9]\d{{0,2}}[{mark}]\d{{3}}$", r"^[1-9]\d\d$"))
    return all(found) and not decimal_mark(texts) and not texts.str.contains(r"^\d{4}").any()


def figures(text: pl.Expr, mark: str, *, ambiguous: bool) -> pl.Expr:
    """A struct of `value`, which is the cell's first number, and `text`, which is null for a bare number."""
    digits = text.str.extract(NUMBER, 0).str.replace_all(r"[ \u00a0\u202f'’]", "")
    grouping = r"\." if mark == "," else ","
    grouped = digits.str.replace_all(rf"{grouping}(\d{{3}})\b", "$1").str.replace(",", ".", literal=True)
    size = (
        pl.when(digits.str.contains("[eE]"))
        .then(digits.str.replace(",", ".", literal=True))
        .when(digits.str.contains(r"^\d\d?(,\d\d)+,\d{3}(\.\d+)?$"))  # Indian grouping
        .then(digits.str.replace_all(",", "", literal=True))
        .otherwise(grouped)
    )
    value = size.cast(pl.Float64, strict=False) * pl.when(text.str.contains(r"^\D*[-−–]\D{0,4}\d")).then(-1).otherwise(
        1
    )
    value = pl.when(~text.str.contains(rf"\d[{mark}]\d")).then(value) if ambiguous else value
    return pl.struct(
        value=value, text=pl.when(~text.str.contains(_BARE) | ~value.is_finite().fill_null(False)).then(text)
    )


def without_sentinels(cells: pl.DataFrame) -> pl.DataFrame:
    """A number such as -999, -1 or 9999999 that is out of line with the rest of its column stands for a missing one."""
    value = pl.col("value")
    spelt = value.cast(pl.String).str.strip_suffix(".0")
    suspect = spelt.str.strip_prefix("-").str.contains(_REPEATED) | spelt.str.contains(r"^-\d$")
    codes = cells["value"].unique().to_frame().filter(suspect)["value"]
    rest = cells.filter(~value.is_in(codes.implode()) & pl.col("text").is_null())["value"].drop_nulls().to_numpy()
    if codes.is_empty() or not len(rest):
        return cells
    low, high = float(rest.min()), float(rest.max())
    # A small negative number is a code only beside figures that are all far above it.
    below = [x for x in codes if x < 0 <= low and (x <= -99 or (low > -10 * x and (len(rest) > 1 or x in (-1, -9))))]
    odd = [*below, *(x for x in codes if abs(x) > max(3 * high, -3 * low, 99))]
    is_code = value.is_in(odd) & pl.col("text").is_null()
    return cells.with_columns(value=pl.when(~is_code).then(value), text=pl.when(is_code).then(spelt).otherwise("text"))
