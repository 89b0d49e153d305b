"""The rows that a series is ranked among, or is a share of."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from dubito.records.tables import Dimension
from dubito.tables.arithmetic.calendar import grain, last_day
from dubito.tables.arithmetic.lines import Line
from dubito.tables.arithmetic.series import Series, is_measure, is_total, select
from dubito.tables.arithmetic.units import has_cue, headed
from dubito.tables.reading.totals import Figures, averages, parts, totals

# So many periods show whether a row is a sum, in a table of no more rows than this.
_PERIODS, _MOST_ROWS = 5, 2_000
# A row that is set in with one of these is part of the row above.
_BULLET = re.compile(r"(?:[-–—•·>]|\.\.)+\s*[^\W\d]")
# "All Saints" is called like a total, and is known to be one only if the figures say so.
_MAY_BE_A_NAME = re.compile(r"(?i:all|tutt[ie]|media) .*\b[A-Z][a-z]")


@dataclass(frozen=True)
class Peers:
    """By the places of their labels. `doubtful` ones are among `lines`, and may be totals. `left_out` are not.

    `unshown` ones are not shown by arithmetic to be of its kind, and some of those may be `averages` of the rest.
    """

    lines: dict[int, Line]
    doubtful: set[int]
    left_out: list[int]
    unshown: set[int]
    averages: set[int]


def peers(series: Series, axis: int, period: str, within: Mapping[int, list[int]]) -> Peers:
    """The like of it along one dimension, itself included, whether or not they have a figure for the period."""
    dimension, own = series.table.dimensions[axis], series.at[axis]
    lines = {
        at: series.beside(rows[0]).line_of([row for row in rows if "value" in row], dimension.labels[at])
        for at, rows in _rows(series, axis, period, within).items()
    }
    told, places = series.correction.totals, dimension.countries
    apart, doubtful, shown = set[int](), set[int](), set(lines)
    if told is not None:
        apart = {
            at for at in lines if dimension.labels[at] in told or (places and bool(places[at]) != bool(places[own]))
        }
    elif places and places[own]:
        apart = {at for at in lines if not places[at]}
    else:
        apart, doubtful, shown = _by_arithmetic(series, axis, lines, period)
    kept = {at: line for at, line in lines.items() if at == own or at not in apart}
    # Only what is counted is ever suppressed or top-coded.
    unshown, figures = {at for at, line in kept.items() if period not in line.bounded} - shown - {own}, _figures(kept)
    whole_numbers = all(value % 1 == 0 for row in figures.values() for value in row.values())
    is_count = _adds_up(series) and whole_numbers and not series.unit.kind
    means = averages(figures, weighted=not is_count) if unshown else set()
    return Peers(kept, doubtful - {own}, [at for at in lines if at not in kept], unshown, unshown & means)


def _rows(series: Series, axis: int, period: str, within: Mapping[int, list[int]]) -> dict[int, list[dict[str, Any]]]:
    """Each label's cells in the periods nearest to this one, after a row that only has its labels."""
    import polars as pl

    cells, places = select(series.table, series.held(axis) | dict(within)), pl.col(r"^d\d+$")
    found = {row[f"d{axis}"]: [row] for row in cells.select(places).unique(maintain_order=True).collect().to_dicts()}
    known = [each for each in cells.select("period").unique().collect().to_series() if grain(each) == grain(period)]
    near = sorted(known, key=lambda each: (abs(last_day(each) - last_day(period)), each))
    wanted = [period, "", *near[: _PERIODS * (len(found) <= _MOST_ROWS)]]
    for row in cells.filter(pl.col("period").is_in(wanted)).collect().iter_rows(named=True):
        found[row[f"d{axis}"]].append(row)
    return dict(sorted(found.items()))


def _adds_up(series: Series) -> bool:
    averaged = has_cue(f"{series.name} {series.table.name}", "averages")
    return series.unit.kind != "%" and not (series.unit.per or averaged or has_cue(series.name, "rates"))


def _figures(lines: Mapping[int, Line]) -> dict[int, Figures]:
    return {at: {period: x.value * line.unit.factor for period, x in line.points.items()} for at, line in lines.items()}


