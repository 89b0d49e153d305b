"""Rows that add others up or average them, told by arithmetic."""

import math
from collections.abc import Iterator, Mapping, Sequence

Figures = Mapping[str, float]

# A match that chance would give less often than once in so many is no accident.
_NO_ACCIDENT = 500
# Subtotals are looked for only among this many rows.
_MOST_ROWS = 300
# A first or last row may be a total that takes in this share of cases with no row of their own.
_UNLISTED = 0.05
# In a long list, no average lies among the highest or the lowest of so many parts.
_ENDS = 10


def _step(rows: Mapping[int, Figures]) -> float:
    """The place of the last digit that the figures have."""
    values = [value for row in list(rows.values())[:_MOST_ROWS] for value in row.values()]
    places = (10.0**power for power in range(9, -7, -1))
    return next((x for x in places if all(abs(v / x - round(v / x)) < 1e-6 and abs(v) >= x for v in values if v)), 1e-6)


def _odds(row: Figures, parts: Sequence[Figures], step: float) -> float:
    """Against a row's being the sum of the parts by chance. It is 0 if it is not their sum, rounding apart."""
    odds, matched = 1.0, False
    for period, value in row.items():
        known = [part[period] for part in parts if period in part]
        missed, slack = abs(value - sum(known)), step * (len(parts) + 1) / 2
        if len(known) < len(parts):
            if min(known, default=0) >= 0 and sum(known) > value + slack:
                return 0
        elif missed > min(slack, abs(value) / 20) + step * 1e-6:
            return 0
        elif sum(map(bool, known)) > 1:
            odds, matched = odds * max(abs(value) / (2 * missed + step), 1), True
    return odds if matched else 0


def _runs(whole: Figures, at: int, rows: Mapping[int, Figures]) -> Iterator[list[int]]:
    """The rows just before it, those just after and the first ones, as far as they come nearest to its figure."""
    before, after = [x for x in rows if x < at], [x for x in rows if x > at]
    period = max(whole, key=lambda each: sum(each in rows[x] for x in [*before[-9:], *after[:9]]))
    for side in (before[::-1], after, before):
        left, count = whole[period], 0
        while count < len(side) and abs(left - rows[side[count]].get(period, 0)) <= abs(left):
            left, count = left - rows[side[count]].get(period, 0), count + 1
        if count > 1:
            yield side[:count]


def _parts(whole: Figures, at: int, rows: Mapping[int, Figures], step: float, *, some: bool) -> tuple[float, list[int]]:
    """The other rows, or `some` of them, that are likeliest to add up to it, after the odds against chance."""
    others, runs = [x for x in rows if x != at], _runs(whole, at, rows) if some else ()
    tried = [(others, 1), *((run, len(rows)) for run in runs)]
    return max((_odds(whole, [rows[x] for x in own], step) / tries, own) for own, tries in tried)


def parts(wholes: Mapping[int, Figures], rows: Mapping[int, Figures]) -> Iterator[list[int]]:
    """The rows that add up to each of some known totals. One at a place below 0 is of them all, or of none."""
    step, some = _step(rows), len(rows) <= _MOST_ROWS
    found = (_parts(whole, at, rows, step, some=some and at >= 0) for at, whole in wholes.items() if whole)
    return (own for odds, own in found if odds >= 1)


def totals(rows: Mapping[int, Figures], *, subtotals: bool) -> tuple[set[int], set[int]]:
    """The rows that are totals, and those that may be. `rows` are in the table's order, with a few periods each."""
    step, some = _step(rows), subtotals and len(rows) <= _MOST_ROWS
    left, sure, maybe = dict(rows), set[int](), set[int]()
    sizes = {at: math.fsum(map(abs, row.values())) / len(row) for at, row in rows.items() if row}
    # Smaller sums first, so that what is left for a grand total is its parts alone.
    for at in sorted(sizes, key=sizes.__getitem__)[0 if some else -1 :]:
        odds = _parts(rows[at], at, left, step, some=some)[0]
        if odds >= _NO_ACCIDENT:
            sure.add(at)
            del left[at]
        elif odds or (at in (next(iter(rows)), next(reversed(rows))) and _takes_in(at, left)):
            maybe.add(at)
    return sure, maybe


def _takes_in(at: int, rows: Mapping[int, Figures]) -> bool:
    """Whether a row is a little above the sum of the others, or anywhere above it while one is missing."""
    rest = [([row[x] for other, row in rows.items() if other != at and x in row], own) for x, own in rows[at].items()]
    fits = (0 < sum(x) <= own and (len(x) < len(rows) - 1 or sum(x) >= (1 - _UNLISTED) * own) for x, own in rest)
    return len(rows) > 2 and all(fits)


def averages(rows: Mapping[int, Figures], *, weighted: bool) -> set[int]:
    """The rows that may be the others' average: their plain mean or, if it may be `weighted`, any figure among them."""
    step, found = _step(rows), {at for at, row in rows.items() if row}
    for period in {period for row in rows.values() for period in row}:
        own = {at: row[period] for at, row in rows.items() if period in row}
        ranked, total, cut = sorted(own.values()), math.fsum(own.values()), len(own) // _ENDS
        inside = {at: x for at, x in own.items() if ranked[cut] < x < ranked[-1 - cut]}
        fit = {at for at, x in inside.items() if weighted or abs(x - (total - x) / (len(own) - 1)) <= step / 2}
        found -= own.keys() - fit
    return found
