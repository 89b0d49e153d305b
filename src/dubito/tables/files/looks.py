"""What a workbook shows beside its values: formats, indents, hidden cells and remarks. Its reader gives none."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO, StringIO
from posixpath import basename, dirname, join, normpath
from typing import IO, Any, NamedTuple

from dubito.limits import MAX_COLUMNS
from dubito.tables.grids.cells import as_cell

# Excel's own formats that a file names by number, as far as they change what is shown.
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"[#0?](?:[#0?,.]*[#0?])?(?:[eE][-+]0+)?(,*)")
_STEPS = {"mm": 0.4, "cm": 4, "in": 10, "pt": 0.14}
_MOST_REPEATS, _MOST_STEPS = 10_000, 15


class Style(NamedTuple):
    """A cell's number format, its steps of indent, whether it is struck out, and its colours and slant as one word."""

    code: str = ""
    indent: int = 0
    struck: bool = False
    look: str = ""

    def shown(self, value: Any) -> str:
        """A step is two spaces."""
        text = "" if self.struck else formatted(value, self.code)
        return "  " * min(self.indent, _MOST_STEPS) + text if isinstance(value, str) else text


@dataclass
class Looks:
    """One sheet. Rows and columns count from 0. `remarks` are its comments and text boxes."""

    styles: dict[tuple[int, int], Style] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)

    def shown(self, rows: list[list[Any]]) -> Iterator[list[str]]:
        """A hidden cell is blank. The remarks follow as notes."""
        plain = Style()
        for y, row in enumerate(rows):
            yield [
                "" if y in self.hidden_rows or x in self.hidden_columns else self.styles.get((y, x), plain).shown(value)
                for x, value in enumerate(row)
            ]
        yield from ([text] for text in ["", *self.remarks])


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


def _part(book: zipfile.ZipFile, path: str, *tags: str) -> Iterator[Any]:
    return _elements(book.open(path), *tags) if path in book.namelist() else iter(())


def _links(book: zipfile.ZipFile, path: str) -> Iterator[tuple[str, str, str]]:
    """The name, the kind and the path of each part that one refers to."""
    for each in _part(book, join(dirname(path), "_rels", f"{basename(path)}.rels"), "Relationship"):
        yield (
            each.get("Id"),
            basename(each.get("Type", "")),
            normpath(join(dirname(path), each.get("Target"))).lstrip("/"),
        )


def _styles(book: zipfile.ZipFile) -> dict[str, Style]:
    """Those that change what is shown, by number."""
    codes, struck, styles = dict(_BUILT_IN), set[str](), {}
    inks, fills = dict[str, str](), dict[str, str]()
    for each in _part(book, "xl/styles.xml", "numFmt", "fonts", "fills", "cellXfs"):
        if each.tag.endswith("numFmt"):
            codes[each.get("numFmtId")] = each.get("formatCode", "")
        elif each.tag.endswith("fonts"):
            lines = ((at, line) for at, font in enumerate(each) for line in font.iterfind("{*}strike"))
            struck = {str(at) for at, line in lines if line.get("val") not in ("0", "false")}
            inks = _painted(each, "color", "i")
        elif each.tag.endswith("fills"):
            fills = _painted(each, "fgColor")
        else:
            for at, own in enumerate(each):
                code, indent = codes.get(own.get("numFmtId"), ""), int(own.xpath("sum(*/@indent)"))
                look = inks.get(own.get("fontId"), "") + fills.get(own.get("fillId"), "")
                styles[str(at)] = Style(code if _matters(code) else "", indent, own.get("fontId") in struck, look)
    return {number: style for number, style in styles.items() if any(style)}


def _painted(entries: Any, *tags: str) -> dict[str, str]:
    """How each font or fill differs from the first, which is the workbook's plain one."""
    names = [f"{{*}}{tag}" for tag in tags]
    said = [str([x.values() for x in each.iter(*names) if x.get("val") not in ("0", "false")]) for each in entries]
    return {str(at): own for at, own in enumerate(said) if own not in (said[0], "[]")}


