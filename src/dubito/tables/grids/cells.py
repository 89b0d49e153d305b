"""A sheet as a frame of text, and its cells as figures."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from typing import Any

import polars as pl

from dubito.errors import InputError
from dubito.limits import MAX_COLUMNS, MAX_TABLE_CELLS

_BATCH = 20_000
_SIGN, _MONEY = r"[-+−–]?", r"(?:[$€£] ?)?"
_DIGITS = r"(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|[.,]\d+)(?:[eE][-+]?\d+)?"
# Accounts put a negative figure in brackets. "(1)" is likelier to be a footnote, and "(2019)" a year.
_OWED = r"^\(([$€£]?(?:\d+[.,][\d.,]*\d|\d{2,3}))\)$"
FLAG = r"(?:[bcdefnprsuzBEFPR]{1,3}|[(\[]\w{1,4}[)\]]|[*†¹²³]+)"
FIGURE = rf"^({_SIGN}){_MONEY}({_SIGN})({_DIGITS})\s?[%$€£]?\s?({FLAG})?$"
MISSING = r"^(?i::\s?[a-z]{0,3}|[-–—.…x*]+|n[./]?[ad]\.?|nan|null|\[[a-z]\]|#[a-z/0]+!?)$"
YEAR = rf"^(?:1[89]\d\d|20\d\d|2100)\s?{FLAG}?$"
# Spellings that only one decimal mark explains.
_ONLY = r"^(?:\d*{0}(?:\d{{1,2}}|\d{{4,}})|(?:0|\d{{4,}}){0}\d+|.*{1}\d{{3}}(?:{0}\d+|{1}\d{{3}}))$"
_COMMA, _POINT = _ONLY.format(",", r"\."), _ONLY.format(r"\.", ",")


def as_cell(value: Any) -> str:
    """A workbook's own number gets an exponent, which marks its point as a decimal one."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else re.sub(r"^[^e]*$", r"\g<0>e0", f"{value:.15g}")
    return value.date().isoformat() if isinstance(value, dt.datetime) else str(value)


def sheet(rows: Iterable[Sequence[str]], name: str) -> pl.DataFrame:
    """Columns "1", "2"… of trimmed text, null where blank, and `row`, counted from 1."""
    frames, rows, height, width = [pl.DataFrame()], iter(rows), 0, 0
    while batch := list(islice(rows, _BATCH if height else 100)):
        height, width = height + len(batch), max(width, *map(len, batch))
        if width > MAX_COLUMNS or height * width > MAX_TABLE_CELLS:
            raise InputError(
                f"{name} is over the limit of {MAX_TABLE_CELLS:,} cells or {MAX_COLUMNS:,} columns. Split it."
            )
        columns = {str(at): cells for at, cells in enumerate(zip_longest(*batch), 1)} or {"1": (None,) * len(batch)}
        frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
        frames.append(
            frame.select(
                pl.all()
                .str.strip_chars()
                .str.replace(_OWED, "-$1")
                .str.replace(r"^(\d{4})\.0$", "$1")
                .replace("", None)
            )
        )
    whole = pl.concat(frames, how="diagonal")
    return whole.select(column.name for column in whole if column.null_count() < len(column)).with_row_index("row", 1)


def decimal_mark(texts: pl.Series) -> str | None:
    """The mark that these figures show to be the decimal one. "1.234" alone shows none."""
    digits = texts.str.extract(FIGURE, 3)
    commas, points = (digits.str.contains(pattern).sum() for pattern in (_COMMA, _POINT))
    return None if commas == points else "," if commas > points else "."


def figures(text: pl.Expr, mark: str) -> pl.Expr:
    """A struct of `value`, null for what is no figure, and `flag`."""
    parts = text.str.extract_groups(FIGURE)
    digits = parts.struct[2].str.replace_all(r"[ \u00a0\u202f'’]", "")
    grouping = r"\." if mark == "," else ","
    grouped = digits.str.replace_all(rf"{grouping}(\d{{3}})\b", "$1").str.replace(",", ".", literal=True)
    size = pl.when(digits.str.contains("[eE]")).then(digits.str.replace(",", ".", literal=True)).otherwise(grouped)
    negative = (parts.struct[0] + parts.struct[1]).str.contains("[-−–]")
    value = size.cast(pl.Float64, strict=False) * pl.when(negative).then(-1).otherwise(1)
    return pl.struct(value=value, flag=parts.struct[3].str.strip_chars("()[]"))
