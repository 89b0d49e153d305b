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
# Or it may be a wider whole, such as the country, if it is this many times all the others.
_WIDER = 10
# An average that is weighted lies within this share of the rows' range from their plain one, and seldom further.
_WEIGHTED = 0.15


def _step(values: Sequence[float]) -> float:
    """The place of the last digit that the figures have."""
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


def _runs(rows: Sequence[Figures], at: int) -> Iterator[Sequence[Figures]]:
    """The rows just before it, those just after and the first ones, as far as they come nearest to its figure."""
    period = max(rows[at], key=lambda each: sum(each in row for row in rows[max(at - 9, 0) : at + 9]))
    for side in (rows[:at][::-1], rows[at + 1 :], rows[:at]):
        left, count = rows[at][period], 0
        while count < len(side) and abs(left - side[count].get(period, 0)) <= abs(left):
            left, count = left - side[count].get(period, 0), count + 1
        if count > 1:
            yield side[:count]


def totals(rows: Mapping[int, Figures], *, subtotals: bool) -> tuple[set[int], set[int]]:
    """The rows that are totals, and those that may be. `rows` are in the table's order, with a few periods each."""
    step = _step([value for row in list(rows.values())[:_MOST_ROWS] for value in row.values()])
    left, sure, maybe = dict(rows), set[int](), set[int]()
    sizes = {at: math.fsum(map(abs, row.values())) / len(row) for at, row in rows.items() if row}
    # Smaller sums first, so that what is left for a grand total is its parts alone.
    for at in sorted(sizes, key=sizes.__getitem__)[0 if subtotals and len(rows) <= _MOST_ROWS else -1 :]:
        others = [row for other, row in left.items() if other != at]
        odds = _odds(rows[at], others, step)
        if subtotals and len(rows) <= _MOST_ROWS:
            runs = _runs(list(left.values()), list(left).index(at))
            odds = max([odds, *(_odds(rows[at], run, step) / len(rows) for run in runs)])
        if odds >= _NO_ACCIDENT:
            sure.add(at)
            del left[at]
        elif odds or (at in (next(iter(rows)), next(reversed(rows))) and _takes_in(rows[at], others)):
            maybe.add(at)
    return sure, maybe


def _takes_in(row: Figures, others: Sequence[Figures]) -> bool:
    """Whether it is a little or far above the sum of the others, or anywhere above it while one is missing."""
    sums = {period: [other[period] for other in others if period in other] for period in row}
    return len(others) > 1 and all(
        0 < sum(own) <= row[period]
        and (len(own) < len(others) or not 1 / _WIDER < sum(own) / row[period] < 1 - _UNLISTED)
        for period, own in sums.items()
    )


def averages(rows: Mapping[int, Figures], *, weighted: bool) -> set[int]:
    """The rows that may be the average of the others: their plain mean or, if it may be `weighted`, near that.

    Any figure within their range will do for a first or last row, where an area's own is usually put.
    """
    step = _step([value for row in list(rows.values())[:_MOST_ROWS] for value in row.values()])
    periods = {period for row in rows.values() for period in row}
    columns = {period: [row[period] for row in rows.values() if period in row] for period in periods}
    known = {period: (min(own), max(own), math.fsum(own), len(own)) for period, own in columns.items() if len(own) > 3}
    ends, found = (next(iter(rows)), next(reversed(rows))), set()
    for at, row in rows.items():
        fits = []
        for period in row.keys() & known.keys():
            (low, high, total, count), value = known[period], row[period]
            slack = (high - low) * (1 if at in ends else _WEIGHTED) if weighted else 0
            fits.append(low < value < high and abs(value - (total - value) / (count - 1)) <= max(slack, step / 2))
        found |= {at} if fits and all(fits) else set()
    return found