def _remarks(book: zipfile.ZipFile, sheet: str) -> list[str]:
    parts = (path for _, kind, path in _links(book, sheet) if kind in ("comments", "drawing"))
    texts = (each.iterfind(".//{*}t") for path in parts for each in _part(book, path, "comment", "p"))
    return ["".join(text.text or "" for text in own) for own in texts]


def _excel(book: zipfile.ZipFile) -> Iterator[tuple[str, Looks]]:
    from xlsxwriter.utility import xl_cell_to_rowcol

    styles, paths = _styles(book), {link: path for link, _, path in _links(book, "xl/workbook.xml")}
    for name, link in [
        (each.get("name"), _attribute(each, "id")) for each in _elements(book.open("xl/workbook.xml"), "sheet")
    ]:
        sheet, own, y = book.read(paths[link]), Looks(remarks=_remarks(book, paths[link])), -1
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
                own.styles |= {
                    xl_cell_to_rowcol(cell.get("r")) if cell.get("r") else (y, x): styles[cell.get("s", "0")]
                    for x, cell in styled
                }
        yield name, own


def _open_document(content: IO[bytes]) -> Iterator[tuple[str, Looks]]:
    """It keeps each cell's text as shown, from which the format is worked back."""
    own, y, column, styles = Looks(), 0, 0, dict[str, Style]()
    for each in _elements(content, "style", "table", "table-column", "table-row"):
        kind, hidden = each.tag.rpartition("}")[2], _attribute(each, "visibility") == "collapse"
        if kind == "style":
            styles[_attribute(each, "name")] = _open_style(each)
        elif kind == "table":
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
                style = styles.get(_attribute(cell, "style-name"), Style())._replace(code=_format_of(cell))
                if any(style) and len(cell):
                    own.styles |= {(row, place): style for row in rows for place in columns}
                own.remarks += ["".join(text.itertext()) for text in cell.iterfind("{*}annotation/{*}p")]
                x = columns.stop
            y = rows.stop


def _open_style(style: Any) -> Style:
    margin = re.fullmatch(r"(\d*\.?\d+)(mm|cm|in|pt)", "".join(_attribute(each, "margin-left") for each in style))
    steps = round(float(margin[1]) * _STEPS[margin[2]]) if margin else 0
    said = (_attribute(each, name) for each in style for name in ("background-color", "color", "font-style"))
    look = "".join(x for x in said if x not in ("transparent", "normal", "#000000"))
    return Style("", steps, any(_attribute(x, "text-line-through-style") not in ("", "none") for x in style), look)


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
    after = f'%"{parts[3].replace("%", "")}"' if percent else f'"{parts[3]}"'
    code = f'"{parts[1]}"0{"," * commas}{after}'
    return code if _matters(code) else ""


def _old_excel(data: bytes) -> dict[str, Looks]:
    import xlrd

    book, found = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=StringIO()), {}
    styles = []
    for own in book.xf_list:
        code, font = getattr(book.format_map.get(own.format_key), "format_str", ""), book.font_list[own.font_index]
        fill = own.background.fill_pattern and own.background.pattern_colour_index
        look = (font.colour_index - book.font_list[0].colour_index, font.italic, fill)
        style = Style(code if _matters(code) else "", own.alignment.indent_level, bool(font.struck_out))
        styles.append(style._replace(look=str(look)) if any(look) else style)
    for sheet in book.sheets():
        places = ((y, x) for y in range(sheet.nrows) for x in range(sheet.row_len(y)))
        found[sheet.name] = Looks(
            {place: style for place in places if any(style := styles[sheet.cell_xf_index(*place)])},
            {y for y, row in sheet.rowinfo_map.items() if row.hidden},
            {x for x, column in sheet.colinfo_map.items() if column.hidden},
            [note.text for note in sheet.cell_note_map.values()],
        )
    return found
