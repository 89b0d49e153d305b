"""Figures by period. A cell that is only a bound, or was not understood, is kept apart from those that are exact."""

import re
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from dubito.records.tables import Cell
from dubito.tables.arithmetic.calendar import between, containing, grain, shifted
from dubito.tables.arithmetic.units import Unit

if TYPE_CHECKING:
    from dubito.tables.arithmetic.series import Series

# These say that there is no figure. Any other text may stand for one that is withheld.
ABSENT = re.compile(r"(?i)|:(?: ?(?:z|@N))?|\.+|…|n[./]?[ad]\.?|nan|null")


class MissingError(Exception):
    """The tables lack something that the operation needs. `key` names the message."""

    def __init__(self, key: str, **values: str) -> None:
        self.key, self.values = key, values


class Point(NamedTuple):
    """A figure. One that is no cell is `quotient`: the first, divided by the second, times the third.

    With `shared_by`, it is the sum of its cells divided by that. `origins` has the series of each cell.
    """

    value: float
    cells: tuple[Cell, ...]
    origins: tuple["Series", ...]
    quotient: tuple[float, float, float] | None = None
    shared_by: int | None = None
    bounds: tuple[float, float] | None = None

    @property
    def span(self) -> tuple[float, float]:
        """The least and the most that it can be."""
        return self.bounds or (self.value, self.value)

    def times(self, factor: float) -> "Point":
        """In another scale."""
        bounds = self.bounds and (self.bounds[0] * factor, self.bounds[1] * factor)
        return self._replace(value=self.value * factor, bounds=bounds, quotient=(self.value, 1, factor))


@dataclass(frozen=True)
class Line:
    """`points` are exact, and in order. `gaps` has each other cell as shown, and `bounded` those that set limits."""

    name: str
    unit: Unit
    points: dict[str, Point]
    gaps: dict[str, str] = field(default_factory=dict)
    bounded: dict[str, Point] = field(default_factory=dict)

    def exact(self, period: str) -> Point:
        """The figure of a period. Raises `MissingError` if it has none."""
        if period not in self.points:
            raise self.lacking(period)
        return self.points[period]

    def loose(self, period: str) -> Point:
        """The same, or its bounds. Only an operation that reasons about bounds asks for this."""
        return self.bounded.get(period) or self.exact(period)

    def lacking(self, period: str) -> MissingError:
        """Why a period has no exact figure."""
        if self.gaps.get(period):
            return MissingError("unread_cell", series=self.name, period=period, text=self.gaps[period][:80])
        last = next(reversed(self.points), None)
        key = "no_period" if period.strip("?") else "ended" if period and last else "which_period"
        return MissingError(
            "undated" if period and last == "" else key, series=self.name, period=period, last=last or ""
        )

    def over(self, other: "Line", name: str, unit: Unit, factor: float) -> "Line":
        """This divided by another. A divisor with no period of its own serves a series of one period."""
        timeless = other.points.get("") if len(self.points) == 1 else None
        points = {
            period: Point(
                own.value / its.value * factor,
                own.cells + its.cells,
                own.origins + its.origins,
                (own.value, its.value, factor),
            )
            for period, own in self.points.items()
            if (its := other.points.get(period, timeless)) and its.value
        }
        return Line(name, unit, points, dict.fromkeys(self.points.keys() - points.keys(), "") | self.gaps)

    def coarser(self, like: str, name: str, *, summed: bool) -> "Line":
        """The total or the mean of each year, quarter or month that has all its parts."""
        wholes: dict[tuple[str, str], list[str]] = {}
        for period in self.points:
            if whole := containing(period, like):
                wholes.setdefault((whole, grain(period)), []).append(period)
        points = {}
        for (whole, _), parts in wholes.items():
            before, *inside, after = between(shifted(parts[0], -1), shifted(parts[-1], 1))
            if inside == parts and whole not in (containing(before, like), containing(after, like)):
                own, by = [self.points[period] for period in parts], 1 if summed else len(parts)
                cells, origins = sum((x.cells for x in own), ()), sum((x.origins for x in own), ())
                points[whole] = Point(sum(each.value for each in own) / by, cells, origins, shared_by=by)
        gaps = {containing(period, like) or "": text for period, text in self.gaps.items()}
        return Line(name, self.unit, points, {at: text for at, text in gaps.items() if at and at not in points})

    def like(self, unit: Unit) -> "Line | None":
        """In the scale of another series, if the two are counted in the same thing."""
        if (self.unit.kind, self.unit.per) != (unit.kind, unit.per):
            return None
        if (factor := self.unit.factor / unit.factor) == 1:
            return self
        points, bounded = ({at: x.times(factor) for at, x in own.items()} for own in (self.points, self.bounded))
        return replace(self, unit=unit, points=points, bounded=bounded)
