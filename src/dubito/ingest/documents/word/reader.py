"""Word files, as they read with tracked changes accepted, and without hidden or struck-out text."""

from collections.abc import Iterator
from io import BytesIO
from itertools import count, groupby, islice, takewhile
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from dubito.errors import InputError
from dubito.ingest.documents.caveats import with_caveats
from dubito.ingest.documents.prose import Document
from dubito.ingest.documents.raised import raised
from dubito.ingest.documents.word.looks import Look, Styles, W, is_unseen, paint
from dubito.ingest.files import check_unpacked
from dubito.lexicon import say
from dubito.limits import MAX_WORD_MARKUP, MB
from dubito.records.tables import Table
from dubito.tables.files.inside import NOTES_AFTER, Grid, caption

_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WIDEST = 63  # Word's own limit on columns
_TWIPS_A_SPACE = 55
# Moved text and the older twin of a text box would each come twice.
_LEFT_OUT = ("moveFrom", "del", "Fallback")
_STYLED = ("tbl", "tc", "p", "r", "txbxContent")


def _kind(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _within(element: Any, kinds: tuple[str, ...], styles: Styles, look: Look) -> Iterator[tuple[Any, Look]]:
    """The outermost elements of these kinds, each with the look inside it."""
    for child in element:
        kind = _kind(child)
        if len(child) and kind not in _LEFT_OUT and not kind.endswith("Pr"):
            own = styles.inside(child, look) if kind in _STYLED else look
            yield from [(child, own)] if kind in kinds else _within(child, kinds, styles, own)


def _runs(element: Any, styles: Styles, around: Look) -> Iterator[tuple[bool, str]]:
    """Whether each is raised, and its text. A run may hold a text box."""
    for run, look in _within(element, ("r",), styles, around):
        if not is_unseen(look):
            said = "".join(part.text or "" if part.tag == W + "t" else _MARKS.get(_kind(part), "") for part in run)
            yield look.get("vertAlign") == "superscript", said
        for paragraph, own in _within(run, ("p",), styles, look):
            yield False, f" {_text(paragraph, styles, own)} "


def _spaced(paragraph: Any, styles: Styles, look: Look) -> str:
    text = ""
    for is_raised, runs in groupby(_runs(paragraph, styles, look), lambda run: run[0]):
        said = "".join(own for _, own in runs)
        text += raised(text, said) if is_raised else said
    return text


def _text(paragraph: Any, styles: Styles, look: Look) -> str:
    return _spaced(paragraph, styles, look).strip()


def _grid(table: Any, styles: Styles, look: Look) -> tuple[Grid, dict[tuple[int, int], str]]:
    """Its texts, and the colours and slant of each. A merged cell's text stands in its first column."""
    grid, painted = Grid(), {}
    for row, _ in _within(table, ("tr",), styles, look):
        grid.append([])
        for cell, own in _within(row, ("tc",), styles, look):
            runs = (its for run, its in _within(cell, ("r",), styles, own) if run.findtext(W + "t", "").strip())
            painted[len(grid), len(grid[-1]) + 1] = paint(next(runs, own), look)
            grid[-1] += _cell(cell, styles, own)
    return grid, painted


def _cell(cell: Any, styles: Styles, look: Look) -> list[str]:
    """Its text keeps the spaces that it is set in by."""
    paragraphs = list(_within(cell, ("p",), styles, look))
    said = " ".join(filter(str.strip, (_spaced(paragraph, styles, own) for paragraph, own in paragraphs)))
    indent, span = paragraphs[0][1].get("ind", "") if paragraphs else "", look.get("gridSpan", "")
    spaces = " " * (int(indent[:4]) // _TWIPS_A_SPACE if indent.isdecimal() else 0)
    return [spaces + said.rstrip(), *[""] * (min(int(span) if span.isdecimal() else 1, _WIDEST) - 1)]


def _after(table: Any, styles: Styles) -> list[str]:
    """The paragraphs under a table, as far as the next one's caption."""
    following = list(islice(table.itersiblings(W + "p", W + "tbl"), NOTES_AFTER))
    own = list(takewhile(lambda block: _kind(block) == "p", following))
    texts = [text for each in own if (text := _text(each, styles, styles.inside(each, styles.page)))]
    if len(own) < len(following) and texts and not texts[-1].endswith("."):
        texts.pop()
    if table.find(f".//{W}footnoteReference") is not None:
        texts.append(say("tables", "en", "no_footnotes"))
    return texts


def _figures(
    table: Any, styles: Styles, look: Look, name: str, before: list[str], number: int
) -> tuple[list[Table], Grid]:
    from dubito.tables.grids.building import from_rows

    (grid, painted), after = _grid(table, styles, look), _after(table, styles)
    return from_rows(
        grid, name, caption=caption(before), around=before[:1], after=after, looks=painted, sheet=str(number)
    ), grid


def read_word(data: bytes, name: str) -> Document:
    """The body's paragraphs. In a table with no figures each row is one, with its cells parted by bars."""
    import docx
    from lxml.etree import XMLSyntaxError

    from dubito.ingest.documents.word.shapes import blank_out

    file = BytesIO(data)
    check_unpacked(file, name)
    if sum(each.file_size for each in ZipFile(file).infolist() if each.filename.endswith(".xml")) > MAX_WORD_MARKUP:
        raise InputError(f"{name} has over {MAX_WORD_MARKUP // MB} MB of text and formatting once unpacked. Split it.")
    try:
        document = docx.Document(file)
    except (KeyError, ValueError, BadZipFile, ZlibError, XMLSyntaxError) as error:
        raise InputError(f"{name} is not a Word file that can be opened. Save it as .docx, PDF or text.") from error
    covered = blank_out(document.element.body)
    styles, texts, tables, numbers = Styles(document), list[str](), list[Table](), count(1)
    for block, look in _within(document.element.body, ("p", "tbl"), styles, styles.page):
        if _kind(block) == "p":
            texts += filter(None, [_text(block, styles, look)])
            continue
        found, grid = _figures(block, styles, look, name, texts, next(numbers))
        tables += found
        texts += filter(None, (" | ".join(filter(None, map(str.strip, row))) for row in grid if not found))
    return Document(texts, tables=with_caveats(tables, texts), covered=covered)
