"""PDF files. Pages that are only pictures are recognised."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import pairwise, takewhile
from typing import Any

from dubito.errors import InputError
from dubito.ingest.documents import layout, pictures
from dubito.ingest.documents.caveats import with_caveats
from dubito.ingest.documents.pdf import text as pdf_text
from dubito.ingest.documents.prose import Document
from dubito.limits import MAX_PDF_PAGES, MAX_SCANNED_PAGES
from dubito.records.tables import Table
from dubito.tables.files.inside import NOTES_AFTER, Word, caption, pdf_grids

_PDFIUM = threading.RLock()  # it is not thread-safe
_ENDS_IN_NUMBER = re.compile(r"\d ?[%*)a-z]?$")
# A scanner may stamp a number or its name on the page.
_STAMPED_WORDS = 8


def _is_scan(page: Any, words: list[Word]) -> bool:
    from pypdfium2 import raw

    if not words:
        return any(each.type != raw.FPDF_PAGEOBJ_TEXT for each in page.get_objects())
    boxes = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    half = page.get_width() * page.get_height() / 2
    return len(words) <= _STAMPED_WORDS and any((right - left) * (top - low) > half for left, low, right, top in boxes)


def _recognised(pdf: Any, name: str, number: int) -> list[layout.Row]:
    with _PDFIUM, closing(pdf[number - 1]) as page:
        picture = page.render(scale=pictures.PAGE_PIXELS / max(page.get_size())).to_pil().copy()
    return pictures.recognise(picture, name)


def _is_tabular(row: layout.Row) -> bool:
    return any(right.left - left.right > 2 * left.height for left, right in pairwise(row))


def _take_tables(rows: list[layout.Row], name: str, number: int, opening: list[str]) -> Iterator[Table]:
    """The tables of figures, whose rows are taken off the page. `opening` is the document's first paragraph."""
    if sum(bool(_ENDS_IN_NUMBER.search(row[-1].text)) for row in rows) < 2:
        return
    for grid, looks, top, bottom in pdf_grids([word for row in rows for word in row]):
        from dubito.tables.grids.building import from_rows

        above = [layout.line(row) for row in rows if row[0].bottom > top + row[0].height / 2]
        before = [text for _, text in layout.paragraphs({number: layout.blocks(above)})]
        under = [row for row in rows if row[0].bottom < bottom - row[0].height / 2]
        below = [layout.line(row) for row in takewhile(lambda row: not _is_tabular(row), under)]
        after = [text for _, text in layout.paragraphs({number: layout.blocks(below)})][:NOTES_AFTER]
        around = opening or before[:1]
        found = from_rows(grid, name, caption=caption(before), around=around, after=after, looks=looks, page=number)
        if found:
            rows[:] = [row for row in rows if not bottom - row[0].height / 2 < row[0].bottom < top + row[0].height / 2]
            yield from found


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Any]:
    import pypdfium2

    try:
        with _PDFIUM:
            pdf = pypdfium2.PdfDocument(data)
        try:
            yield pdf
        finally:
            with _PDFIUM:
                pdf.close()
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name} is a damaged PDF or needs a password. Save a copy that opens freely.") from error


def _pages(pdf: Any, name: str) -> tuple[dict[int, list[layout.Row]], list[int]]:
    """The rows of each page that has text, and the numbers of the scanned ones."""
    typeset, scans = {}, []
    with _PDFIUM:
        if len(pdf) > MAX_PDF_PAGES:
            raise InputError(f"{name} is over the limit of {MAX_PDF_PAGES:,} pages. Split it.")
        for number, page in enumerate(pdf, 1):
            with closing(page):
                if _is_scan(page, words := pdf_text.words(page)):
                    scans.append(number)
                elif words:
                    typeset[number] = layout.rows(words)
    if len(scans) > MAX_SCANNED_PAGES and not typeset:
        raise InputError(f"{name} has {len(scans):,} scanned pages and the limit is {MAX_SCANNED_PAGES}. Split it.")
    return typeset, scans


def read_pdf(data: bytes, name: str) -> Document:
    """Each paragraph with its page. Figures that were recognised are never computed on as a table."""
    with _opened(data, name) as pdf:
        typeset, scans = _pages(pdf, name)
        unread = scans if len(scans) > MAX_SCANNED_PAGES else []
        seen = {number: _recognised(pdf, name, number) for number in scans if not unread}
    unread = unread or [number for number, rows in seen.items() if not rows]
    pages, tables, opening = dict[int, list[layout.Block]](), list[Table](), list[str]()
    for number, rows in layout.without_furniture(typeset).items():
        tables += _take_tables(rows, name, number, opening)
        pages[number] = layout.blocks(layout.in_reading_order(rows))
        opening = opening or [text for _, text in layout.paragraphs(pages)][:1]
    found = sorted([*layout.paragraphs(pages), *pictures.paragraphs(seen)], key=lambda each: each[0])
    numbers, texts = [number for number, _ in found], [text for _, text in found]
    recognised = frozenset(at for at, number in enumerate(numbers) if number in seen)
    return Document(texts, numbers, unread=unread, tables=with_caveats(tables, texts), recognised=recognised)