def _sister_columns(series: Series, axis: int, period: str, rows: Collection[int]) -> Iterator[dict[int, Figures]]:
    """A county has the sum of its towns' people beside the average of their rates."""
    import polars as pl

    for d, dimension in enumerate(series.table.dimensions):
        if d != axis and is_measure(dimension) and not dimension.follows and 2 < len(rows) <= _MOST_ROWS:
            others = [at for at in range(len(dimension.labels)) if at != series.at[d]][:_PERIODS]
            cells = select(series.table, series.held(axis) | {d: others, axis: list(rows)})
            cells = cells.filter(pl.col("period").is_in([period, ""])).drop_nulls("value").sort(f"d{axis}").collect()
            for own in cells.partition_by(f"d{d}"):
                yield {at: {period: value} for at, value in own.select(f"d{axis}", "value").rows()}


def _only(figures: Mapping[int, Figures], rows: Collection[int]) -> dict[int, Figures]:
    return {at: row for at, row in figures.items() if at in rows}


def _depths(dimension: Dimension, rows: Collection[int]) -> dict[int, int]:
    """How far each is set in, by spaces, a bullet or an "of which"."""
    spaces, labels = dimension.indents or [0] * len(dimension.labels), dimension.labels
    return {at: spaces[at] + 2 * bool(headed(labels[at], "parts") or _BULLET.match(labels[at])) for at in rows}


def _by_arithmetic(
    series: Series, axis: int, lines: dict[int, Line], period: str
) -> tuple[set[int], set[int], set[int]]:
    """The rows that are no peers, those that may be none, and those that add up to one whole with the series."""
    dimension, own = series.table.dimensions[axis], series.at[axis]
    named = {at for at in lines if at != own and _is_of_another_level(dimension, own, at, series.table.name)}
    adds_up, figures, sisters = _adds_up(series), _figures(lines), list(_sister_columns(series, axis, period, lines))
    # One space may be a slip. A row with no parts may stand beside the parts of another, as a city does beside regions.
    depth = _depths(dimension, lines)
    wholes = {at for at, after in pairwise(lines) if depth[after] > depth[at] + 1}
    below = {at for at in lines if depth[at] > depth[own] + 1 and (adds_up or own in wholes or not dimension.indents)}
    rest = lines.keys() - named - below - {at for at in wholes if depth[at] < depth[own] - 1}
    sure, maybe = totals(_only(figures, rest), subtotals=adds_up)
    for column in (_only(each, rest) for each in sisters):
        sure |= totals(column, subtotals=False)[0]
        maybe |= totals(column, subtotals=True)[0]
    rest -= sure
    per_cent = {-1: dict.fromkeys(figures[own], 100.0)} if series.unit.kind == "%" else {}
    sums = [*parts(per_cent, _only(figures, rest))]
    sums += [x for each in [figures, *sisters] for x in parts(_only(each, named | sure), _only(each, rest))]
    shown = {at for each in sums if own in each for at in each}
    maybe = (maybe - sure - shown) | {at for at in rest if depth[at] != depth[own]}
    for at in (at for at in named if _MAY_BE_A_NAME.match(dimension.labels[at])):
        less = any(value < figures[x].get(when, value) for when, value in figures[at].items() for x in rest)
        maybe |= {at} if less and not any(parts({at: figures[at]}, _only(figures, rest))) else set()
    # What lies outside that whole, as the electorate does outside the votes cast, is something else.
    maybe |= rest - shown if shown else set()
    return lines.keys() - rest - maybe, maybe, shown


def _is_of_another_level(dimension: Dimension, own: int, other: int, title: str) -> bool:
    """By its name, by the file's own groups, or by the length of its code in a hierarchy such as NUTS."""
    label, codes = dimension.labels[other], [dimension.codes[at] for at in (own, other) if dimension.codes]
    levels = {0 if code.isdecimal() and code[0] != "0" else (code.isdecimal(), len(code)) for code in codes}
    # "Burglaries in Wexshire, by town" may have a row for Wexshire.
    titled = label[:1].isupper() and f" {label} " in re.sub(r"[,.:;()]|$", " ", title)
    return (
        is_total(label)
        or other in dimension.groups
        or any(dimension.countries[other : other + 1])
        or titled
        or len(levels) > 1
    )
