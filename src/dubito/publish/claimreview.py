"""An archive entry as schema.org ClaimReview."""

from typing import Any
from urllib.parse import quote

from dubito.ingest.claimreview import OWN, SUPPLIED, host
from dubito.records import Entry, Label
from dubito.settings.desk import DeskSettings


def _filled(**properties: Any) -> dict[str, Any]:
    return {key: value for key, value in properties.items() if value is not None}


def _is_own(entry: Entry, desk: DeskSettings) -> bool:
    """A check is someone else's if it names another publisher or, naming none, stands on another site."""
    if entry.publisher:
        return entry.publisher.casefold() in ((desk.name or "").casefold(), host(desk.url))
    return host(entry.url) in (None, host(desk.url))


def _author(entry: Entry, desk: DeskSettings) -> dict[str, Any] | None:
    own = _is_own(entry, desk)
    name = entry.publisher or (desk.name if own else None) or host(entry.url)
    mark = {} if entry.publisher else {"@id": f"{SUPPLIED}author"}
    return {"@type": "Organization", **mark, **_filled(name=name, url=desk.url if own else None)} if name else None


def _rating(entry: Entry, desk: DeskSettings) -> dict[str, Any]:
    """`name` keeps the entry's words. The desk's scale is put only on the desk's own checks."""
    rating = {"@type": "Rating", **_filled(name=entry.rating, identifier=entry.label)}
    if entry.label is None:
        return rating | {"alternateName": entry.rating or "Not rated"}
    words = desk.words(entry.label)
    if not _is_own(entry, desk):
        return rating | {"alternateName": entry.rating or DeskSettings().words(entry.label)}
    steps = list(dict.fromkeys(map(desk.words, Label)))
    numbers = {"ratingValue": steps.index(words) + 1, "worstRating": 1, "bestRating": len(steps)}
    return rating | {"alternateName": words if desk.scale else entry.rating or words} | numbers


def claim_review(entry: Entry, desk: DeskSettings, explanation: str | None = None) -> dict[str, Any]:
    """JSON-LD that imports as the same entry. Another publisher's check keeps their name and their words."""
    speaker = {"@type": "Person", "name": entry.speaker} if entry.speaker else None
    said = entry.claim_date.isoformat() if entry.claim_date else None
    at_desk = f"{desk.url.partition('#')[0]}{SUPPLIED}{quote(entry.identity, safe='')}" if desk.url else None
    republisher = {"@type": "Organization", **_filled(name=desk.name, url=desk.url)} if desk.name else None
    return {"@context": "https://schema.org", "@type": "ClaimReview"} | _filled(
        identifier={"@type": "PropertyValue", "propertyID": OWN, **_filled(value=entry.id)},
        url=entry.url or at_desk,
        name=entry.title,
        claimReviewed=entry.claim,
        itemReviewed={"@type": "Claim", **_filled(author=speaker, datePublished=said)},
        reviewRating=_rating(entry, desk) | _filled(ratingExplanation=explanation),
        author=_author(entry, desk),
        datePublished=entry.review_date.isoformat() if entry.review_date else None,
        inLanguage=entry.language,
        sdPublisher=republisher,
    )
