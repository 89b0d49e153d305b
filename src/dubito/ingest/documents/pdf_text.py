"""The words that a reader sees on a PDF page: not the hidden or struck-out ones, nor the marks of footnotes."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import Any, NamedTuple

from dubito.ingest.documents.raised import raised
from dubito.ingest.tables.inside import Word

# PDFium marks a hyphen at the end of a line, and gives no line end there.
_HYPHENS = "\x02\ufffe"
_THICKEST_RULE = 3.0
_NEARLY_WHITE = 250


class Box(NamedTuple):
    """In points, from the page's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def _is_blank(text: Any) -> bool:
    from pypdfium2 import raw

    colour = [ctypes.c_uint() for _ in "rgba"]
    white = raw.FPDFPageObj_GetFillColor(text, *colour) and min(each.value for each in colour[:3]) >= _NEARLY_WHITE
    return bool(white or raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _drawn(page: Any) -> tuple[set[int | None], list[Box]]:
    """The hidden texts, and the level rules. White text on a shape is seen, and so is a scan's text layer."""
    from pypdfium2 import raw

    blank, shapes, rules = [], [], []
    for each in page.get_objects(max_depth=1):
        if each.type != raw.FPDF_PAGEOBJ_TEXT:
            shapes.append(box := Box(*each.get_bounds()))
            rules += [box] * (each.type == raw.FPDF_PAGEOBJ_PATH and box.top - box.bottom <= _THICKEST_RULE)
        elif _is_blank(each):
            blank.append((_address(each.raw), Box(*each.get_bounds())))
    middles = {text: ((box.left + box.right) / 2, (box.bottom + box.top) / 2) for text, box in blank}
    return {text for text, middle in middles.items() if not any(shape.holds(*middle) for shape in shapes)}, rules


def _struck_by_hand(page: Any) -> Iterator[Box]:
    """A reviewer's strike-outs, each as the rule through its middle."""
    from pypdfium2 import raw

    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note, at = raw.FPDFPage_GetAnnot(page, index), raw.FS_QUADPOINTSF()
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
            for place in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                raw.FPDFAnnot_GetAttachmentPoints(note, place, at)
                middle = (at.y1 + at.y2 + at.y3 + at.y4) / 4
                yield Box(min(at.x1, at.x3), middle, max(at.x2, at.x4), middle)
        raw.FPDFPage_CloseAnnot(note)


def _is_struck(box: Box, rules: Sequence[Box]) -> bool:
    x, height = (box.left + box.right) / 2, box.top - box.bottom
    return any(
        rule.left <= x <= rule.right and 0.3 * height < (rule.bottom + rule.top) / 2 - box.bottom < 0.65 * height
        for rule in rules
    )


def _characters(page: Any) -> Iterator[Word | None]:
    """None stands for a space. PDFium's own line ends are left out, since it puts them around raised text too."""
    from pypdfium2 import raw

    hidden, rules = _drawn(page)
    rules += _struck_by_hand(page)
    with closing(page.get_textpage()) as layer:
        for index in range(layer.count_chars()):
            code = raw.FPDFText_GetUnicode(layer, index)
            char = chr(code) if 0 < code <= 0x10FFFF else " "
            if char.isspace():
                yield from [None] * (char not in "\r\n")
                continue
            box = Box(*layer.get_charbox(index, loose=True))
            unseen = hidden and _address(raw.FPDFText_GetTextObject(layer, index)) in hidden
            if not (unseen or _is_struck(box, rules)):
                yield Word(char, box.left, box.right, box.bottom, box.top - box.bottom)


def _joined(characters: Sequence[Word]) -> Word:
    def is_raised(char: Word) -> bool:
        return char.height < 0.85 * tallest.height and char.bottom - tallest.bottom > 0.15 * tallest.height

    tallest, text = max(characters, key=lambda char: char.height), ""
    for up, run in groupby(characters, is_raised):
        said = "".join(char.text for char in run)
        text += raised(text, said) if up else said
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return tallest._replace(text=text, left=characters[0].left, right=characters[-1].right)


def words(page: Any) -> list[Word]:
    """In the order in which the file draws them."""
    found: list[list[Word]] = [[]]
    for char in _characters(page):
        if found[-1]:
            last = found[-1][-1]
            size = max(last.height, char.height) if char else 0.0
            near = char and abs(char.bottom - last.bottom) < 0.8 * size and abs(char.left - last.right) < size
            found += [[]] * (not near or last.text in _HYPHENS)
        found[-1] += [char] if char else []
    return [word for characters in found if characters and (word := _joined(characters)).text.strip()]
