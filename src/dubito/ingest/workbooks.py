"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from typing import IO

from dubito.errors import InputError
from dubito.ingest.columns import Columns
from dubito.ingest.rows import Row
from dubito.ingest.tables import HEADER_SEARCH, Line, find_header, read_grid


def _sheets(file: IO[bytes], name: str) -> dict[str, list[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(file)
        shown = [
            s.name
            for s in book.sheets_metadata
            if s.visible == SheetVisibleEnum.Visible and s.typ == SheetTypeEnum.WorkSheet
        ]
        return {
            title: list(enumerate(book.get_sheet_by_name(title).to_python(skip_empty_area=False), 1)) for title in shown
        }
    except CalamineError as error:
        raise InputError(
            f"{name} is not a workbook that can be opened ({error}). Save it as .xlsx or CSV, with no password."
        ) from error


def read_workbook(file: IO[bytes], name: str, columns: Columns) -> Iterator[Row]:
    """The rows of every visible sheet that has a column of claims. A cover sheet has none."""
    sheets = {title: lines for title, lines in _sheets(file, name).items() if lines}
    fields = {title: find_header(lines[:HEADER_SEARCH], columns)[1] for title, lines in sheets.items()}
    enough = min(2, max(fields.values(), default=0))
    chosen = [title for title in sheets if fields[title] >= enough]
    for title in chosen:
        yield from read_grid(sheets[title], name, columns, "row" if len(chosen) == 1 else f"sheet {title}, row")
