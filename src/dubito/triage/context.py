"""Lack of context: who, where or when is left to the occasion."""

from collections.abc import Iterator

from dubito.records import Claim
from dubito.triage.reading import Finding, Sentence

# A longer passage mostly explains itself, and flagging each "we" or "last year" in it would flag every quotation.
_SHORT = 20
_BARE = 10


def gaps(claim: Claim, sentences: list[Sentence]) -> list[Finding]:
    """What the claim leaves open, less what its speaker, venue and date supply."""
    length = sum(sentence.length for sentence in sentences)
    if length > 2 * _SHORT:
        return []
    named = any(sentence.names for sentence in sentences)
    found = list(_references(sentences[0], named, length))
    if length <= _SHORT:
        if not named and not claim.speaker:
            found += _standpoint(claim, sentences)
        if not claim.date:
            found += _times(sentences, named)
    if not (found or named or claim.speaker or claim.date or claim.venue) and length <= _BARE:
        found += _unanchored(sentences[0])
    return found


def _references(first: Sentence, named: bool, length: int) -> Iterator[Finding]:
    """Pronouns with nothing before them to refer to. No speaker or date says who "they" are."""
    if first.find("dummy"):
        return
    if match := first.find("pronoun"):
        personal = match["at"] in ("he", "she", "they", "his", "her", "their", "lui", "lei", "loro")
        if personal or not named:
            yield first.finding("pronoun", match)
    elif named or length > _SHORT:
        return
    elif match := first.find("subject"):
        yield first.finding("subject", match)
    elif (match := first.find("stray_pronoun")) and (
        " " in match[0] or sum(verb < match.start() for verb in first.verbs) < 2
    ):
        # In "Cats purr when they are hurt" the pronoun has its noun.
        if match[0] not in ("they", "them") or not first.verbs or match.start() < first.verbs[0]:
            yield first.finding("pronoun", match)


def _standpoint(claim: Claim, sentences: list[Sentence]) -> Iterator[Finding]:
    for key in ("speaker",) if claim.venue else ("place", "speaker", "role"):
        for sentence in sentences:
            if (match := sentence.find(key)) and not (sentence.asks and key != "place"):
                yield sentence.finding(key, match)
                return


def _times(sentences: list[Sentence], named: bool) -> Iterator[Finding]:
    found = [(sentence, period) for sentence in sentences for period in sentence.periods]
    if all(period.relative for _, period in found):
        for sentence, period in found:
            # "Today" mostly means nowadays, and "the last ten years" shifts little from one year to the next.
            loose = period.text.lower() in ("today", "oggi") or (
                named and any(q.start >= period.start and q.end <= period.end for q in sentence.quantities)
            )
            if not loose:
                yield Finding("time", sentence.span(period.start, period.end))
                return


def _unanchored(sentence: Sentence) -> Iterator[Finding]:
    if sentence.periods or sentence.find("general"):
        return
    if match := sentence.find("trend"):
        yield sentence.finding("trend", match)
    elif not sentence.verbs and sentence.quantities:
        yield Finding("trend", sentence.span())
