"""Where two claims part in their figures, times, names or speaker. No model is needed to see these."""

import math
from collections.abc import Iterator
from functools import cache

from dubito.lexicon import LANGUAGES, lexicon
from dubito.match.differences import difference
from dubito.match.similarity import alike
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.dates import Period
from dubito.text.names import Name, names
from dubito.text.quantities import Quantity
from dubito.text.words import words

_ROUNDING = 0.04
_NEAR_A_BOUND = 0.1


def agree(one: Quantity, other: Quantity) -> bool:
    """Whether two figures are one figure, give or take rounding."""
    if (one.unit and other.unit and one.unit != other.unit) or {one.bound, other.bound} == {"above", "below"}:
        return False
    if "range" in (one.bound, other.bound):
        return math.isclose(one.low, other.low, rel_tol=_ROUNDING) and math.isclose(
            one.high, other.high, rel_tol=_ROUNDING
        )
    within = one.low <= other.value <= one.high or other.low <= one.value <= other.high
    tolerance = _ROUNDING if one.bound == other.bound != "about" else _NEAR_A_BOUND
    return within and math.isclose(one.value, other.value, rel_tol=tolerance)


def numbers(here: Wording, there: Wording) -> Iterator[Difference]:
    """Each figure of the claim that the checked claim does not have."""
    spare = [theirs for theirs in there.quantities if not any(agree(mine, theirs) for mine in here.quantities)]
    for mine in here.quantities:
        if not any(agree(mine, theirs) for theirs in there.quantities):
            rival = min(spare, key=lambda theirs: (theirs.unit != mine.unit, theirs.noun != mine.noun), default=None)
            yield difference("number", here, mine.text, there, rival.text if rival else "")


def _years(period: Period) -> set[int]:
    return {day.year for day in (period.first, period.last) if day}


def _same_time(mine: Period, there: Wording) -> bool:
    dated = [theirs for theirs in there.periods if theirs.first and theirs.last]
    if not dated:
        # With no time of its own, a claim speaks of the year it was made in or the one before.
        return there.date is not None and _years(mine) <= {there.date.year, there.date.year - 1}
    overlapping = [t for t in dated if mine.first and mine.last and t.first <= mine.last and mine.first <= t.last]  # type: ignore[operator]
    return _years(mine) <= {year for theirs in overlapping for year in _years(theirs)}


def times(here: Wording, there: Wording) -> Iterator[Difference]:
    """Each time in the claim that the checked claim is not about."""
    for mine in here.periods:
        if mine.first and mine.last and (there.periods or not mine.relative) and not _same_time(mine, there):
            rival = next((theirs.text for theirs in there.periods if words(theirs.text) != words(mine.text)), "")
            if mine.relative and not rival:
                yield difference("time", here, f"{mine.text} ({mine.last.year})", there, "")
            else:
                yield difference("time", here, mine.text, there, rival)


@cache
def _home(language: str) -> set[str]:
    listed = names(lexicon("match", language)["home"], language) if language in LANGUAGES else []
    return {name.key for name in listed}


def _mentions(text: Wording, name: Name) -> bool:
    if any(name.key == other.key for other in text.names):
        return True
    theirs = words(f"{text.text} {text.tags} {text.speaker or ''}")
    if name.place:
        return f" {' '.join(words(name.text))} " in f" {' '.join(theirs)} " and not any(
            other.place and set(words(name.text)) < set(words(other.text)) for other in text.names
        )
    # A surname is enough, but a shared surname does not make Jill Biden into Joe Biden.
    mine = words(name.text)
    namesakes = [words(other.text) for other in text.names if words(other.text)[-1:] == mine[-1:]]
    if len(mine) == 2 and namesakes and all(len(o) == 2 and o[0][:2] != mine[0][:2] for o in namesakes):
        return False
    initials = {"".join(word[0] for word in words(other.text)) for other in text.names}
    return any(alike(word, other) for word in mine[-1:] for other in [*theirs, *initials]) or any(
        words(other.text) in (mine[:1], ["".join(word[0] for word in mine)]) for other in text.names
    )


def named(here: Wording, there: Wording) -> Iterator[Difference]:
    """Another person, body or place; or a place that only one of the two is about."""
    added = [name for name in here.names if not _mentions(there, name)]
    dropped = [name for name in there.names if not _mentions(here, name)]
    home = _home(there.language)
    for name in added:
        # Across languages an unlisted name may be a translation, which is for the entailment model to judge.
        comparable = name.place or here.language == there.language
        rival = next((other for other in dropped if other.place == name.place and comparable), None)
        if rival or (name.place and name.key not in home):
            yield difference("place" if name.place else "name", here, name.text, there, rival.text if rival else "")
    if len(dropped) == len(there.names) and not added:
        for name in [name for name in dropped if name.place and name.key not in home][:1]:
            yield difference("place", here, "", there, name.text)


def speakers(here: Wording, there: Wording) -> Iterator[Difference]:
    """The same words about oneself, from someone else."""
    if here.speaker and there.speaker and here.says("first_person"):
        mine, theirs = set(words(here.speaker)), set(words(there.speaker))
        if not (mine <= theirs or theirs <= mine) and not mine & set(words(there.text)):
            yield difference("speaker", here, here.speaker, there, there.speaker, message="speaker")
