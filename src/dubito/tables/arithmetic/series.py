"""One series of a table: a label in each dimension, and a figure a period."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from io import BytesIO
from typing import Any, NamedTuple

from dubito.lexicon import lexicon
from dubito.records.tables import Cell, Dimension, Table
from dubito.tables.arithmetic.calendar import a_year, split_period
from dubito.tables.arithmetic.units import Unit, has_cue, stated, unit_of
from dubito.text.names import names
from dubito.text.words import fold, words

# With fewer rows than this, North and South are taken for places like any other.
_HAS_AREAS = 8
_MOST_SCANNED = 2_000


class Point(NamedTuple):
    """A figure. One that is no cell is `quotient`: the first, divided by the second, times the third.

    With `shared_by`, it is the sum of its cells divided by that.
    """

    value: float
    cells: tuple[Cell, ...]
    quotient: tuple[float, float, float] | None = None
    shared_by: int | None = None


@dataclass(frozen=True)
class Line:
    """Figures by period, in order."""

    name: str
    unit: Unit
    points: dict[str, Point]

    def over(self, other: "Line", name: str, unit: Unit, factor: float) -> "Line":
        """This divided by another. A divisor with no period of its own serves a series of one period."""
        timeless = other.points.get("") if len(self.points) == 1 else None
        pairs = ((period, own, other.points.get(period, timeless)) for period, own in self.points.items())
        points = {
            period: Point(own.value / its.value * factor, own.cells + its.cells, (own.value, its.value, factor))
            for period, own, its in pairs
            if its and its.value
        }
        return Line(name, unit, points)

    def yearly(self, name: str, *, summed: bool) -> "Line":
        """The total or the mean of each year that has all its months or quarters."""
        years: dict[tuple[str, int], list[Point]] = {}
        for period, point in self.points.items():
            years.setdefault((period[:4], a_year(period)), []).append(point)
        points = {
            year: Point(sum(each.value for each in own) / by, tuple(c for each in own for c in each.cells), None, by)
            for (year, count), own in years.items()
            if len(own) == count > 1
            for by in [1 if summed else count]
        }
        return Line(name, self.unit, points)


@lru_cache(maxsize=10_000)
def is_total(label: str) -> bool:
    """Whether a label stands for all the others. A blank one does."""
    return not label or has_cue(f"^ {' '.join(words(label))} $", "totals")


def wholes(dimension: Dimension) -> list[int]:
    """The labels that stand for everyone: totals or, among age groups, one that takes in working life."""
    labels = dimension.labels[:_MOST_SCANNED]
    found = [at for at, label in enumerate(labels) if is_total(label)]
    if found or not has_cue(dimension.name, "age_headings"):
        return found
    ages = {at: [int(age) for age in re.findall(r"\d+", label)] for at, label in enumerate(labels)}
    ages = {at: [*own, 100] if has_cue(labels[at], "and_over") else own for at, own in ages.items()}
    spans = {at: own[1] - own[0] for at, own in ages.items() if len(own) == 2 and own[0] <= 20 and own[1] >= 64}
    return sorted(spans, key=lambda at: -spans[at])


def members_of(label: str, period: str) -> set[str]:
    """The gazetteer's keys of the countries in a union, if the lexicon lists them."""
    from babel import Locale

    keys, unions = {name.key for name in names(label, "en")}, lexicon("tables", "en")["members"]
    listed = [member.partition("/") for key in keys & unions.keys() for member in unions[key].split()]
    return {fold(Locale("en").territories[code]) for code, _, left in listed if not left or period < left}


def select(table: Table, allowed: Mapping[int, list[int]]) -> Any:
    """A lazy frame of the cells that have one of the allowed labels in each dimension named."""
    import polars as pl

    return pl.scan_parquet(BytesIO(table.cells)).filter(True, *(pl.col(f"d{d}").is_in(at) for d, at in allowed.items()))


