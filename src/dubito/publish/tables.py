"""Rows as CSV or Excel, in which text stays text."""

import csv
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any, TextIO

from dubito.ingest.lists.delimited import guard


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Any]], out: TextIO) -> None:
    """With a byte-order mark, without which Excel garbles accents.

    Every cell is quoted, so that a spreadsheet that splits at semicolons finds no formula after one.
    """
    out.write("\ufeff")
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def workbook(sheets: dict[str, tuple[Sequence[str], Sequence[Sequence[Any]]]]) -> bytes:
    """An .xlsx file with a sheet for each `title: (header, rows)`."""
    import xlsxwriter

    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
        for title, (header, rows) in sheets.items():
            sheet = book.add_worksheet(title)
            sheet.write_row(0, 0, header, bold)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(header) - 1)
            for column, name in enumerate(header):
                longest = max([len(name), *(len(str(row[column] or "")) for row in rows)])
                sheet.set_column(column, column, min(longest + 3, 60), wrapped)
                for number, cell in enumerate((row[column] for row in rows), 1):
                    # `write` would take "=..." and "{=...}" for formulas.
                    if isinstance(cell, str):
                        sheet.write_string(number, column, cell)
                    elif cell is not None:
                        sheet.write_number(number, column, cell)
    return file.getvalue()
