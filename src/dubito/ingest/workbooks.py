"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import IO, Any

from dubito.errors import InputError
from dubito.ingest.columns import Columns
from dubito.ingest.grids import HEADER_SEARCH, Line, find_header, read_grid
from dubito.ingest.limits import MAX_CELLS
from dubito.ingest.rows import Row

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def _check_extent(file: IO[bytes], name: str) -> None:
    """A sheet is loaded as a full grid, so one stray value in a far corner would exhaust the memory."""
    with zipfile.ZipFile(file) as packed:
        for member in filter(lambda path: path.startswith("xl/worksheets/"), packed.namelist()):
            letters, rows = {b"A"}, 0
            for cell in _FILLED_CELL.finditer(packed.read(member)):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            width = max(reduce(lambda number, code: 26 * number + code - 64, column, 0) for column in letters)
            if rows * width > MAX_CELLS:
                raise InputError(f"A sheet of {name} is over the limit of {MAX_CELLS:,} cells. Delete stray cells.")


def visible_sheets(file: IO[bytes], name: str) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each sheet's name and its rows, from the first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(file):
            _check_extent(file, name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        shown = [
            s.name
            for s in book.sheets_metadata
            if s.visible == SheetVisibleEnum.Visible and s.typ == SheetTypeEnum.WorkSheet
        ]
        for title in shown:
            yield title, book.get_sheet_by_name(title).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(
            f"{name} is not a workbook that can be opened ({error}). Save it as .xlsx or CSV, with no password."
        ) from error


def read_workbook(file: IO[bytes], name: str, columns: Columns) -> Iterator[Row]:
    """The rows of every visible sheet that has a column of claims. A cover sheet has none."""
    sheets: dict[str, list[Line]] = {t: list(enumerate(rows, 1)) for t, rows in visible_sheets(file, name) if rows}
    fields = {title: find_header(lines[:HEADER_SEARCH], columns)[1] for title, lines in sheets.items()}
    enough = min(2, max(fields.values(), default=0))
    chosen = [title for title in sheets if fields[title] >= enough]
    for title in chosen:
        yield from read_grid(sheets[title], name, columns, "row" if len(chosen) == 1 else f"sheet {title}, row")
