"""Saved web pages, and the ClaimReview markup in them."""

import datetime as dt
import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from dubito.errors import InputError
from dubito.ingest.files import decode
from dubito.ingest.lists.claimreview import (
    address,
    day,
    host,
    is_a,
    nodes_in,
    organisation,
    review_row,
    reviews_in,
    words,
)
from dubito.ingest.lists.jsonfiles import too_deep
from dubito.ingest.lists.rows import Row
from dubito.limits import MAX_PAGE, check_size

PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_OPENS_AS_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|script|!--)", re.IGNORECASE)
_WRAPPER = re.compile(
    r"^\s*(?://|/\*)?\s*(?:<!--|<!\[CDATA\[)\s*(?:\*/)?|(?://|/\*)? ?(?:-->|\]\]>) ?(?:\*/)?\s*$|;\s*$"
)


def is_page(data: bytes) -> bool:
    """Whether a file opens as HTML does."""
    return bool(_OPENS_AS_PAGE.match(data))


def parse_page(data: bytes, name: str) -> Any:
    """A page as an lxml tree."""
    from lxml import etree
    from lxml import html as lxml_html

    check_size(name, len(data), MAX_PAGE)
    parser = lxml_html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        tree = lxml_html.document_fromstring(decode(data, name, declared=True).encode(), parser)
    except etree.ParserError as error:
        raise InputError(f"{name} is an empty page. Save it again from the browser.") from error
    if any("depth" in fault.message for fault in parser.error_log):
        raise InputError(f"{name} has too many unclosed tags to be read whole. Save it again from the browser.")
    return tree


def _json_ld(tree: Any) -> Iterator[Any]:
    """Each script that can be read. Publishers' templates leave comments, raw line ends and last commas in them."""
    import jstyleson

    for script in tree.xpath("//script[contains(translate(@type, 'LDJSON', 'ldjson'), 'ld+json')]"):
        source = _WRAPPER.sub("", script.text or "").replace("\\'", "'")
        for load, text in ((json.loads, source), (jstyleson.loads, source), (json.loads, html.unescape(source))):
            try:
                value = load(text, strict=False)
            except (ValueError, RecursionError):
                continue
            if not too_deep(value):
                yield value
            break


def _microdata(tree: Any) -> list[Any]:
    from extruct.uniform import _umicrodata_microformat
    from extruct.w3cmicrodata import MicrodataExtractor

    if not tree.xpath("//*[contains(@itemtype, 'ClaimReview')]"):
        return []
    return list(_umicrodata_microformat(MicrodataExtractor().extract_items(tree, ""), "http://schema.org"))


def _about_page(tree: Any, markup: list[Any]) -> dict[str, Any]:
    """What the page says of itself, for the fields that its review leaves out."""

    def first(*paths: str) -> str | None:
        return words([str(found) for path in paths for found in tree.xpath(path)])

    def meta(key: str) -> str:
        return f"//meta[@property='{key}' or @name='{key}']/@content"

    published = [
        *map(meta, ("article:published_time", "date", "DC.date")),
        "//*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime",
        "(//article//time)[1]/@datetime",
    ]
    articles = [
        n for n in nodes_in(markup) if any(is_a(n, kind) for kind in ("Article", "Posting", "WebPage", "ClaimReview"))
    ]
    return {
        "title": first(meta("og:title"), "//title/text()"),
        "url": address(first("//link[@rel='canonical']/@href", meta("og:url"))),
        "publisher": first(meta("og:site_name")) or words([article.get("publisher") for article in articles]),
        "review_date": day([a.get("datePublished") for a in articles]) or day(first(*published)),
        "language": first("/html/@lang", meta("og:locale")),
    }


def page_date(tree: Any) -> dt.date | None:
    """When a page says that it was published. Dates in its text or its address are not guessed from."""
    date: dt.date | None = _about_page(tree, list(_json_ld(tree)))["review_date"]
    return date


def page_rows(data: bytes, name: str) -> Iterator[Row]:
    """The reviews on a page, as JSON-LD or microdata. One that is given both ways comes once."""
    tree = parse_page(data, name)
    markup = [*_json_ld(tree), *_microdata(tree)]
    reviews = reviews_in(markup)
    if not reviews:
        raise InputError(f"{name} has no ClaimReview markup that can be read. Add its check by a table instead.")
    page, seen = _about_page(tree, markup), set()
    for number, review in enumerate(reviews, 1):
        row = review_row(review, f"review {number}")
        values = dict(row.values)
        if "id" not in values:
            if (values["url"] or "").startswith("/") and host(page["url"]):
                values["url"] = urljoin(page["url"], values["url"])
            # A list of other pages' reviews says nothing of their titles or dates.
            if len({address(each.get("url")) for each in reviews}) == 1:
                values |= {key: value for key, value in page.items() if not values[key]}
            values["publisher"] = organisation(review) or page["publisher"] or values["publisher"]
        if (key := tuple(map(row.text, ("claim", "rating")))) not in seen:
            seen.add(key)
            yield replace(row, values=values)
