"""Lack of context: who, where or when is left to the occasion."""

from collections.abc import Iterator

from dubito.records import Claim
from dubito.text.words import word_set
from dubito.triage.reading import Flaw, KindsOf, Sentence

# A longer passage mostly explains itself, and flagging each "we" or "last year" in it would flag every quotation.
_SHORT = 20
_BARE = 10
_PERSONAL = ("he", "she", "they", "his", "her", "their", "lui", "lei", "loro")
# The chance of leaning on other words below which a pronoun is taken to point inside its own sentence.
_POSSIBLY = 0.15


def dangling(sentences: list[Sentence], kinds: KindsOf) -> list[Flaw]:
    """A word with nothing to refer to. No speaker or date says who "they" are."""
    first = sentences[0]
    # In "Says he cut taxes", he is the speaker.
    if _length(sentences) > 2 * _SHORT or first.find("reported"):
        return []
    if (opening := first.find("pronoun")) and opening["at"] in _PERSONAL:
        return [first.finding("pronoun", opening)]
    if _is_named(sentences):
        return []
    pointers = [("pronoun", opening), ("subject", first.find("subject")), ("pronoun", first.find("stray_pronoun"))]
    found = [first.finding(message, match) for message, match in pointers if match][:1]
    return found if found and kinds(first)["leaning"] > _POSSIBLY else []


def occasion(claim: Claim, sentences: list[Sentence]) -> list[Flaw]:
    """What only the speaker, the venue or the date can tell, less those that the claim comes with."""
    length = _length(sentences)
    if length > _SHORT:
        return []
    found = [] if claim.speaker else list(_standpoint(claim, sentences))[:1]
    if not claim.date:
        found += list(_times(sentences))[:1]
    if found or claim.speaker or claim.date or claim.venue or length > _BARE:
        return found
    return list(_unanchored(sentences))


def _length(sentences: list[Sentence]) -> int:
    return sum(sentence.length for sentence in sentences)


def _is_named(sentences: list[Sentence]) -> bool:
    generic = word_set("triage", sentences[0].language, "generic_names")
    return any(name.key not in generic for sentence in sentences for name in sentence.names)


def _standpoint(claim: Claim, sentences: list[Sentence]) -> Iterator[Flaw]:
    for key in ("speaker",) if claim.venue else ("place", "speaker", "role"):
        for sentence in sentences:
            # In a question, "we" and "the government" are the reader's own.
            if (key == "place" or not sentence.asks) and (match := sentence.find(key)) and not _is_named(sentences):
                yield sentence.finding(key, match)


def _times(sentences: list[Sentence]) -> Iterator[Flaw]:
    found = [(sentence, period) for sentence in sentences for period in sentence.periods]
    if all(period.relative for _, period in found):
        for sentence, period in found:
            nowadays = period.text.lower() in word_set("triage", sentence.language, "nowadays")
            # With a name to go by, "in March" and "the last ten years" are close enough.
            near = sentence.part(period.start, period.end).find("near") and not sentence.asks
            if not nowadays and (near or not _is_named(sentences)):
                yield Flaw("time", sentence.span(period.start, period.end))


def _unanchored(sentences: list[Sentence]) -> Iterator[Flaw]:
    sentence = sentences[0]
    if sentence.periods or sentence.find("general"):
        return
    if (match := sentence.find("trend")) and not _is_named(sentences):
        yield sentence.finding("trend", match)
