"""Where two claims part in their figures or times. No model is needed to see these."""

import math
from collections.abc import Iterator

from dubito.match.differences import difference
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.dates import Period
from dubito.text.quantities import Quantity
from dubito.text.words import words

_ROUNDING = 0.04
_NEAR_A_BOUND = 0.1


def agree(one: Quantity, other: Quantity) -> bool:
    """Whether two figures are one figure, give or take rounding."""
    if (one.unit and other.unit and one.unit != other.unit) or {one.bound, other.bound} == {"above", "below"}:
        return False
    if one.bound == other.bound == "range" and not (_vague(one) or _vague(other)):
        return all(math.isclose(a, b, rel_tol=_ROUNDING) for a, b in ((one.low, other.low), (one.high, other.high)))
    # The ends count: 14.5 may be retold as 14.
    within = any(
        a.low - abs(a.low) / 1e4 <= b.value <= a.high + abs(a.high) / 1e4 for a, b in ((one, other), (other, one))
    )
    if "range" in (one.bound, other.bound):
        return within and _vague(one)
    return within and math.isclose(
        one.value, other.value, rel_tol=_ROUNDING if one.bound == other.bound != "about" else _NEAR_A_BOUND
    )


def _vague(figure: Quantity) -> bool:
    """Such as "millions"."""
    return figure.bound == "range" and figure.high > 20 * figure.low > 0


def _aside(figure: Quantity, rivals: list[Quantity]) -> bool:
    """Whether it is "in a year", a mere turn of phrase unless the other claim has another length of time."""
    return figure.unit == "year" and figure.value == 1 and all(rival.unit != "year" for rival in rivals)


def numbers(here: Wording, there: Wording) -> Iterator[Difference]:
    """Each figure of the claim that the checked claim does not have."""
    spare = [theirs for theirs in there.quantities if not any(agree(mine, theirs) for mine in here.quantities)]
    for mine in here.quantities:
        if not any(agree(mine, theirs) for theirs in there.quantities) and not _aside(mine, spare):
            rival = min(spare, key=lambda theirs: (theirs.unit != mine.unit, theirs.noun != mine.noun), default=None)
            yield difference("number", here, mine.text, there, rival.text if rival else "")


def _years(period: Period) -> set[int]:
    return {day.year for day in (period.first, period.last) if day}


def _whole_year(period: Period) -> bool:
    """Whether it is as exact as "last year", and unlike "today" or "in recent years"."""
    return period.first is not None and period.first.replace(month=12, day=31) == period.last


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
        if not (mine.first and mine.last) or (mine.relative and not (there.periods and _whole_year(mine))):
            continue
        if not _same_time(mine, there):
            rival = next((theirs.text for theirs in there.periods if words(theirs.text) != words(mine.text)), "")
            if mine.relative and not rival:
                yield difference("time", here, f"{mine.text} ({mine.last.year})", there, "")
            else:
                yield difference("time", here, mine.text, there, rival)
