"""The claim's own origin, and the pages that only repeat it."""

from collections.abc import Iterable, Sequence

from dubito.ingest.lists.claimreview import host
from dubito.ingest.research.sites import is_social
from dubito.records import Claim, Paragraph
from dubito.records.research import Spread
from dubito.text.cues import cues_in
from dubito.text.sentences import sentences
from dubito.text.social import clean
from dubito.text.words import stems, words

# The share of the claim's content words from which a text carries it, and from which it is on its topic.
_CARRIES, _ON_TOPIC = 0.6, 0.25
# Fewer words than this are the same by chance.
_VERBATIM = 5
_NEIGHBOURS, _SHOWN = 2, 400


def _shares(texts: Iterable[str], claim: Claim) -> list[float]:
    claimed = set(stems(clean(claim.text), claim.language))
    return [len(claimed.intersection(stems(text, claim.language))) / max(len(claimed), 1) for text in texts]


def post(claim: Claim, address: str, preview: str) -> Spread | None:
    """A post on social media that carries the claim, going by the search engine's excerpt."""
    if max(_shares([preview], claim)) < _CARRIES:
        return None
    return Spread(source=address, kind="origin" if _is_own(claim, address) else "post", text=preview[:_SHOWN])


def _is_own(claim: Claim, address: str) -> bool:
    """The venue, or a site or an account that has the speaker's name."""
    path = address.partition("://")[2].split("/")
    names = {"".join(words(part)) for part in (path[1:2] if is_social(address) else (host(address) or "").split("."))}
    name = words(claim.speaker or "")
    spelt = {"".join(name), "".join(name[1:] if name[:1] in (["the"], ["il"], ["la"]) else name)}
    venues = [word.partition("://")[2].rstrip("/.,") for word in (claim.venue or "").split()]
    return "/".join(path).rstrip("/") in venues or not names.isdisjoint(spelt - {""})


def spread(claim: Claim, page: Sequence[Paragraph], primary: bool) -> Spread | None:
    """What a page is to the claim, if it is no evidence. A primary source may well state a fact in the same words."""
    shares = _shares((each.text for each in page), claim)
    best = page[shares.index(max(shares))]
    if max(shares) < _CARRIES:
        return None
    if _is_own(claim, best.source):
        return Spread(source=best.source, kind="origin", text=best.text[:_SHOWN], date=best.date)
    if not primary and _only_repeats(claim, [each.text for each in page]):
        return Spread(source=best.source, kind="repeat", text=best.text[:_SHOWN], date=best.date)
    return None


def _only_repeats(claim: Claim, texts: Sequence[str]) -> bool:
    """The claim word for word, with no more on its topic, and no finding or denial beside it."""
    typed = clean(claim.text)
    parts = [words(typed[span.start : span.end]) for span in sentences(typed, claim.language)]
    said = [f" {' '.join(part)} " for part in parts if len(part) >= _VERBATIM]
    rest, echoes = [f" {' '.join(words(text))} " for text in texts], set()
    for part in said:
        echoes |= {at for at, text in enumerate(rest) if part in text}
        rest = [text.replace(part, " ") for text in rest]
    beside = " ".join(text for at, text in enumerate(rest) if any(abs(at - echo) <= _NEIGHBOURS for echo in echoes))
    weighs = any(cues_in(beside, claim.language, kind) for kind in ("assessing", "finding", "negations"))
    return bool(echoes) and not weighs and max(_shares(rest, claim)) < _ON_TOPIC
