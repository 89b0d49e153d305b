"""An archive entry as schema.org ClaimReview."""

import json
import re
from typing import Any
from urllib.parse import quote

from dubito.ingest.lists.claimreview import OWN, SUPPLIED, host
from dubito.lexicon import LANGUAGES
from dubito.records import Entry, Label
from dubito.settings.desk import DeskSettings
from dubito.text.words import word_set, words

_FINISHED_HERE = re.compile(r"case-[0-9a-f]{16}")
_SAFE_IN_A_PAGE = str.maketrans({"<": "\\u003c", ">": "\\u003e"})


def as_json(review: dict[str, Any]) -> str:
    """Text that cannot close the script element that it is pasted into."""
    return json.dumps(review, ensure_ascii=False).translate(_SAFE_IN_A_PAGE)


def _speaker(name: str) -> dict[str, str]:
    """The archive does not say what a speaker is. An acronym, a site or a word for a body tells an organisation."""
    bodies = {word for language in LANGUAGES for word in word_set("words", language, "bodies")}
    body = bodies & set(words(name)) or re.fullmatch(r"[A-Z][A-Z\d]{1,4}|\S+\.[a-z]{2,}", name)
    return {"@type": "Organization" if body else "Person", "name": name}


def filled(**properties: Any) -> dict[str, Any]:
    """The properties that have a value."""
    return {key: value for key, value in properties.items() if value is not None}


def _is_own(entry: Entry, desk: DeskSettings) -> bool:
    """A check is someone else's if it names another publisher or, naming none, stands on another site."""
    if entry.publisher:
        return entry.publisher.casefold() in ((desk.name or "").casefold(), host(desk.url))
    return host(entry.url) in (None, host(desk.url)) or bool(_FINISHED_HERE.fullmatch(entry.id or ""))


def supplied(author: dict[str, Any]) -> dict[str, Any]:
    """An author that the entry does not name."""
    return author | {"@id": f"{SUPPLIED}author"}


def _author(entry: Entry, desk: DeskSettings, own: bool) -> dict[str, Any] | None:
    name = entry.publisher or ((desk.name or host(desk.url)) if own else None) or host(entry.url)
    author = {"@type": "Organization", **filled(name=name, url=desk.url if own else None)}
    return (author if entry.publisher else supplied(author)) if name else None


def _rating(entry: Entry, desk: DeskSettings, own: bool) -> dict[str, Any]:
    """`name` keeps the entry's words. The desk's scale is put only on the desk's own checks."""
    rating = {"@type": "Rating", **filled(name=entry.rating, identifier=entry.label)}
    if entry.label is None:
        return rating | {"alternateName": entry.rating or "Not rated"}
    step = desk.words(entry.label)
    if not own:
        return rating | {"alternateName": entry.rating or DeskSettings().words(entry.label)}
    steps = list(dict.fromkeys(map(desk.words, Label)))
    numbers = {"ratingValue": steps.index(step) + 1, "worstRating": 1, "bestRating": len(steps)}
    return rating | {"alternateName": step if desk.scale else entry.rating or step} | numbers


def claim_review(entry: Entry, desk: DeskSettings, *, own: bool = False) -> dict[str, Any]:
    """JSON-LD that imports as the same entry. Another publisher's check keeps their name and their words."""
    own = own or _is_own(entry, desk)
    speaker = _speaker(entry.speaker) if entry.speaker else None
    said = entry.claim_date.isoformat() if entry.claim_date else None
    at_desk = f"{desk.url.partition('#')[0]}{SUPPLIED}{quote(entry.identity, safe='')}" if desk.url else None
    republisher = {"@type": "Organization", **filled(name=desk.name, url=desk.url)} if desk.name else None
    return {"@context": "https://schema.org", "@type": "ClaimReview"} | filled(
        identifier={"@type": "PropertyValue", "propertyID": OWN, **filled(value=entry.id)},
        url=entry.url or at_desk,
        name=entry.title,
        claimReviewed=entry.claim,
        itemReviewed={"@type": "Claim", **filled(author=speaker, datePublished=said)},
        reviewRating=_rating(entry, desk, own),
        author=_author(entry, desk, own),
        datePublished=entry.review_date.isoformat() if entry.review_date else None,
        inLanguage=entry.language,
        sdPublisher=republisher,
    )
