"""Discordant label: a headline that denies the claim its rating is about."""

from typing import NamedTuple

from dubito.text.statements import negate
from dubito.triage.reading import Flaw, Sentence

_HEADLINE_WORDS = 35


class Debunk(NamedTuple):
    """The marker of a debunk and, where the wording gives it, the claim denied."""

    finding: Flaw
    denied: str | None


def debunk(sentences: list[Sentence]) -> Debunk | None:
    """What shows the text to be a debunk, if something does. A plain negation does not."""
    if sum(sentence.length for sentence in sentences) > _HEADLINE_WORDS:
        return None
    first = sentences[0]
    if len(sentences) > 1 and (found := _verdict_apart(first, sentences[1])):
        return found
    if first.asks or first.find("reported"):
        return None
    return _leading(first) or _trailing(first)


def _verdict_apart(first: Sentence, second: Sentence) -> Debunk | None:
    """As in "False! X did not happen" and "Did X happen? No." The claim of a question is worked out elsewhere."""
    if (match := first.find("ruling")) and first.length <= 2:
        return Debunk(first.finding("debunk", match), _affirmed(second))
    if match := second.find("ruling"):
        return Debunk(second.finding("debunk", match), None if first.asks else _affirmed(first) or _stated(first))
    return None


def _leading(sentence: Sentence) -> Debunk | None:
    """A marker, then the claim ("It is false that X"), its denial ("No, not X") or either ("False: ...")."""
    for key in ("before_claim", "before_denial", "before_either", "fact_check"):
        if not (match := sentence.find(key)) or match.end() >= len(sentence.text):
            continue
        rest = sentence.part(match.end(), len(sentence.text))
        if inner := _leading(rest) or _trailing(rest):
            denied = inner.denied
        elif key == "fact_check" and not rest.find("negation"):
            return None
        elif key == "before_claim":
            denied = _stated(rest)
        else:
            denied = _affirmed(rest) or (_stated(rest) if key == "before_either" else None)
        return Debunk(sentence.finding("debunk", match), denied)
    return None


def _trailing(sentence: Sentence) -> Debunk | None:
    """As in "Not X, despite viral posts", "X: that is false" and "This photo does not show X"."""
    if (match := sentence.find("aside")) and sentence.find("negation"):
        rest = sentence.part(0, match.start()) if match.start() else sentence.part(match.end(), len(sentence.text))
        return Debunk(sentence.finding("debunk", match), _affirmed(rest))
    if match := sentence.find("claim_is_false"):
        return Debunk(sentence.finding("debunk", match), _stated(sentence.part(*match.span("claim"))))
    if match := sentence.find("after_either"):
        rest = sentence.part(0, match.start())
        return Debunk(sentence.finding("debunk", match), _affirmed(rest) or _stated(rest))
    if match := sentence.find("fake_media"):
        return Debunk(sentence.finding("debunk", match), _affirmed(sentence))
    return None


def _affirmed(denial: Sentence) -> str | None:
    """The positive claim. None unless the sentence has exactly one negation."""
    if not (negation := denial.find("negation")):
        return None
    readings = [negate(_stated(denial) or "", denial.language)]
    if negation[0] in ("non", "not"):
        # `negate` will not undo a denial whose subject is an amount, but a headline does mean just that.
        # Italian has no "did not" to conjugate, so there the plain cut is best, short of "non è più".
        best = negation[0] == "non" and denial.plain[negation.end() :].split()[1:2] != ["piu"]
        readings.insert(0 if best else 1, denial.text[: negation.start()] + denial.text[negation.end() + 1 :])
    positive = (Sentence(reading, [], denial.language) for reading in readings)
    return next((_stated(claim) for claim in positive if not claim.find("negation")), None)


def _stated(sentence: Sentence) -> str | None:
    body = sentence.text.strip(" ,.:;!—-")
    return f"{body[0].upper()}{body[1:]}." if body else None
