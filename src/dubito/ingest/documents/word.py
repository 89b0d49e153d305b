"""Word files, as they read with tracked changes accepted, and without hidden or struck-out text."""

from copy import deepcopy
from io import BytesIO
from itertools import count, groupby
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

from dubito.errors import InputError
from dubito.ingest.documents.prose import Document
from dubito.ingest.documents.raised import raised
from dubito.ingest.files import check_unpacked
from dubito.ingest.tables.inside import Grid, caption
from dubito.records.tables import Table

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WIDEST = 63  # Word's own limit on columns
# Moved text and the older twin of a text box would each come twice.
_SHOWN = "not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name()='Fallback'])"
_ON = "[not(@w:val) or @w:val='1' or @w:val='true' or @w:val='on']"
_UNSEEN = f"w:rPr/*[self::w:vanish or self::w:strike or self::w:dstrike]{_ON}"
_RAISED = "w:rPr/w:vertAlign[@w:val='superscript']"


def _apply_styles(document: Any) -> None:
    """A run that is hidden, struck or raised by its style is given that look itself, unless it says otherwise."""
    for style in document.styles.element.xpath(f"w:style[{_UNSEEN} or {_RAISED}]"):
        named = f"[@w:val='{style.styleId}']" if style.styleId and "'" not in style.styleId else "[false()]"
        for run in document.element.body.xpath(f".//w:r[w:rPr/w:rStyle{named} or ancestor::w:p/w:pPr/w:pStyle{named}]"):
            own = run.get_or_add_rPr()
            own.extend([deepcopy(look) for look in style.rPr if own.find(look.tag) is None])


def _text(paragraph: Any) -> str:
    text, up = "", set(paragraph.xpath(f".//w:r[{_RAISED}]"))
    for is_raised, runs in groupby(paragraph.xpath(f".//w:r[{_SHOWN} and not({_UNSEEN})]"), up.__contains__):
        parts = ((part.tag.rpartition("}")[2], part) for run in runs for part in run)
        said = "".join(part.text or "" if tag == "t" else _MARKS.get(tag, "") for tag, part in parts)
        text += raised(text, said) if is_raised else said
    return text.strip()


def _grid(table: Any) -> Grid:
    """A merged cell's text stands in its first column."""
    rows = table.xpath("./w:tr | ./w:sdt/w:sdtContent/w:tr")
    return [[text for cell in row.tc_lst for text in _cell(cell)] for row in rows]


def _cell(cell: Any) -> list[str]:
    return [" ".join(map(_text, cell.xpath(".//w:p"))).strip(), *[""] * (min(cell.grid_span, _WIDEST) - 1)]


def _figures(grid: Grid, name: str, before: list[str], number: int) -> list[Table]:
    from dubito.ingest.tables.building import from_rows

    return from_rows(grid, name, caption=caption(before), around=before[:1], sheet=str(number))


def read_word(data: bytes, name: str) -> Document:
    """The body's paragraphs. In a table with no figures each row is one, with its cells parted by bars."""
    import docx
    from lxml.etree import XMLSyntaxError

    file = BytesIO(data)
    check_unpacked(file, name)
    try:
        document = docx.Document(file)
    except (KeyError, ValueError, BadZipFile, ZlibError, XMLSyntaxError) as error:
        raise InputError(f"{name} is not a Word file that can be opened. Save it as .docx, PDF or text.") from error
    _apply_styles(document)
    texts, tables, numbers = list[str](), list[Table](), count(1)
    for block in document.element.body.xpath("(.//w:p | .//w:tbl)[not(ancestor::w:p or ancestor::w:tbl)]"):
        if block.tag.endswith("}p"):
            texts += filter(None, [_text(block)])
        elif found := _figures(grid := _grid(block), name, texts, next(numbers)):
            tables += found
        else:
            texts += filter(None, (" | ".join(filter(None, row)) for row in grid))
    return Document(texts, tables=tables)
