"""What a workbook shows of its values: number formats, and hidden rows and columns. Its reader gives neither."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from posixpath import join, normpath
from typing import IO, Any

from dubito.limits import MAX_COLUMNS
from dubito.tables.grids.cells import as_cell

# Excel's own formats that a file names by number, as far as they change what is shown.
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"[#0?](?:[#0?,.]*[#0?])?(?:[eE][-+]0+)?(,*)")
_MOST_REPEATS = 10_000


@dataclass
class Looks:
    """One sheet. Rows and columns count from 0."""

    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def shown(self, rows: list[list[Any]]) -> Iterator[list[str]]:
        """A hidden cell is blank."""
        for y, row in enumerate(rows):
            yield [
                "" if y in self.hidden_rows or x in self.hidden_columns else formatted(value, self.formats.get((y, x)))
                for x, value in enumerate(row)
            ]


def formatted(value: Any, code: str | None) -> str:
    """A value with the signs and the scale of its format. It keeps all its digits, and its minus."""
    if not code or isinstance(value, bool) or not isinstance(value, int | float) or re.search(r"\[[<>=]", code):
        return as_cell(value)
    sections = re.findall(r'((?:"[^"]*"|\\.|[^;])*);', f"{code};")
    section = sections[1 if value < 0 and len(sections) > 1 else 0]
    masked = _LITERAL.sub(lambda literal: " " * len(literal[0]), section)
    if not (digits := _DIGITS.search(masked)):
        return as_cell(value) if masked.strip() else ""
    before, after = (
        _LITERAL.sub(lambda literal: "".join(filter(None, literal.groups())), text).strip("()-+ ")
        for text in (section[: digits.start()], section[digits.end() :])
    )
    return f"{before}{as_cell(value * 100 ** masked.count('%') / 1000 ** len(digits[1]))}{after}"


def _matters(code: str) -> bool:
    return any(formatted(value, code) != as_cell(value) for value in (1.5, -1.5))


def looks(data: bytes) -> dict[str, Looks] | None:
    """By sheet. None for a kind of workbook whose formats cannot be read."""
    if not zipfile.is_zipfile(BytesIO(data)):
        return _old_excel(data)
    with zipfile.ZipFile(BytesIO(data)) as book:
        if "content.xml" in book.namelist():
            return dict(_open_document(book.open("content.xml")))
        return dict(_excel(book)) if "xl/workbook.xml" in book.namelist() else None


def _elements(file: IO[bytes], *tags: str) -> Iterator[Any]:
    """Each is dropped once it has been looked at, so that a large sheet is never held whole."""
    from lxml import etree

    for _, element in etree.iterparse(file, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False, recover=True):
        yield element
        element.clear()


def _attribute(element: Any, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _excel(book: zipfile.ZipFile) -> Iterator[tuple[str, Looks]]:
    from xlsxwriter.utility import xl_cell_to_rowcol

    codes, styles = dict(_BUILT_IN), {}
    for each in (
        _elements(book.open("xl/styles.xml"), "numFmt", "cellXfs") if "xl/styles.xml" in book.namelist() else ()
    ):
        if each.tag.endswith("numFmt"):
            codes[each.get("numFmtId")] = each.get("formatCode", "")
        else:
            styles = {str(at): code for at, x in enumerate(each) if _matters(code := codes.get(x.get("numFmtId"), ""))}
    links = _elements(book.open("xl/_rels/workbook.xml.rels"), "Relationship")
    paths = {each.get("Id"): normpath(join("xl", each.get("Target"))).lstrip("/") for each in links}
    for name, link in [
        (each.get("name"), _attribute(each, "id")) for each in _elements(book.open("xl/workbook.xml"), "sheet")
    ]:
        sheet, own, y = book.read(paths[link]), Looks(), -1
        for each in _elements(BytesIO(sheet), "col", "row", "filterColumn") if styles or b"hidden=" in sheet else ():
            hidden = each.get("hidden") in ("1", "true")
            if each.tag.endswith("filterColumn"):
                own.hidden_rows.clear()  # Rows that a filter hides are still the table's.
            elif each.tag.endswith("col"):
                last = min(int(each.get("max")), MAX_COLUMNS)
                own.hidden_columns.update(range(int(each.get("min")) - 1, last) if hidden else ())
            else:
                y = int(each.get("r", y + 2)) - 1
                own.hidden_rows.update([y] if hidden and any(map(len, each)) else ())
                styled = ((x, cell) for x, cell in enumerate(each) if cell.get("s", "0") in styles)
                own.formats |= {
                    xl_cell_to_rowcol(cell.get("r")) if cell.get("r") else (y, x): styles[cell.get("s", "0")]
                    for x, cell in styled
                }
        yield name, own


def _open_document(content: IO[bytes]) -> Iterator[tuple[str, Looks]]:
    """It keeps each cell's text as shown, from which the format is worked back."""
    own, y, column = Looks(), 0, 0
    for each in _elements(content, "table", "table-column", "table-row"):
        kind, hidden = each.tag.rpartition("}")[2], _attribute(each, "visibility") == "collapse"
        if kind == "table":
            yield _attribute(each, "name"), own
            own, y, column = Looks(), 0, 0
        elif kind == "table-column":
            columns = range(column, column + _repeats(each, "columns"))
            own.hidden_columns.update(columns if hidden else ())
            column = columns.stop
        else:
            rows, x = range(y, y + _repeats(each, "rows")), 0
            own.hidden_rows.update(rows if hidden else ())
            for cell in each:
                columns = range(x, x + _repeats(cell, "columns"))
                if code := _format_of(cell):
                    own.formats |= {(row, place): code for row in rows for place in columns}
                x = columns.stop
            y = rows.stop


def _repeats(element: Any, what: str) -> int:
    return min(int(_attribute(element, f"number-{what}-repeated") or 1), _MOST_REPEATS)


def _format_of(cell: Any) -> str:
    stored, text = _attribute(cell, "value"), "".join(x for p in cell.iterfind("{*}p") for x in p.itertext())
    if not (stored and (parts := re.fullmatch(r"([^\d\"]*)(\d(?:[\d.,\s]*\d)?)([^\d\"]*)", text))):
        return ""
    percent = _attribute(cell, "value-type") == "percentage"
    size, digits = abs(float(stored)) * (100 if percent else 1), re.sub(r"\s", "", parts[2])
    readings = [float(re.sub(r"\D", "", whole) or 0) for whole in (digits.split(".")[0], digits.split(",")[0])]
    commas = next((n for n in range(4) if any(abs(size / 1000**n - each) <= 1 for each in readings)), 0)
    code = f'"{parts[1]}"0{"," * commas}{"%" * percent}"{parts[3].replace("%", "") if percent else parts[3]}"'
    return code if _matters(code) else ""


def _old_excel(data: bytes) -> dict[str, Looks]:
    import xlrd

    book, found = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=StringIO()), {}
    codes = [getattr(book.format_map.get(style.format_key), "format_str", None) or "" for style in book.xf_list]
    codes = [code if _matters(code) else "" for code in codes]
    for sheet in book.sheets():
        places = ((y, x) for y in range(sheet.nrows) for x in range(sheet.row_len(y)))
        found[sheet.name] = Looks(
            {place: code for place in places if (code := codes[sheet.cell_xf_index(*place)])},
            {y for y, row in sheet.rowinfo_map.items() if row.hidden},
            {x for x, column in sheet.colinfo_map.items() if column.hidden},
        )
    return found
