"""Ratios: "rents doubled" against a rent of $800 in 2010 and of $1,610 in 2020."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from dubito.text.cues import cues_in
from dubito.text.numbers.arithmetic import Agreement
from dubito.text.numbers.figures import Figure, figures, lead
from dubito.text.numbers.quantities import Quantity
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage
from dubito.text.words import stems

# "Doubled" is fair from 1.85 to 2.5 times and wrong under 1.7. In between, and further above, a person should judge.
_FAIR, _WRONG, _UNDERSTATED = 0.89, 0.77, 1.33


@dataclass(frozen=True)
class Ratio:
    """A ratio worked out from one or two figures, and what it means for the statement."""

    value: float
    outcome: Agreement
    figures: tuple[Figure, ...]


def direction(text: str, language: str) -> int:
    """1 for a rise, -1 for a fall, 0 for neither or both."""
    return sum({"up": 1, "down": -1}[meaning] for meaning in {c.meaning for c in cues_in(text, language, "directions")})


def ratios(statement: Statement, passages: Sequence[Passage]) -> list[Ratio]:
    """Each way in which the passages' figures give the change, or the multiple, that the statement asserts."""
    asserted = [q for q in statement.quantities if q.unit != "year"]
    way = direction(statement.text, statement.language)
    claimed = asserted[0] if asserted else None
    if statement.negated or len(asserted) > 1 or not _is_change(statement, claimed, way):
        return []
    found = [figure for passage in passages for figure in figures(passage)]
    measured = [*_over_time(statement, found), *_restated(statement, claimed, found)]
    if statement.beside_figures("than"):
        measured = list(_between_things(statement, found)) if claimed else []
    return [Ratio(value, _outcome(claimed, way, value), used) for value, used in measured if value > 0]


def _is_change(statement: Statement, claimed: Quantity | None, way: int) -> bool:
    if claimed is None:
        return bool(way and statement.periods)
    level = lead(statement.text, statement.language, claimed) in ("to", "from")
    return claimed.unit == "times" or (claimed.unit == "%" and bool(way) and not level)


def _factor(percent: float, way: int) -> float:
    return 1 + way * percent / 100


def _outcome(claimed: Quantity | None, way: int, ratio: float) -> Agreement:
    if claimed is None:
        return "holds" if (ratio - 1) * way > 0 else "fails"
    if claimed.unit == "%":
        change = round((ratio - 1) * 100 * way, 6)
        if change > 0 and claimed.low <= change <= claimed.high:
            return "holds"
        near = claimed.bound in ("exact", "about") and abs(change - claimed.value) <= 0.15 * claimed.value
        return "open" if near else "fails"
    if claimed.value <= 0 or claimed.value == 1:
        return "open"
    # How far towards the claimed multiple the ratio goes, on a scale on which halving mirrors doubling.
    reached = math.log(ratio) / math.log(claimed.value if way >= 0 or claimed.value < 1 else 1 / claimed.value)
    if claimed.bound in ("above", "below"):
        return "holds" if (reached > 1) == (claimed.bound == "above") else "fails"
    return "holds" if _FAIR <= reached <= _UNDERSTATED else "fails" if reached < _WRONG else "open"


def _pairs(found: Sequence[Figure]) -> Iterator[tuple[Figure, Figure]]:
    levels = [f for f in found if f.quantity.bound in ("exact", "about") and f.quantity.value > 0 and _is_level(f)]
    for one, other in combinations(levels, 2):
        same_source = one.passage.paragraph.source == other.passage.paragraph.source
        if same_source and one.quantity.unit == other.quantity.unit:
            yield from ((one, other), (other, one))


def _is_level(figure: Figure) -> bool:
    moved = direction(figure.clause, figure.passage.language) and figure.lead not in ("from", "to")
    return figure.quantity.unit not in ("times", "pp") and not moved


def _over_time(statement: Statement, found: Sequence[Figure]) -> Iterator[tuple[float, tuple[Figure, ...]]]:
    for old, new in _pairs(found):
        if _in_order(old, new) and _spans(statement, old, new) and _one_place(old, new):
            yield new.quantity.value / old.quantity.value, (old, new)


def _one_place(old: Figure, new: Figure) -> bool:
    return not (old.place and new.place) or old.place.key == new.place.key


def _years(figure: Figure) -> tuple[int, int] | None:
    period = figure.period
    return (period.first.year, period.last.year) if period and period.first and period.last else None


def _in_order(old: Figure, new: Figure) -> bool:
    earlier, later = _years(old), _years(new)
    if earlier and later and earlier != later:
        return earlier < later
    if old.passage == new.passage and old.lead == "from" and new.lead != "from":
        return True
    return bool(cues_in(new.clause, new.passage.language, "now")) and old.passage == new.passage and bool(earlier)


def _spans(statement: Statement, old: Figure, new: Figure) -> bool:
    """Whether the two figures are of the years that the statement names, as far as either side names them."""
    named = [day.year for period in statement.periods for day in (period.first, period.last) if day]
    if not named:
        return True
    first, last = min(named), max(named)
    earlier, later = _years(old), _years(new)
    if statement.cues("since") and (first == last or any(period.relative for period in statement.periods)):
        return not earlier or earlier[0] == first
    if first == last:
        return (not later or later[1] == last) and (not earlier or last - earlier[0] <= 1)
    return (not earlier or earlier[0] == first) and (not later or later[1] == last)


def _restated(
    statement: Statement, claimed: Quantity | None, found: Sequence[Figure]
) -> Iterator[tuple[float, tuple[Figure, ...]]]:
    """A rise of 100% is a doubling."""
    for figure in found:
        quantity, way = figure.quantity, direction(figure.clause, figure.passage.language)
        if not claimed or quantity.bound not in ("exact", "about") or not figure.concerns(statement):
            continue
        if claimed.unit == "times" and quantity.unit == "%" and way and figure.lead not in ("from", "to"):
            yield _factor(quantity.value, way), (figure,)
        elif claimed.unit == "%" and quantity.unit == "times":
            yield quantity.value, (figure,)


def _between_things(statement: Statement, found: Sequence[Figure]) -> Iterator[tuple[float, tuple[Figure, ...]]]:
    """In "doctors earn twice as much as nurses", each side of "as" names the clause of one figure."""
    cut = statement.beside_figures("than")[-1]
    left, right = (
        set(stems(part, statement.language)) for part in (statement.text[: cut.start], statement.text[cut.end :])
    )
    for one, other in _pairs(found):
        first, second = (set(stems(figure.clause, figure.passage.language)) for figure in (one, other))
        if (first - second) & left and (second - first) & right and not (first - second) & right:
            yield one.quantity.value / other.quantity.value, (one, other)
