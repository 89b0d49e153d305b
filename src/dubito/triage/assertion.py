"""Missing information: a text that asserts nothing checkable."""

from typing import NamedTuple

from dubito.triage.kinds import Kind
from dubito.triage.reading import Flaw, KindsOf, Sentence

# A longer sentence is taken to assert something.
_LONGEST = 16
_EMPTY: tuple[Kind, ...] = ("pleasantry", "opinion", "topic", "open_question", "commentary")
# The chance of asserting nothing from which a sentence is flagged, and from which it is not even checked.
_LIKELY, _SURE = 0.65, 0.98


class Lack(NamedTuple):
    """Why a sentence asserts nothing. `sure` when no reading of it could be checked."""

    finding: Flaw
    sure: bool


def lack(sentence: Sentence, kinds: KindsOf) -> Lack | None:
    """What keeps the sentence from asserting anything, if something does. A yes/no question asserts."""
    if sentence.asks and (match := sentence.find("wh")) and sentence.text[slice(*match.span("at"))] != "WHO":
        # "Why did Italy ban it?" takes a fact for granted, and the words before a question may state one.
        states = sentence.find("presumes") or sentence.quantities or match.start() > 0
        return Lack(sentence.finding("open_question", match), not states)
    if sentence.length > _LONGEST or _has_figure(sentence):
        return None
    if match := sentence.find("commentary"):
        # "X is right: prices fell" gives the statement.
        rest = sentence.plain[match.end() :]
        return (
            None if rest.lstrip().startswith(",") or ":" in rest else Lack(sentence.finding("commentary", match), False)
        )
    chances = kinds(sentence)
    kind = max(_EMPTY, key=chances.__getitem__)
    if sum(chances[each] for each in _EMPTY) < _LIKELY or (sentence.asks and kind in ("topic", "opinion")):
        return None
    sure = kind in ("pleasantry", "topic") and chances[kind] > _SURE
    return Lack(Flaw("topic" if kind == "open_question" else kind, sentence.span()), sure)


def _has_figure(sentence: Sentence) -> bool:
    counted = (each for each in sentence.quantities if each.unit not in ("ordinal", "year"))
    return any(char.isdigit() for each in counted for char in sentence.text[each.start : each.end])
