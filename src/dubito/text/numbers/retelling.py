"""Whether a figure in one claim retells a figure in another. Neither is a source, so either may have rounded."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from dubito.text.numbers.quantities import Quantity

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


def spelt_out(figures: Sequence[Quantity]) -> Iterator[Quantity]:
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


def derived(figure: Quantity, spare: Sequence[Quantity]) -> bool:
    """Whether it follows from two of the checked claim's figures: "doubled" from "100 to 200"."""
    for one, other in combinations(spare[:8], 2):
        small, large = sorted((one.value, other.value))
        if one.unit == other.unit and small > 0:
            results = {"times": [large / small], "%": [100 * (large - small) / one.value, 100 * small / large]}
            gap = [large - small] if figure.unit in (one.unit, "pp") else []
            if any(_holds(figure, value) for value in [*results.get(figure.unit or "", []), *gap]):
                return True
    return False
