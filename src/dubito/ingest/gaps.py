"""A sheet is loaded as a full grid, so one stray value in a far corner would exhaust the memory.

Long runs of empty rows and columns are therefore shortened first. No value is lost.
"""

import re
import zipfile
from collections.abc import Iterable
from functools import reduce
from io import BytesIO
from typing import IO

from dubito.errors import InputError
from dubito.limits import MAX_CELLS

_EMPTY_ROWS, _EMPTY_COLUMNS = 1000, 100
_CELL = re.compile(rb'<c\b([^<>]*?) r="([A-Z]{1,3})(\d{1,9})"([^<>]*)>')
_ROW = re.compile(rb'(<row\b[^<>]*? r=")(\d{1,9})"')
_EMPTY_ODS_ROW = re.compile(
    rb'(<table:table-row\b[^<>]*?number-rows-repeated=")(\d{4,9})("[^<>]*(?:/>|>(?:\s*<table:table-cell\b[^<>]*/>)*\s*</))'
)
_EMPTY_ODS_CELL = re.compile(
    rb'(<table:table-cell\b(?![^<>]*office:)[^<>]*?number-columns-repeated=")(\d{3,9})("[^<>]*/>)'
)


def _closer(used: Iterable[int], gap: int) -> dict[int, int]:
    places, last, at = {}, 0, 0
    for number in sorted(set(used)):
        at, last = at + min(number - last, gap), number
        places[number] = at
    return places


def _column(letters: bytes) -> int:
    return reduce(lambda number, code: 26 * number + code - 64, letters, 0)


def _excel(sheet: bytes, name: str) -> bytes:
    filled_columns, filled_rows = set[bytes](), set[int]()
    for cell in (cell for cell in _CELL.finditer(sheet) if not cell[4].endswith(b"/")):
        filled_columns.add(cell[2])
        filled_rows.add(int(cell[3]))
    columns, rows = _closer(map(_column, filled_columns), _EMPTY_COLUMNS), _closer(filled_rows, _EMPTY_ROWS)
    if max(columns.values(), default=0) * max(rows.values(), default=0) > MAX_CELLS:
        raise InputError(f"A sheet of {name} is over the limit of {MAX_CELLS:,} cells. Split it.")
    if all(old == new for places in (columns, rows) for old, new in places.items()):
        return sheet
    from xlsxwriter.utility import xl_col_to_name

    def moved(cell: re.Match[bytes]) -> bytes:
        if cell[4].endswith(b"/"):
            return b""
        place = f"{xl_col_to_name(columns[_column(cell[2])] - 1)}{rows[int(cell[3])]}"
        return b'<c%s r="%s"%s>' % (cell[1], place.encode(), cell[4])

    return _CELL.sub(moved, _ROW.sub(lambda row: b'%s%d"' % (row[1], rows.get(int(row[2]), 1)), sheet))


def _open_document(content: bytes) -> bytes:
    content = _EMPTY_ODS_ROW.sub(lambda row: b"%s%d%s" % (row[1], _EMPTY_ROWS, row[3]), content)
    return _EMPTY_ODS_CELL.sub(lambda cell: b"%s%d%s" % (cell[1], _EMPTY_COLUMNS, cell[3]), content)


def closed_up(file: IO[bytes], name: str) -> IO[bytes]:
    """An .xlsx or .ods file with its gaps shortened, or the file itself if it has none."""
    with zipfile.ZipFile(file) as packed:
        changed = {}
        for member in packed.namelist():
            if member == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                old = packed.read(member)
                if (new := _open_document(old) if member == "content.xml" else _excel(old, name)) != old:
                    changed[member] = new
        if not changed:
            return file
        copy = BytesIO()
        with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
            for member in packed.namelist():
                written.writestr(member, changed.get(member) or packed.read(member))
    return copy
