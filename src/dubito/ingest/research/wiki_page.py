"""A MediaWiki article, with its infobox and tables. A reader of news pages takes those for clutter."""

import datetime as dt
import html
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, takewhile
from typing import Any

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_served
from dubito.ingest.documents.pages import parse_page
from dubito.records import Paragraph
from dubito.records.tables import Table
from dubito.tables.files.inside import page_grid

_INFOBOX = {"infobox", "sinottico"}
_AROUND = {"reference", "references", "reflist", "refbegin", "mw-editsection", "noprint", "metadata", "hatnote", "toc"}
_AROUND |= {"navbox", "sidebar", "avviso", "nota-disambigua", "sortkey", "catlinks", "printfooter", "zim-footer"}
_HEADINGS = ("h1", "h2", "h3", "h4")
_MOST_ROWS, _MOST_TABLES = 500, 12


def _said(element: Any) -> str:
    return " ".join(element.text_content().split()).strip(" ;•")


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _article(tree: Any) -> Any:
    return next(iter(tree.find_class("mw-parser-output")), tree)


def _clean(tree: Any) -> None:
    """Leaves what a reader of the article sees, less notes and navigation. Lines in a cell stay apart."""
    from dubito.ingest.documents.shown import as_shown

    for element in _article(tree).xpath(".//*"):
        if element.tag in ("script", "nav", "footer") or _AROUND & set(element.classes):
            element.drop_tree()
    as_shown(tree)
    for element in tree.xpath("//style"):
        element.drop_tree()
    for element in tree.xpath("//br | //td//div | //th//div | //td//li"):
        element.tail = f"{'; ' if element.tag == 'li' else ' '}{element.tail or ''}"


def _infobox(table: Any, title: str) -> Iterator[str]:
    """A row with a bullet belongs to the heading or the label above it."""
    group = ""
    for row in table.xpath(".//tr[not(.//tr)]"):
        cells = row.xpath("./th | ./td")
        label, *values = [_said(cell) for cell in cells] or [""]
        under = bool(cells) and cells[0].text_content().lstrip().startswith("•")
        if any(values):
            yield f"{_joined(title, group if under else '', label)}: {_joined(*values)}"
        if not under and cells and cells[0].tag == "th":
            group = label


def _or_left(left: str, own: str) -> str:
    return own or left


def _rows(table: Any, title: str) -> Iterator[str]:
    """Each row with the headers of its columns, so that it can be quoted alone."""
    grid = [[cell.strip() for cell in row] for row in page_grid(table)]
    heads = len(list(takewhile(lambda row: not row.xpath("./td"), table.xpath("./tr | ./*/tr"))))
    spanned = [list(accumulate(row, _or_left)) for row in grid[:heads]]
    part = ""
    for row in grid[heads:_MOST_ROWS]:
        if len(row) > 1 and not any(row[1:]):
            part = row[0]
        elif any(row):
            names = (" ".join(dict.fromkeys(own[at] for own in spanned if at < len(own))) for at in range(len(row)))
            cells = (f"{name}: {cell}".lstrip(": ") for name, cell in zip(names, row, strict=True) if cell)
            yield f"{_joined(title, part)}. {'; '.join(cells)}"


def _figures(table: Any, title: str, source: str) -> list[Table]:
    from lxml.html import tostring

    page = f"<html><body><h1>{html.escape(title)}</h1>{tostring(table, encoding='unicode', with_tail=False)}"
    with suppress(InputError):
        return [each for each in read_served(page.encode(), "text/html", source) if isinstance(each, Table)]
    return []


def read_wiki_page(data: bytes, source: str, date: dt.date | None, title: str = "") -> list[Paragraph]:
    """The paragraphs, each row of a table as one more, and then the tables of figures."""
    tree = parse_page(data, source)
    title = title or next(map(_said, tree.xpath("(//h1)[1] | //title[not(//h1)]")), "")
    _clean(tree)
    texts, tables, heading = list[str](), list[tuple[Any, str]](), ""
    for element in _article(tree).xpath(".//*[not(ancestor::table or ancestor::li or ancestor::dd)]"):
        if element.tag in _HEADINGS:
            heading = _said(element)
        elif element.tag in ("p", "li", "dd", "figcaption"):
            texts.append(_said(element))
        elif element.tag == "table" and _INFOBOX & set(element.classes):
            texts += _infobox(element, title)
        elif element.tag == "table":
            for table in element.xpath("descendant-or-self::table[not(.//table)]"):
                about = _joined(*dict.fromkeys([title, heading, *map(_said, table.xpath("./caption"))]))
                texts += _rows(table, about)
                tables.append((table, about))
    found = [Paragraph(source=source, paragraph=0, text=text) for text in texts if text]
    found += [each for table, about in tables[:_MOST_TABLES] for each in _figures(table, about, source)]
    if not found:
        raise InputError("it has no text")
    return [each.model_copy(update={"paragraph": at, "date": date}) for at, each in enumerate(found)]
