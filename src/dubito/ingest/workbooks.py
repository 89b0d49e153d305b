"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from dubito.errors import InputError
from dubito.ingest.gaps import closed_up
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.grids import HEADER_SEARCH, Line, find_header, read_grid
from dubito.ingest.lists.rows import Row


def visible_sheets(file: IO[bytes], name: str) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each sheet's name and its rows, from the first."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(file):
            file = closed_up(file, name)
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
