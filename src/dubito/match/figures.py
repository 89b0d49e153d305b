"""Where two claims part in their figures or times. No model is needed to see these."""

from collections.abc import Iterator
from itertools import combinations

from dubito.match.differences import difference
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.numbers.quantities import Quantity
from dubito.text.numbers.retelling import agree, derived, spelt_out
from dubito.text.periods import Period
from dubito.text.words import words


def _aside(figure: Quantity, there: Wording) -> bool:
    """Whether it is a length of time that the checked claim gives as dates, or a mere "in a year"."""
    unopposed = figure.unit == "year" and all(theirs.unit != "year" for theirs in there.quantities)
    years = {year for period in there.periods for year in _years(period)} | ({there.date.year} if there.date else set())
    return unopposed and any(
        abs(figure.value - span) <= 1 for span in {0, *(abs(a - b) for a, b in combinations(years, 2))}
    )


def _short_year(figure: Quantity, there: Wording) -> bool:
    """Whether it is the last two digits of a year that the checked claim names: "since 92"."""
    years = {year % 100 for period in there.periods for year in _years(period)}
    return len(figure.text) == 2 and figure.unit is None and figure.value in years


def _share_as_factor(figure: Quantity, there: Wording) -> bool:
    """Whether one has "half" where the other has "halved"."""
    return any(
        {figure.unit, theirs.unit} == {"%", "times"} and {figure.value, theirs.value} == {50, 0.5}
        for theirs in there.quantities
    )


def retold(there: Wording, here: Wording) -> list[Quantity]:
    """The checked claim's figures that the claim repeats."""
    mine = list(spelt_out(here.quantities))
    starts = {theirs.start for theirs in spelt_out(there.quantities) if any(agree(each, theirs) for each in mine)}
    return [theirs for theirs in there.quantities if theirs.start in starts]


def _new(here: Wording, there: Wording) -> Iterator[tuple[Quantity, Quantity | None]]:
    """Each figure of the claim that the checked claim does not have, and the one that stands in its place."""
    theirs, kept = list(spelt_out(there.quantities)), {figure.start for figure in retold(there, here)}
    spare = [figure for figure in theirs if figure.start not in kept]
    known = {mine.start for mine in spelt_out(here.quantities) if any(agree(mine, other) for other in theirs)}
    for mine in here.quantities:
        explained = mine.start in known or any(said(mine, there) for said in (_aside, _short_year, _share_as_factor))
        if not (explained or derived(mine, theirs if mine.unit == "times" else spare)):
            rivals = [other for other in spare if (other.unit == "ordinal") == (mine.unit == "ordinal")]
            yield mine, min(rivals, key=lambda other: (other.unit != mine.unit, other.noun != mine.noun), default=None)


def numbers(here: Wording, there: Wording) -> Iterator[Difference]:
    """Each figure of the claim that stands where the checked claim has another."""
    for mine, rival in _new(here, there):
        if rival:
            yield difference("number", here, mine.text, there, rival.text)


def added_numbers(here: Wording, there: Wording) -> Iterator[Difference]:
    """Each figure that the claim gives where the checked claim has none."""
    for mine, rival in _new(here, there):
        if not rival:
            yield difference("number", here, mine.text, there, "")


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
