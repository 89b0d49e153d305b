"""The article on a web page, without what surrounds it."""

import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from dubito.ingest.documents.caveats import with_caveats
from dubito.ingest.documents.pages import page_date, parse_page
from dubito.ingest.documents.prose import Document
from dubito.records.tables import Table
from dubito.tables.files.inside import FOOTNOTE, NOTES_AFTER, caption, marked_text, page_grid

_NAMED = "contains(concat(' ', @id, ' ', @class, ' '), ' {} ')"
# Trafilatura knows these too, but on a short page it falls back to all the text there is.
_AROUND = " | ".join(
    [
        "//nav | //footer | //aside | //script | //style | //noscript | //template | //*[@role='navigation']",
        *(f"//body//*[{_NAMED.format(n)}]" for n in ("comments", "comment", "commenti", "menu", "cookie-banner")),
    ]
)
_PROSE = """//body//*[self::p or self::li or self::dd or self::figcaption or self::div or self::aside or self::footer]
    [not(.//p or .//li or .//div or .//table or ancestor::nav or ancestor::table[not(.//table)])]"""
_NESTING = 40


def _flatten(tree: Any) -> None:
    """Tags that are never closed nest deeper with each paragraph, past what a stack allows."""
    from lxml import etree

    for element in tree.xpath(f"//*[self::div or self::span or self::font or self::b][ancestor::*[{_NESTING}]]"):
        if element.tag == "div" and (element.text or "").strip():
            element.insert(0, own := element.makeelement("p"))
            own.text, element.text = element.text, None
        element.tag = "unclosed"
    etree.strip_tags(tree, "unclosed")


def _said(elements: list[Any]) -> list[str]:
    return [text for element in elements if (text := " ".join(element.text_content().split()))]


def _after(table: Any) -> list[str]:
    """The paragraphs under a table, up to the next heading or table. It may be wrapped in elements of its own."""
    while table.getnext() is None and not (table.tail or "").strip() and table.getparent().tag in ("div", "figure"):
        table = table.getparent()
    found = [table.tail or ""]
    for sibling in islice(table.itersiblings("*"), NOTES_AFTER):
        if sibling.xpath("self::h1 | self::h2 | self::h3 | self::h4 | descendant-or-self::table"):
            break
        parts = [] if sibling.tag in ("script", "style", "nav") else sibling.xpath(".//li | .//p") or [sibling]
        found += [*map(marked_text, parts), sibling.tail or ""]
    return [text for each in found if (text := " ".join(each.split())) and "©" not in text]


def _take_tables(tree: Any, name: str, under: dict[Any, list[str]]) -> Iterator[Table]:
    """The tables of figures, which are taken off the page so that their rows are not read as prose."""
    for number, element in enumerate(tree.xpath("//table[not(.//table)]"), 1):
        from dubito.tables.grids.building import from_rows

        own = _said(element.xpath("./caption | parent::figure/figcaption"))
        heading = _said(element.xpath("preceding::*[self::h1 or self::h2 or self::h3 or self::h4][1]"))
        before = _said(element.xpath("preceding-sibling::*[1][self::p]"))
        title, around = caption(own or heading or before), [caption(before), *heading, *_said(tree.xpath("//title"))]
        looks, after = dict[tuple[int, int], str](), under.get(element, [])
        grid = page_grid(element, looks)
        if found := from_rows(
            grid, name, caption=title, around=[*own, *around], after=after, looks=looks, sheet=str(number)
        ):
            element.drop_tree()
            yield from found


def read_article(data: bytes, name: str, folder: Path | None = None, *, wary: bool = False) -> Document:
    """Paragraphs, tables, and the date of publication if the page states one. A saved page has a `folder`.

    If it lacks a style sheet, a `wary` reading leaves out what that could be hiding. Such text may still stop a sum.
    """
    with warnings.catch_warnings(action="ignore"):  # it misses a proxy library that is of no use here
        import trafilatura

    from dubito.ingest.documents.shown import as_shown, sections_apart, set_apart

    tree = parse_page(data, name)
    date = page_date(tree)
    complete = as_shown(tree, folder)
    under = {table: _after(table) for table in tree.xpath("//table[not(.//table)]")}
    said = [marked_text(each) for each in tree.xpath(_PROSE)] if under else []
    for element in tree.xpath(_AROUND):
        element.drop_tree()
    _flatten(tree)
    sections = list(sections_apart(tree)) if wary and not complete else []
    for element in sections:
        element.drop_tree()
    unsure = list(set_apart(tree)) if wary and not complete else []
    tables = with_caveats(list(_take_tables(tree, name, under)), said)
    for element in unsure:
        element.drop_tree()
    for element in tree.xpath(f"//*[@{FOOTNOTE}]"):
        element.drop_tag()
    blocks = [" ".join(block.text_content().split()) for block in tree.iter("p", "li", "h1", "h2", "h3", "h4")]
    lines = (trafilatura.extract(tree, include_comments=False, include_tables=True) or "").split("\n")
    # That fallback also runs the paragraphs together.
    if len(lines) == 1 and len(kept := [block for block in blocks if block and block in lines[0]]) > 1:
        lines = kept
    texts = [text for line in lines if (text := line.removeprefix("- ").strip("| ")).strip("-| ")]
    return Document(texts, date=date, tables=tables, unsure=_said([*sections, *unsure]))
