"""schema.org ClaimReview in the many shapes that publishers give it, and Google's digest of it."""

import datetime as dt
import html
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from dubito.errors import InputError
from dubito.ingest.lists.rows import Row, as_text

# Marks what Dubito exported: the text there is exact, and the id and label are to be kept.
OWN = "dubito"
# Marks an author or address that the entry lacked, and the export had to supply.
SUPPLIED = "#dubito-"

_TAG = re.compile(r"</?(?:p|br|b|i|u|em|strong|span|div|a)(?:\s[^<>]*)?/?>", re.IGNORECASE)
Node = dict[str, Any]


def is_a(node: Node, kind: str) -> bool:
    """Whether a node has a type, given in short or as a URL, alone or among others."""
    types = node.get("@type") or node.get("type")
    return any(str(name).lower().endswith(kind.lower()) for name in (types if isinstance(types, list) else [types]))


def nodes_in(value: Any) -> Iterator[Node]:
    """Every object in a JSON value, outermost first."""
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(child, dict | list):
            yield from nodes_in(child)


def reviews_in(value: Any) -> list[Node]:
    """The ClaimReviews in a JSON value, with references such as `{"@id": "#org"}` looked up."""
    nodes = list(nodes_in(value))
    named = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str) and node.keys() - {"@id", "@type"}}

    def resolve(part: Any, depth: int) -> Any:
        if isinstance(part, list):
            return [resolve(item, depth) for item in part]
        if not isinstance(part, dict) or not depth:
            return part
        whole = {**named.get(str(part.get("@id")), {}), **part}
        return {key: resolve(child, depth - 1) if key in _LINKS else child for key, child in whole.items()}

    return [resolve(n, 3) for n in nodes if "claimReviewed" in n or (is_a(n, "ClaimReview") and len(n) > 2)]


_LINKS = ("author", "publisher", "itemReviewed", "reviewRating")


def node(value: Any) -> Node:
    """The first object of a property. A bare string is its name."""
    if isinstance(value, list):
        return node(value[0]) if value else {}
    return value if isinstance(value, dict) else {"name": value} if value else {}


def words(value: Any) -> str | None:
    """The first text of a property, less the HTML that publishing systems leave in it."""
    if isinstance(value, list):
        return next(filter(None, map(words, value)), None)
    if isinstance(value, dict):
        return words(value.get("@value") or value.get("name"))
    # Some systems escape twice. Only whole entities are undone: "R&D" and "?a=1&copy=2" are not any.
    text = as_text(value)
    for _ in range(2):
        text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return " ".join(_TAG.sub(_spaced, text).split()) or None


def _spaced(tag: re.Match[str]) -> str:
    return " " if tag[0].lower().strip("</ >") in ("p", "br") else ""


def day(value: Any) -> dt.date | None:
    """A date in markup. One that cannot be read is left out, since the user cannot correct another's page."""
    from dubito.text.dates import parse_date

    try:
        date = parse_date(text) if (text := words(value)) else None
    except InputError:
        return None
    # The first day of 1970 is how an empty field comes out.
    return date if date and date.year > 1970 else None


def host(url: str | None) -> str | None:
    """The site that an address belongs to."""
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.") or None
    except ValueError:
        return None


def address(value: Any) -> str | None:
    """A property as a URL. Some publishers leave out the scheme."""
    url = words(value.get("@id") or value.get("url") if isinstance(value, dict) else value)
    return f"https://{url.lstrip('/')}" if url and re.match(r"(//)?[\w-]+(\.[\w-]+)+/", url) else url


def organisation(review: Node) -> str | None:
    """Who published a review. The author is often the journalist, even when typed as an organisation."""
    authors = review.get("author")
    for author in map(node, authors if isinstance(authors, list) else [authors]):
        own_page = re.search(r"/(authors?|autor|autore|auteur|staff|team|people)/.", address(author.get("url")) or "")
        if not is_a(author, "Person") and not own_page and (name := words(author)):
            return name
    return words(review.get("publisher"))


def review_row(review: Node, place: str) -> Row:
    """A review's fields. The numeric rating is never read: its direction varies by publisher."""
    if node(review.get("identifier")).get("propertyID") == OWN:
        return _own_row(review, place)
    item, rating = node(review.get("itemReviewed")), node(review.get("reviewRating"))
    seen = node(item.get("firstAppearance") or item.get("appearance"))
    url = address(review.get("url")) or address(review.get("mainEntityOfPage"))
    value = words(rating.get("ratingValue"))
    values = {
        "claim": words(review.get("claimReviewed")) or words(item.get("text")),
        "rating": words(rating.get("alternateName"))
        or words(rating)
        or (value if value and any(map(str.isalpha, value)) else None),
        "title": words(review.get("headline")) or words(review.get("name")),
        "url": url,
        "publisher": organisation(review) or host(url) or words(review.get("author")),
        "speaker": words(item.get("author")) or words(seen.get("author")),
        "claim_date": day(item.get("datePublished")) or day(seen.get("datePublished")),
        "review_date": day(review.get("datePublished")) or day(review.get("dateCreated")),
        "language": words(node(review.get("inLanguage")).get("alternateName") or review.get("inLanguage")),
    }
    return Row(place, values)


def _own_row(review: Node, place: str) -> Row:
    item, rating, author = (node(review.get(key)) for key in ("itemReviewed", "reviewRating", "author"))
    values = {
        "id": node(review["identifier"]).get("value"),
        "claim": review.get("claimReviewed"),
        "rating": rating.get("name"),
        "label": rating.get("identifier"),
        "title": review.get("name"),
        "url": None if SUPPLIED in as_text(review.get("url")) else review.get("url"),
        "supplied_publisher" if SUPPLIED in as_text(author.get("@id")) else "publisher": author.get("name"),
        "speaker": item.get("author"),
        "claim_date": item.get("datePublished"),
        "review_date": review.get("datePublished"),
        "language": review.get("inLanguage"),
    }
    return Row(place, values)


def google_rows(claim: Node, place: str) -> Iterator[Row]:
    """The reviews of one claim in a reply of Google's `claims:search`. Any field may be absent."""
    reviews = claim.get("claimReview")
    for review in map(node, reviews if isinstance(reviews, list) else []):
        publisher = node(review.get("publisher"))
        values = {
            "claim": words(claim.get("text")),
            "rating": words(review.get("textualRating")),
            "title": words(review.get("title")),
            "url": address(review.get("url")),
            "publisher": words(publisher) or words(publisher.get("site")),
            "speaker": words(claim.get("claimant")),
            "claim_date": day(claim.get("claimDate")),
            "review_date": day(review.get("reviewDate")),
            "language": words(review.get("languageCode")),
        }
        yield Row(place, values)
