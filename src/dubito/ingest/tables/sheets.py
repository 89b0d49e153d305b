"""Files that hold only tables: CSV and TSV, workbooks, and JSON-stat."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from io import BytesIO
from itertools import chain, islice, zip_longest
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.documents.prose import Document, read_prose
from dubito.ingest.files import OLE, ZIP, check_unpacked, decode
from dubito.ingest.gaps import closed_up
from dubito.ingest.tables.building import from_rows
from dubito.ingest.tables.codes import lists_beside
from dubito.ingest.tables.jsonstat import read_jsonstat
from dubito.ingest.tables.looks import Looks, looks
from dubito.ingest.workbooks import visible_sheets
from dubito.lexicon import say
from dubito.limits import MAX_FILE
from dubito.records.tables import Table
from dubito.tables.arithmetic.series import letters

_SEPARATORS = "\t;|,"
_SNIFFED, _SAMPLED = 200, 100_000
# With so many letters to a digit, a file is text.
_WORDY = 6
_ONS_ROWS = 12


def read_sheets(data: bytes, name: str, path: Path | None) -> Document:
    """The tables of a file. Code lists are looked for beside `path`. A list of quotes or the like is read as text."""
    text = "" if data.startswith((ZIP, OLE)) else decode(data, name)
    if found := list(_workbook(data, name)) if data.startswith((ZIP, OLE)) else _text(text, name, path):
        return Document([], tables=found)
    if sum(map(str.isalpha, text[:_SAMPLED])) > _WORDY * sum(map(str.isdecimal, text[:_SAMPLED])):
        return read_prose(text)
    remedy = "Give it a header row, and a column of labels, years or dates such as 2020-04-03."
    raise InputError(f"{name} has no table of figures. {remedy}")


def _workbook(data: bytes, name: str) -> Iterator[Table]:
    if data.startswith(ZIP):
        check_unpacked(BytesIO(data), name)
    formats = cache(partial(_looks, data, name))
    for title, rows in visible_sheets(BytesIO(data), name):
        own = (formats() or {}).get(title, Looks())
        hidden = [str(y + 1) for y in sorted(own.hidden_rows) if y < len(rows) and any(rows[y])]
        hidden += [letters(x + 1) or "" for x in sorted(own.hidden_columns) if any(any(row[x : x + 1]) for row in rows)]
        after = [] if formats() is not None else [say("tables", "en", "no_formats")]
        yield from from_rows(own.shown(rows), name, sheet=title, around=[title], after=after, hidden=hidden)


def _looks(data: bytes, name: str) -> dict[str, Looks] | None:
    """Of the workbook as its values are read, with long gaps closed up."""
    try:
        file = closed_up(BytesIO(data), name) if data.startswith(ZIP) else BytesIO(data)
        file.seek(0)
        return looks(file.read())
    except Exception as error:  # xlrd lets through whatever a damaged file causes.
        raise InputError(f"The formats of {name} cannot be read ({error}). Save it again as .xlsx or CSV.") from error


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


def _text(text: str, name: str, path: Path | None) -> list[Table]:
    if text[:1000].lstrip().startswith(("{", "[{", "[\n")):
        return read_jsonstat(text, name) if '"dimension"' in text else []
    csv.field_size_limit(MAX_FILE)
    try:
        separator = max(_SEPARATORS, key=partial(_merit, text))
        text = _with_title_quoted(text, separator)
        mark = {",": ".", ";": ","}.get(separator)
        rows = _ons(_rows(text, separator))
        return from_rows(rows, name, mark=mark, lists=partial(lists_beside, path) if path else dict)
    except csv.Error as error:
        raise InputError(f"{name} is not a table that can be read ({error}). Save it again as CSV.") from error
