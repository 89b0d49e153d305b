"""PDF files. A PDF has lines and no paragraphs, so those are told from the layout."""

import re
import statistics
import threading
from contextlib import closing
from itertools import pairwise
from typing import Any

from dubito.errors import InputError
from dubito.ingest.limits import MAX_PDF_PAGES
from dubito.ingest.prose import Document, ends_sentence
from dubito.ingest.tables.inside import Word, caption, pdf_grids
from dubito.records.tables import Table

_PDFIUM = threading.Lock()  # it is not thread-safe
_ENDS_IN_NUMBER = re.compile(r"\d ?[%*)a-z]?$")
_BROKEN_WORD = re.compile("(.?)[\x02\ufffe\xad] ?(?=(.?))")


def _boxed(layer: Any, text: str, pattern: str) -> list[Word]:
    boxed = []
    for found in re.finditer(pattern, text):
        left, bottom, _, top = layer.get_charbox(found.start(), loose=True)
        words = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        boxed.append(Word(words, left, layer.get_charbox(found.end() - 1)[2], bottom, top - bottom))
    return boxed


def _lines(page: Any) -> tuple[list[Word], list[Word]]:
    """A page's lines and, if several end in a number as a table's do, its words."""
    from pypdfium2 import raw

    with closing(page), closing(page.get_textpage()) as layer:
        codes = [raw.FPDFText_GetUnicode(layer, index) for index in range(layer.count_chars())]
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
        # PDFium marks a hyphen at the end of a line, and gives no line end there.
        lines = _boxed(layer, text, r"\S(?:[^\r\n\x02\ufffe]*[^\s\x02\ufffe])?[\x02\ufffe]?")
        tabular = sum(bool(_ENDS_IN_NUMBER.search(line.text)) for line in lines) > 1
        return lines, _boxed(layer, text, r"\S+") if tabular else []


def _page(page: Any, name: str, number: int, opening: list[str]) -> tuple[list[str], list[Table]]:
    """Its paragraphs, less the rows of its tables of figures. `opening` is the document's first paragraph."""
    (lines, words), tables = _lines(page), list[Table]()
    for grid, top, bottom in pdf_grids(words):
        from dubito.ingest.tables.building import from_rows

        before = _paragraphs([line for line in lines if line.bottom > top + line.height / 2])
        if found := from_rows(grid, name, caption=caption(before), around=opening or before[:1], page=number):
            lines = [line for line in lines if not bottom - line.height / 2 < line.bottom < top + line.height / 2]
            tables += found
    return _paragraphs(lines), tables


def _mend(broken: re.Match[str]) -> str:
    """The hyphen goes from "statis-tics" and stays in "COVID-19"."""
    return broken[1] if broken[1].isalpha() and broken[2].islower() else f"{broken[1]}-"


def _paragraphs(lines: list[Word]) -> list[str]:
    if not lines:
        return []
    drops = sorted(a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom - b.bottom > a.height / 2)
    pitch = drops[len(drops) // 4] if drops else 0.0
    width = statistics.median_high(line.right - line.left for line in lines)
    texts = [lines[0].text]
    for above, line in pairwise(lines):
        drop = above.bottom - line.bottom
        apart = drop > 1.3 * pitch or abs(above.height - line.height) > 0.15 * line.height
        stops = drop < 0 or drop > 1.7 * line.height or above.right - above.left < 0.8 * width
        indented = line.left - above.left > line.height / 2
        ended = ends_sentence(above.text)
        if (apart and (ended or not line.text[0].islower())) or (ended and (stops or indented)):
            texts.append(line.text)
        else:
            texts[-1] += f" {line.text}"
    return [_BROKEN_WORD.sub(_mend, text) for text in texts]


def read_pdf(data: bytes, name: str) -> Document:
    """Each paragraph with its page. Pages that are only pictures are named in `scanned`."""
    import pypdfium2

    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PDF_PAGES:
                raise InputError(f"{name} is over the limit of {MAX_PDF_PAGES:,} pages. Split it.")
            pages, tables = dict[int, list[str]](), list[Table]()
            for number, page in enumerate(pdf, 1):
                pages[number], found = _page(page, name, number, pages.get(1, [])[:1])
                tables += found
            blank = [n for n, texts in pages.items() if not texts and all(table.page != n for table in tables)]
            scanned = [n for n in blank if any(True for _ in pdf[n - 1].get_objects())]
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name} is a damaged PDF or needs a password. Save a copy that opens freely.") from error
    numbers = [number for number, texts in pages.items() for _ in texts]
    return Document([text for texts in pages.values() for text in texts], numbers, scanned=scanned, tables=tables)
