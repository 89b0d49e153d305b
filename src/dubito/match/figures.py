"""Where two claims part in their figures or times. No model is needed to see these."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from dubito.match.differences import difference
from dubito.match.wording import Wording
from dubito.numbers.quantities import Quantity
from dubito.records import Difference
from dubito.text.dates import Period
from dubito.text.words import words

_ROUNDING = 0.1
# "Over a billion" retells 1.3 billion, but not 3 billion.
_BOUNDING = 0.25
_NUMERAL = re.compile(r"\d+(?:[.,]\d{3}\b)*(?:[.,]\d+)?")
_CONFUSED_UNITS = {"%", "pp"}


def _holds(figure: Quantity, value: float) -> bool:
    """Whether the figure may be a way of saying `value`. The ends count: 14.5 may be retold as 14."""
    inside = figure.low - abs(figure.low) / 1e4 <= value <= figure.high + abs(figure.high) / 1e4
    if figure.low < value < figure.high and figure.bound in ("above", "below"):
        return math.isclose(figure.value, value, rel_tol=_BOUNDING)
    return inside and (_vague(figure) or math.isclose(figure.value, value, rel_tol=_ROUNDING))


def _vague(figure: Quantity) -> bool:
    """Such as "millions"."""
    return figure.bound == "range" and figure.high > 20 * figure.low > 0


def agree(mine: Quantity, theirs: Quantity) -> bool:
    """Whether the new claim's figure is the checked claim's, give or take rounding."""
    units = {mine.unit, theirs.unit} - {None}
    if (len(units) > 1 and units != _CONFUSED_UNITS) or {mine.bound, theirs.bound} == {"above", "below"}:
        return False
    if "range" not in (mine.bound, theirs.bound):
        return _holds(mine, theirs.value) or _holds(theirs, mine.value)
    if _vague(mine):
        return _holds(mine, theirs.value)
    return math.isclose(mine.low, theirs.low, rel_tol=0.04) and math.isclose(mine.high, theirs.high, rel_tol=0.04)


def _spelt_out(figures: Sequence[Quantity]) -> Iterator[Quantity]:
    """The figures, and each bare one as it reads with the scale and unit of the one before: "11 billion, now 23"."""
    yield from figures
    for before, bare in pairwise(figures):
        numerals = _NUMERAL.findall(before.text)
        if bare.unit is None and _NUMERAL.fullmatch(bare.text) and len(numerals) == 1:
            written = float(re.sub(r"[.,](?=\d{3}\b)", "", numerals[0]).replace(",", "."))
            if written and 0.1 <= bare.value / written <= 10:
                scale = before.value / written
                yield replace(
                    bare, value=bare.value * scale, low=bare.low * scale, high=bare.high * scale, unit=before.unit
                )


def _derived(figure: Quantity, spare: Sequence[Quantity]) -> bool:
    """Whether it follows from two of the checked claim's figures: "doubled" from "100 to 200"."""
    for one, other in combinations(spare[:8], 2):
        small, large = sorted((one.value, other.value))
        if one.unit == other.unit and small > 0:
            results = {"times": [large / small], "%": [100 * (large - small) / one.value, 100 * small / large]}
            gap = [large - small] if figure.unit in (one.unit, "pp") else []
            if any(_holds(figure, value) for value in [*results.get(figure.unit or "", []), *gap]):
                return True
    return False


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


def retold(there: Wording, here: Wording) -> list[Quantity]:
    """The checked claim's figures that the claim repeats."""
    mine = list(_spelt_out(here.quantities))
    starts = {theirs.start for theirs in _spelt_out(there.quantities) if any(agree(each, theirs) for each in mine)}
    return [theirs for theirs in there.quantities if theirs.start in starts]


def _new(here: Wording, there: Wording) -> Iterator[tuple[Quantity, Quantity | None]]:
    """Each figure of the claim that the checked claim does not have, and the one that stands in its place."""
    theirs, kept = list(_spelt_out(there.quantities)), {figure.start for figure in retold(there, here)}
    spare = [figure for figure in theirs if figure.start not in kept]
    known = {mine.start for mine in _spelt_out(here.quantities) if any(agree(mine, other) for other in theirs)}
    for mine in here.quantities:
        explained = mine.start in known or _aside(mine, there) or _short_year(mine, there)
        if not (explained or _derived(mine, theirs if mine.unit == "times" else spare)):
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
