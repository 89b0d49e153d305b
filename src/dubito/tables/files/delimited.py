"""CSV and TSV, with whichever separator."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, zip_longest

from dubito.errors import InputError
from dubito.limits import MAX_FILE
from dubito.records.tables import Table
from dubito.tables.grids.building import from_rows
from dubito.tables.grids.codes import CodeLists

_SEPARATORS = "\t;|,"
_SNIFFED, _SAMPLED, _ONS_ROWS = 200, 100_000, 12


def read_delimited(text: str, name: str, lists: Callable[[], CodeLists]) -> list[Table]:
    """The separator also tells the decimal mark, where the figures do not."""
    csv.field_size_limit(MAX_FILE)
    try:
        separator = max(_SEPARATORS, key=partial(_merit, text))
        rows = _ons(_rows(_with_indents_kept(_with_title_quoted(text, separator), separator), separator))
        return from_rows(rows, name, mark={",": ".", ";": ","}.get(separator), lists=lists)
    except csv.Error as error:
        raise InputError(f"{name} is not a table that can be read ({error}). Save it again as CSV.") from error


def _ons(rows: Iterator[list[str]]) -> Iterator[list[str]]:
    """The ONS puts each series' title, code and unit on rows of their own, over figures that have no header."""
    top = list(islice(rows, _ONS_ROWS))
    count = next((at for at, row in enumerate(top) if row and row[0][:1].isdecimal()), 0)
    about = {row[0]: row[1:] for row in top[:count] if row}
    if count > 2 and {"Title", "CDID"} <= about.keys():
        units = zip_longest(about["Title"], about.get("PreUnit", []), about.get("Unit", []), fillvalue="")
        heads = [f"{title} ({before}{unit})" if before or unit else title for title, before, unit in units]
        notes = [text for key, texts in about.items() if key.lower() == "important notes" for text in texts if text]
        top[:count] = [
            [f"Note: {' '.join(dict.fromkeys(notes))}"] if notes else [],
            *[[]] * (count - 2),
            ["Period", *heads],
        ]
    yield from chain(top, rows)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _with_indents_kept(text: str, separator: str) -> str:
    """One space after a separator is only a habit. Other spaces before a word become ones that are not skipped."""
    if "  " not in text and "\n " not in text:
        return text
    return re.sub(rf"(?:(?<=\n)|(?<={re.escape(separator)}) ) +(?=[^\W\d])", lambda x: "\u00a0" * len(x[0]), text)


def _merit(text: str, separator: str) -> int:
    """How many of the first rows it cuts to one width. Among equals, a comma is likelier to be a decimal one."""
    widths = Counter(len(row) for row in islice(_rows(text, separator), _SNIFFED) if len(row) > 1)
    return max(widths.values(), default=0) * (1 if separator == "," else 2)


def _with_title_quoted(text: str, separator: str) -> str:
    """A title that was typed above a table has a space after each of its commas, and the table has none."""
    first, second = [*text[:_SAMPLED].split("\n", 2), ""][:2]
    head, *rest = first.split(separator)
    typed = rest and all(part.startswith(" ") for part in rest) and " " in head and '"' not in first
    return (
        f'"{first}"{text[len(first) :]}'
        if typed and f"{separator} " not in second and not second[:1].isdecimal()
        else text
    )
