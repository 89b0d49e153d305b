"""The words that a reader sees on a PDF page: not the hidden or struck-out ones, nor the marks of footnotes."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, pairwise
from statistics import median_low, mode
from typing import Any

from dubito.ingest.documents.pdf.ink import Box, Letter, address, seen
from dubito.ingest.documents.raised import raised
from dubito.tables.files.inside import Word

# PDFium marks a hyphen at the end of a line, and gives no line end there.
_HYPHENS = "\x02\ufffe"
_THICKEST_RULE = 3.0
_SMALLEST_TYPE = 2.0
_SPACED_LETTERS = 4


def _upright(box: Box, turns: int) -> Box:
    """The box on a page that is turned anticlockwise by quarters."""
    for _ in range(turns):
        box = Box(-box.top, box.left, -box.bottom, box.right)
    return box


def _rules(page: Any, turns: int) -> list[Box]:
    """The level rules, which may strike text out."""
    from pypdfium2 import raw

    paths = (Box(*each.get_bounds()) for each in page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1))
    boxes = (_upright(box, turns) for box in (*paths, *_struck_by_hand(page)))
    return [box for box in boxes if box.top - box.bottom <= _THICKEST_RULE]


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

    with closing(page.get_textpage()) as layer:
        codes = (raw.FPDFText_GetUnicode(layer, index) for index in range(layer.count_chars()))
        chars = [chr(code) if 0 < code <= 0x10FFFF else " " for code in codes]
        letters = {
            at: Letter(char, Box(*layer.get_charbox(at)), address(raw.FPDFText_GetTextObject(layer, at)))
            for at, char in enumerate(chars)
            if not char.isspace()
        }
        if not letters:
            return
        turns = mode(round(raw.FPDFText_GetCharAngle(layer, at) / (math.pi / 2)) % 4 for at in list(letters)[::10])
        boxes = {at: _upright(Box(*layer.get_charbox(at, loose=True)), turns) for at in letters}
    rules, looks = _rules(page, turns), dict(zip(letters, seen(page, list(letters.values())), strict=True))
    for at, char in enumerate(chars):
        if char in "\r\n":
            continue
        if (box := boxes.get(at)) is None:
            yield None
        elif (look := looks[at]) is not None and box.top - box.bottom >= _SMALLEST_TYPE and not _is_struck(box, rules):
            yield Word(char, box.left, box.right, box.bottom, box.top - box.bottom, look)


def _joined(characters: Sequence[Word]) -> Word:
    def is_raised(char: Word) -> bool:
        return char.height < 0.85 * tallest.height and char.bottom - tallest.bottom > 0.15 * tallest.height

    tallest, text = max(characters, key=lambda char: char.height), ""
    for up, run in groupby(characters, is_raised):
        said = "".join(char.text for char in run)
        text += raised(text, said) if up else said
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    look = max(char.look for char in characters)
    return tallest._replace(text=text, left=characters[0].left, right=characters[-1].right, look=look)


def _unspaced(pieces: list[list[Word]]) -> list[list[Word]]:
    """On a line of mostly lone letters, the usual gap is their spacing, and only a wider one parts words."""
    lone = sum(len(piece) == 1 and piece[0].text.isalpha() for piece in pieces)
    if lone < max(_SPACED_LETTERS, len(pieces) / 2):
        return pieces
    gaps = [after[0].left - before[-1].right for before, after in pairwise(pieces)]
    height = pieces[0][0].height
    widest, joined = min(median_low(gaps) + 0.12 * height, 0.7 * height), [pieces[0]]
    for gap, piece in zip(gaps, pieces[1:], strict=True):
        if -height < gap < widest:
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def words(page: Any) -> list[Word]:
    """In the order in which the file draws them."""
    found: list[list[Word]] = [[]]
    for char in _characters(page):
        if found[-1]:
            last = found[-1][-1]
            size = max(last.height, char.height) if char else 0.0
            near = char and abs(char.bottom - last.bottom) < 0.8 * size and abs(char.left - last.right) < size
            if not near or last.text in _HYPHENS:
                found.append([])
        found[-1] += [char] if char else []
    lines = groupby(filter(None, found), lambda piece: round(piece[0].bottom))
    joined = (_joined(piece) for _, line in lines for piece in _unspaced(list(line)))
    return [word for word in joined if word.text.strip()]
