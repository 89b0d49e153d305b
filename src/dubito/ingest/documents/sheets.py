"""Opening the files that hold only tables, and the code lists beside them. `dubito.tables` reads what is in them."""

import csv
import re
from contextlib import suppress
from functools import cache, partial
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.documents.caveats import with_caveats
from dubito.ingest.documents.prose import Document, read_prose
from dubito.ingest.files import OLE, ZIP, check_unpacked, decode, read_bytes
from dubito.ingest.gaps import closed_up
from dubito.ingest.workbooks import visible_sheets
from dubito.lexicon import say
from dubito.records.tables import Table
from dubito.tables.arithmetic.series import letters
from dubito.tables.files.delimited import read_delimited
from dubito.tables.files.jsonstat import read_jsonstat
from dubito.tables.files.looks import Looks, looks
from dubito.tables.grids.building import from_rows
from dubito.tables.grids.codes import CodeLists
from dubito.tables.grids.leftovers import with_notes

# With so many letters to a digit at its start, a file is text.
_WORDY, _SAMPLED = 6, 100_000
_ISTAT = "dimensionValueID"
_MOST_SIBLINGS, _MOST_NOTES = 500, 200


def read_sheets(data: bytes, name: str, path: Path | None) -> Document:
    """The tables of a file. Code lists are looked for beside `path`. A list of quotes or the like is read as text."""
    text = "" if data.startswith((ZIP, OLE)) else decode(data, name)
    if found := _workbook(data, name) if data.startswith((ZIP, OLE)) else _text(text, name, path):
        return Document([], tables=found)
    if sum(map(str.isalpha, text[:_SAMPLED])) > _WORDY * sum(map(str.isdecimal, text[:_SAMPLED])):
        return read_prose(text)
    remedy = "Give it a header row, and a column of labels, years or dates such as 2020-04-03."
    raise InputError(f"{name} has no table of figures. {remedy}")


def _workbook(data: bytes, name: str) -> list[Table]:
    """All that a sheet with no figures says bears on every table, and so may the notes of another table."""
    if data.startswith(ZIP):
        check_unpacked(BytesIO(data), name)
    formats, tables, notes = cache(partial(_looks, data, name)), list[Table](), list[str]()
    for title, rows in visible_sheets(BytesIO(data), name):
        own = (formats() or {}).get(title, Looks())
        hidden = [str(y + 1) for y in sorted(own.hidden_rows) if y < len(rows) and any(rows[y])]
        hidden += [letters(x + 1) or "" for x in sorted(own.hidden_columns) if any(any(row[x : x + 1]) for row in rows)]
        after = [] if formats() is not None else [say("tables", "en", "no_formats")]
        painted = {(y + 1, x + 1): style.look for (y, x), style in own.styles.items() if style.look}
        found = from_rows(own.shown(rows), name, sheet=title, around=[title], after=after, hidden=hidden, looks=painted)
        if not found:
            notes += filter(None, (" ".join(" ".join(row).split()) for row in islice(own.shown(rows), _MOST_NOTES)))
        tables += found
    return with_caveats(with_notes(tables, notes), [note for table in tables for note in table.notes])


def _looks(data: bytes, name: str) -> dict[str, Looks] | None:
    """Of the workbook as its values are read, with long gaps closed up."""
    try:
        file = closed_up(BytesIO(data), name) if data.startswith(ZIP) else BytesIO(data)
        file.seek(0)
        return looks(file.read())
    except Exception as error:  # xlrd lets through whatever a damaged file causes.
        raise InputError(f"The formats of {name} cannot be read ({error}). Save it again as .xlsx or CSV.") from error


def _text(text: str, name: str, path: Path | None) -> list[Table]:
    if text[:1000].lstrip().startswith(("{", "[{", "[\n")):
        return read_jsonstat(text, name) if '"dimension"' in text else []
    return read_delimited(text, name, partial(_lists_beside, path) if path else dict)


def is_code_list(path: Path, head: bytes) -> bool:
    """Istat's export, a CSV named after an SDMX list, or one of Eurostat's dictionaries."""
    return _ISTAT.encode() in head[:200] or path.suffix == ".dic" or bool(re.search(r"(^|[-_])CL_\w+\.csv$", path.name))


def _lists_beside(path: Path) -> CodeLists:
    """The code lists in a file's folder, by name. One that cannot be read is passed over."""
    found: dict[str, dict[str, str]] = {}
    for sibling in islice(sorted([*path.parent.glob("*.csv"), *path.parent.glob("*.dic")]), _MOST_SIBLINGS):
        with suppress(OSError, InputError, csv.Error, IndexError):
            if not sibling.is_file():
                continue
            with sibling.open("rb") as file:
                head = file.read(200)
            if is_code_list(sibling, head):
                found.update([_code_list(sibling)])
    return found


def _code_list(path: Path) -> tuple[str, dict[str, str]]:
    text = decode(read_bytes(path), str(path))
    separator = max("\t;,", key=text.partition("\n")[0].count) if path.suffix == ".csv" else "\t"
    rows = [row for row in csv.reader(StringIO(text), delimiter=separator) if len(row) > 1]
    at = rows[0].index(_ISTAT) if _ISTAT in rows[0] else 0
    name = (rows[1][0] if at else path.stem).upper().rpartition("CL_")[2]
    return name, {row[at]: row[at + 1].strip() for row in rows[path.suffix == ".csv" :] if len(row) > at + 1}
