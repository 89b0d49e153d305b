"""Figures by period. A cell that is only a bound, or was not understood, is kept apart from those that are exact."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from dubito.records.tables import Cell
from dubito.tables.arithmetic.calendar import a_year
from dubito.tables.arithmetic.units import Unit

if TYPE_CHECKING:
    from dubito.tables.arithmetic.series import Series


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

    def yearly(self, name: str, *, summed: bool) -> "Line":
        """The total or the mean of each year that has all its months or quarters."""
        years: dict[tuple[str, int], list[Point]] = {}
        for period, point in self.points.items():
            years.setdefault((period[:4], a_year(period)), []).append(point)
        points = {
            year: Point(
                sum(each.value for each in own) / by,
                tuple(cell for each in own for cell in each.cells),
                tuple(series for each in own for series in each.origins),
                shared_by=by,
            )
            for (year, count), own in years.items()
            if len(own) == count > 1
            for by in [1 if summed else count]
        }
        return Line(name, self.unit, points, {at[:4]: text for at, text in self.gaps.items() if at[:4] not in points})

    def like(self, unit: Unit) -> "Line | None":
        """In the scale of another series, if the two are counted in the same thing."""
        if (self.unit.kind, self.unit.per) != (unit.kind, unit.per):
            return None
        if (factor := self.unit.factor / unit.factor) == 1:
            return self
        points, bounded = ({at: x.times(factor) for at, x in own.items()} for own in (self.points, self.bounded))
        return replace(self, unit=unit, points=points, bounded=bounded)