@dataclass(frozen=True)
class Series:
    """`at` has the place of its label in each dimension."""

    table: Table
    at: tuple[int, ...]

    @cached_property
    def labels(self) -> list[str]:
        """One a dimension."""
        return [dimension.labels[at] for dimension, at in zip(self.table.dimensions, self.at, strict=True)]

    @cached_property
    def name(self) -> str:
        """Its labels, after the table's name where no heading says in words what is counted."""
        said = [label for label in dict.fromkeys(self.labels) if label]
        measured = any(not label.isupper() for label in set(headings(self.table)).intersection(said))
        name = ", ".join(said if measured else [self.table.name, *said])
        return name[:1].upper() + name[1:]

    @cached_property
    def unit(self) -> Unit:
        """Where sister headings state their own units, the title's is not taken for this one's."""
        sisters = (label for dimension in self.table.dimensions if is_measure(dimension) for label in dimension.labels)
        general = [self.table.name, *(note for note in self.table.notes if has_cue(note, "unit_notes"))]
        if stated(self.table.name).kind == "%" and any(stated(label).kind == "%" for label in sisters):
            general = []
        # The euro area is no sum of money.
        own = [label for label, each in zip(self.labels, self.table.dimensions, strict=True) if not each.countries]
        return unit_of(own, general)

    @cached_property
    def line(self) -> Line:
        """Its figures."""
        return self._line(select(self.table, {d: [at] for d, at in enumerate(self.at)}).collect().to_dicts())

    def moved(self, axis: int, label: int) -> "Series | None":
        """The series with another label in one dimension, and whatever follows from that."""
        found = select(self.table, self._held(axis) | {axis: [label]}).head(1).collect().to_dicts()
        return self._of(found[0]) if found else None

    def peers(self, axis: int, period: str, within: Mapping[int, list[int]]) -> dict[int, Line]:
        """The like of it along one dimension in one period, itself included: no total, and no region of countries."""
        import polars as pl

        rows = select(self.table, self._held(axis) | dict(within)).filter(pl.col("period").is_in([period, ""]))
        dimension, own = self.table.dimensions[axis], self.at[axis]
        return {
            at: self._line([row], dimension.labels[at])
            for row in rows.collect().iter_rows(named=True)
            if (at := row[f"d{axis}"]) == own or _alike(dimension, own, at, self.table.name)
        }

    def _held(self, axis: int) -> dict[int, list[int]]:
        return {d: [at] for d, at in enumerate(self.at) if d != axis and not self.table.dimensions[d].follows}

    def _of(self, row: Mapping[str, Any]) -> "Series":
        return replace(self, at=tuple(row[f"d{d}"] for d in range(len(self.at))))

    def _line(self, rows: list[dict[str, Any]], name: str | None = None) -> Line:
        """A period that has two different figures has none: the table's layout was not understood there."""
        table, name, undated = self.table, name or self.name, split_period(self.table.name)[0]
        points, doubled = dict[str, Point](), set()
        for row in rows:
            period, value = row["period"] or undated, row["value"]
            where = {"source": table.source, "sheet": table.sheet, "row": row["row"], "column": _letters(row["column"])}
            cell = Cell(**where, series=name, period=period, value=value, flag=row["flag"] or None)
            if points.setdefault(period, Point(value, (cell,))).value != value:
                doubled.add(period)
        return Line(name, self.unit, {period: points[period] for period in sorted(points.keys() - doubled)})


def is_measure(dimension: Dimension) -> bool:
    """Whether its labels say what is counted, rather than where or of whom."""
    return not dimension.countries and (not dimension.name or has_cue(dimension.name, "measure_headings"))


def headings(table: Table) -> list[str]:
    """The labels that say what is counted, other than units."""
    worded = (each for each in table.dimensions if is_measure(each) and not has_cue(each.name, "unit_names"))
    return [label for dimension in worded for label in dimension.labels if label]


def _alike(dimension: Dimension, own: int, other: int, title: str) -> bool:
    label = dimension.labels[other]
    if dimension.countries and dimension.countries[own]:
        return bool(dimension.countries[other])
    if is_total(label) or other in dimension.groups or (dimension.countries and dimension.countries[other]):
        return False
    if dimension.codes and _shape(dimension.codes[own]) != _shape(dimension.codes[other]):
        return False
    areas = [has_cue(f"^ {' '.join(words(dimension.labels[at]))} $", "areas") for at in (own, other)]
    # "Burglaries in Wexshire, by town" may have a row for Wexshire.
    whole = label[:1].isupper() and f" {label} " in re.sub(r"[,.:;()]|$", " ", title)
    return not whole and (areas[0] == areas[1] or len(dimension.labels) < _HAS_AREAS)


def _shape(code: str) -> tuple[bool, int]:
    """In a hierarchy such as NUTS, the length of a code is its level."""
    return code.isdecimal(), 0 if code.isdecimal() and code[:1] != "0" else len(code)


def _letters(column: int) -> str | None:
    return (_letters((column - 1) // 26) or "") + chr(65 + (column - 1) % 26) if column else None
