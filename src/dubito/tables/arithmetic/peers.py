"""The rows that a series is ranked among, or is a share of."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from dubito.records.tables import Dimension
from dubito.tables.arithmetic.calendar import grain, last_day
from dubito.tables.arithmetic.lines import Line
from dubito.tables.arithmetic.series import Series, is_a_name, is_measure, is_total, select
from dubito.tables.arithmetic.units import has_cue, headed
from dubito.tables.reading.marks import bare
from dubito.tables.reading.totals import averages, totals
from dubito.text.words import words

# With fewer rows than this, North and South are taken for places like any other.
_HAS_AREAS = 8
# So many periods show whether a row is a sum, in a table of no more rows than this.
_PERIODS, _MOST_ROWS = 5, 2_000
# A row that is set in with one of these is part of the row above.
_BULLET = re.compile(r"(?:[-–—•·>]|\.\.)+\s*[^\W\d]")


@dataclass(frozen=True)
class Peers:
    """By the places of their labels. `doubtful` ones are among `lines`, and may be totals. `left_out` are not.

    `unlike` ones may be no rivals in a rank: the average of the others, or figures of another kind.
    """

    lines: dict[int, Line]
    doubtful: set[int]
    left_out: list[int]
    unlike: set[int]


def peers(series: Series, axis: int, period: str, within: Mapping[int, list[int]]) -> Peers:
    """The like of it along one dimension, itself included, whether or not they have a figure for the period."""
    dimension, own = series.table.dimensions[axis], series.at[axis]
    lines = {
        at: series.beside(rows[0]).line_of([row for row in rows if "value" in row], dimension.labels[at])
        for at, rows in _rows(series, axis, period, within).items()
    }
    if series.correction.totals is not None:
        apart, doubtful = {at for at in lines if dimension.labels[at] in series.correction.totals}, set[int]()
        apart |= {
            at
            for at in lines
            if dimension.countries and bool(dimension.countries[at]) != bool(dimension.countries[own])
        }
    else:
        apart, doubtful = _sums(series, axis, lines, period)
    kept = {at: line for at, line in lines.items() if at == own or at not in apart}
    told = series.correction.totals is not None or (dimension.countries and dimension.countries[own])
    is_count = _adds_up(series) and not series.unit.kind and not has_cue(series.table.name, "prices")
    unlike = set() if told else averages(_figures(kept), weighted=not is_count) | _of_another_kind(series, kept)
    return Peers(kept, doubtful - {own}, [at for at in lines if at not in kept], unlike - {own})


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


def _figures(lines: Mapping[int, Line]) -> dict[int, dict[str, float]]:
    return {at: {period: x.value * line.unit.factor for period, x in line.points.items()} for at, line in lines.items()}


def _of_another_kind(series: Series, lines: Mapping[int, Line]) -> set[int]:
    """Ordinary words among names, as "Turnout" is among candidates, and a poll's bases among its percentages."""
    spelt = {
        at: [word for word in bare(line.name).split() if len(word) > 5 or not word.islower()]
        for at, line in lines.items()
    }
    named = {at for at, own in spelt.items() if any(map(is_a_name, own)) and not any(map(str.islower, own))}
    found = set(lines.keys() - named if len(lines) <= _MOST_ROWS and 2 * len(named) > len(lines) else ())
    if series.unit.kind == "%" and not has_cue(series.name, "changes"):
        over = {at for at, line in lines.items() if any(each.value > 100 for each in line.points.values())}
        found |= over if 2 * len(over) < len(lines) else set()
    return found


def _totals_beside(series: Series, axis: int, period: str, rows: Collection[int]) -> tuple[set[int], set[int]]:
    """The rows that add up all the others in a sister column, and those that add up some, which may be by chance.

    A county has the sum of its towns' people beside the average of their rates.
    """
    import polars as pl

    of_all, of_some = set[int](), set[int]()
    for d, dimension in enumerate(series.table.dimensions):
        if d != axis and is_measure(dimension) and not dimension.follows and 2 < len(rows) <= _MOST_ROWS:
            others = [at for at in range(len(dimension.labels)) if at != series.at[d]][:_PERIODS]
            cells = select(series.table, series.held(axis) | {d: others, axis: list(rows)})
            cells = cells.filter(pl.col("period").is_in([period, ""])).drop_nulls("value").sort(f"d{axis}").collect()
            for own in cells.partition_by(f"d{d}"):
                figures = {at: {period: value} for at, value in own.select(f"d{axis}", "value").rows()}
                of_all |= totals(figures, subtotals=False)[0]
                of_some |= totals(figures, subtotals=True)[0]
    return of_all, of_some


