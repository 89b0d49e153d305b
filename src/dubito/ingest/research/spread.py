"""The claim's own origin, and the pages that only repeat it."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from dubito.ingest.lists.claimreview import host
from dubito.ingest.research.sites import is_social
from dubito.records import Claim, Paragraph
from dubito.records.research import Spread
from dubito.text.cues import cues_in
from dubito.text.sentences import sentences
from dubito.text.social import clean
from dubito.text.words import fold, stem, stems, words

# The share of the claim's content words from which a text carries it, and from which it is on its topic.
_CARRIES, _ON_TOPIC = 0.6, 0.25
# Fewer words than this are the same by chance.
_FEWEST_WORDS = 5
# A repeat keeps this share of the claim's words, and puts at most so many of its own among them.
_KEPT, _PUT_IN = 0.7, 2
_NEIGHBOURS, _SHOWN = 2, 400
# With its apostrophe, so that "didn't" stays a negation.
_WORD = re.compile(r"\w+(?:'\w+)*")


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
    """The claim in its own words, with no more on its topic, and no finding or denial beside it."""
    parts = [part for part in _sentences(clean(claim.text), claim.language) if len(part) >= _FEWEST_WORDS]
    rest, echoes = [], set()
    for at, text in enumerate(texts):
        left = []
        for said in _sentences(text, claim.language):
            for part in parts:
                if (differences := _beside(part, said, claim.language)) is not None:
                    said = differences
                    echoes.add(at)
            left += said
        rest.append(" ".join(left))
    near = " ".join(text for at, text in enumerate(rest) if any(abs(at - echo) <= _NEIGHBOURS for echo in echoes))
    weighs = any(cues_in(near, claim.language, kind) for kind in ("assessing", "finding", "negations"))
    return bool(echoes) and not weighs and max(_shares(rest, claim)) < _ON_TOPIC


def _sentences(text: str, language: str) -> list[list[str]]:
    return [_WORD.findall(fold(text[span.start : span.end])) for span in sentences(text, language)]


def _beside(claimed: list[str], said: list[str], language: str) -> list[str] | None:
    """The words that a repeat adds, and the small ones that it drops ("not"). None if the sentence is no repeat.

    A word in place of another may be a correction, so such a sentence stays evidence.
    """
    one, other = ([stem(word, language) for word in each] for each in (claimed, said))
    kept, differences = 0, []
    for change, start, end, first, last in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        if change == "replace" or (change == "insert" and 0 < start < len(claimed) and last - first > _PUT_IN):
            return None
        if change == "equal":
            kept += end - start
        else:
            differences += said[first:last] + [word for word in claimed[start:end] if not stems(word, language)]
    return differences if kept >= max(_KEPT * len(claimed), _FEWEST_WORDS) else None
