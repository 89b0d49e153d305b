"""CSV, TSV and plain lines.

The separator is the one under which a header appears. That is surer than statistics on text full of commas.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.grids import HEADER_SEARCH, Line, find_header, read_grid
from dubito.ingest.lists.rows import Row
from dubito.limits import MAX_FILE

SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Reading takes it off again."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _quoted(lines: list[str], separator: str) -> Iterator[Line]:
    """Records by the usual rules. A line with a stray quote is split as it stands, and swallows no other."""
    csv.field_size_limit(MAX_FILE)
    start = 0
    while start < len(lines):
        rest = (lines[i] + "\n" for i in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            cells, length = _loosely(lines[start], separator), 1
        yield start + 1, [_unguard(cell) for cell in cells]
        start += length


def _loosely(line: str, separator: str) -> list[str]:
    """A cell is taken as quoted only if its quotes close at its end."""
    mark = re.escape(separator)
    cells = re.findall(rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}', line + separator)
    return [bare or quoted.replace('""', '"') for quoted, bare in cells]


def _has_bare_quotes(lines: list[str]) -> bool:
    """X-Fact and Google Sheets write TSV with no quoting. A program that quotes leaves no quote in a bare cell."""
    tabs = {line.count("\t") for line in lines} - {0}
    cells = (cell.strip() for line in lines if '"' in line for cell in line.split("\t"))
    whole = all(line.count('"') % 2 == 0 for line in lines if "\t" not in line)
    return len(tabs) == 1 and whole and any('"' in c and not re.fullmatch(r'"(?:[^"]|"")*+"', c) for c in cells)


def _split(lines: list[str], separator: str) -> Iterator[Line]:
    if separator == "\t" and _has_bare_quotes(lines):
        return ((number, line.split("\t")) for number, line in enumerate(lines, 1))
    return _quoted(lines, separator)


def read_delimited(text: str, name: str, columns: Columns, *, table: bool) -> Iterator[Row]:
    """The rows of a text file. Unless it is known to be a `table`, it may be a claim a line."""
    lines = text.split("\n")
    tops = {mark: list(islice(_quoted(lines[:200], mark), HEADER_SEARCH)) for mark in SEPARATORS}
    found = {mark: find_header(top, columns) for mark, top in tops.items()}

    def merit(mark: str) -> tuple[int, int]:
        start, fields = found[mark]
        return fields, len(tops[mark][start][1]) if fields else max(len(cells) for _, cells in tops[mark])

    separator = max(SEPARATORS, key=merit)
    fields, width = merit(separator)
    opens_with_header = fields == 1 and not "".join(lines[: found[separator][0]]).strip()
    if not (table or columns.own or fields > 1 or opens_with_header):
        return (Row(f"line {n}", {"claim": line.strip()}) for n, line in enumerate(lines, 1) if line.strip())
    return read_grid(_split(lines, separator if width > 1 else _NO_SEPARATOR), name, columns, "line")