def _other_ranks(dimension: Dimension, own: int, rows: Sequence[int], *, adds_up: bool) -> tuple[set[int], set[int]]:
    """The rows that are set in more or less than this one: parts and wholes, and those that may be rivals all the same.

    One space may be a slip. A row with no parts may stand beside the parts of another, as a city does beside regions.
    """
    spaces = dimension.indents or [0] * len(dimension.labels)
    depth = {at: spaces[at] + 2 * bool(headed(x := dimension.labels[at], "parts") or _BULLET.match(x)) for at in rows}
    wholes = {at for at, after in pairwise(rows) if depth[after] > depth[at] + 1}
    sure, maybe, is_part = set[int](), set[int](), False
    for at in rows:
        step = depth[at] - depth[own]
        is_part = is_part or step <= 0
        told = spaces[at] == spaces[own]
        if (step > 1 and (told or (is_part and (adds_up or own in wholes)))) or (step < -1 and (told or at in wholes)):
            sure.add(at)
        elif step:
            maybe.add(at)
    return sure, maybe


def _sums(series: Series, axis: int, lines: dict[int, Line], period: str) -> tuple[set[int], set[int]]:
    """The rows that are no peers, and those that may be none."""
    dimension, own = series.table.dimensions[axis], series.at[axis]
    named = {at for at in lines if at != own and not _alike(dimension, own, at, series.table.name)}
    if dimension.countries and dimension.countries[own]:
        return named, set()
    adds_up, figures = _adds_up(series), _figures(lines)
    ranked_apart, set_apart = _other_ranks(dimension, own, list(lines), adds_up=adds_up)
    set_apart -= named
    named |= ranked_apart
    sure, maybe = totals({at: row for at, row in figures.items() if at not in named}, subtotals=adds_up)
    # What follows the one total of a list, as the electorate does the votes cast, may be no part of that list.
    if len(sure) == 1 and own < min(sure):
        maybe |= {at for at in lines.keys() - named if at > min(sure)}
    of_all, of_some = _totals_beside(series, axis, period, lines.keys() - named)
    sure |= of_all
    maybe |= (set_apart | of_some) - sure
    # "All Saints" is called like a total. It is known to be one only if the figures, or its whole name, say so.
    called = {at for at in named if is_total(label := dimension.labels[at]) and not _only_a_total(label)}
    parts = [figures[at] for at in lines.keys() - named - sure]
    for at in called:
        below = any(value < part.get(period, value) for period, value in figures[at].items() for part in parts)
        if below and at not in totals({x: figures[x] for x in lines if x == at or x not in named}, subtotals=True)[0]:
            maybe.add(at)
    return (named | sure) - maybe, maybe


def _only_a_total(label: str) -> bool:
    """Whether a label that is called like a total could not be a proper name."""
    first, *rest = label.split() or [""]
    return words(first) not in (["all"], ["tutti"], ["tutte"], ["media"]) or not any(x.istitle() for x in rest)


def _alike(dimension: Dimension, own: int, other: int, title: str) -> bool:
    label = dimension.labels[other]
    if dimension.countries and dimension.countries[own]:
        return bool(dimension.countries[other])
    if is_total(label) or other in dimension.groups or (dimension.countries and dimension.countries[other]):
        return False
    if dimension.codes and _shape(dimension.codes[own]) != _shape(dimension.codes[other]):
        return False
    pair = [dimension.labels[at] for at in (own, other)]
    areas = [headed(each, "areas") for each in pair]
    # "Burglaries in Wexshire, by town" may have a row for Wexshire.
    whole = label[:1].isupper() and f" {label} " in re.sub(r"[,.:;()]|$", " ", title)
    return not whole and (areas[0] == areas[1] or len(dimension.labels) < _HAS_AREAS)


def _shape(code: str) -> tuple[bool, int]:
    """In a hierarchy such as NUTS, the length of a code is its level."""
    return code.isdecimal(), 0 if code.isdecimal() and code[:1] != "0" else len(code)
