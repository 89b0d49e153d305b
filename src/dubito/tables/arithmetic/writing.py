"""Figures and sums as a reader sees them. Every figure in a table's reason is written here, from a number."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dubito.lexicon import LANGUAGES, say
from dubito.records.tables import Cell
from dubito.tables.arithmetic.lines import Line, Point
from dubito.tables.reading.marks import BRACKETS

_MOST_TERMS = 12


def _in_unit(number: str, unit: str) -> str:
    if unit[:1] in ("£", "$") and unit[1:2] in ("", " ", "m", "k", "b"):
        return f"{'−' if number.startswith('−') else ''}{unit[0]}{number.lstrip('−')}{unit[1:]}"
    return f"{number}{'' if unit == '%' else ' '}{unit}".strip()


@dataclass(frozen=True)
class Writer:
    """In one language."""

    language: str

    def say(self, key: str, /, **values: object) -> str:
        """One of the lexicon's sentences."""
        return say("tables", self.language, key, **values)

    def number(self, value: float, *, signed: bool = False) -> str:
        """To two decimals, or to three significant digits if it is below 1."""
        from babel.numbers import format_decimal

        places = min(2 - math.floor(math.log10(abs(value))), 12) if 0 < abs(value) < 1 else 2
        digits = format_decimal(abs(value), f"#,##0.{'#' * places}", locale=self._locale)
        return f"−{digits}" if value < 0 and digits != "0" else f"+{digits}" if signed and value > 0 else digits

    def figure(self, value: float, line: Line) -> str:
        """With the unit of its series."""
        return _in_unit(self.number(value), line.unit.text)

    def point(self, point: Point, line: Line) -> str:
        """The same. A bound is quoted as the table has it."""
        return self.term(point) if point.bounds else self.figure(point.value, line)

    def term(self, point: Point) -> str:
        """In a sum."""
        return f"“{point.cells[0].shown}”" if point.bounds else self.number(point.value)

    def when(self, period: str) -> str:
        """ " in 2019", or nothing for a table with no time."""
        return self.say("when", period=period) if period else ""

    def added(self, values: Sequence[float]) -> str:
        """The terms of a sum. A long one shows its ends."""
        terms = [self.number(value) for value in values]
        return " + ".join(terms if len(terms) <= _MOST_TERMS else [*terms[:3], "…", terms[-1]])

    def derivations(self, points: Sequence[Point]) -> list[str]:
        """How each figure that is no cell came about."""
        return [f"{terms} = {self.number(each.value)}" for each in points[:_MOST_TERMS] if (terms := self._terms(each))]

    def _terms(self, point: Point) -> str:
        if point.quotient:
            over, under, by = map(self.number, point.quotient)
            return over + "".join(f" {sign} {term}" for sign, term in (("÷", under), ("×", by)) if term != "1")
        added = self.added([cell.value for cell in point.cells]) if point.shared_by else ""
        return f"({added}) ÷ {point.shared_by}" if (point.shared_by or 1) > 1 else added

    def cell(self, cell: Cell) -> str:
        """As the table has it, with its marks."""
        figure = cell.shown or self.exact(cell.value)
        return f"{figure} ({cell.flag})" if cell.flag and cell.flag != BRACKETS else figure

    def exact(self, value: float) -> str:
        """A cell as it stands, less the noise of binary fractions."""
        from babel.numbers import format_decimal

        return format_decimal(f"{value:.12g}", locale=self._locale, decimal_quantization=False).replace("-", "−")

    @property
    def _locale(self) -> str:
        return self.language if self.language in LANGUAGES else "en"

    def place(self, cell: Cell) -> str:
        """Its sheet, row and column."""
        in_document = cell.sheet and cell.sheet.isdecimal() and len(cell.sheet) < len("2019")
        parts = [
            cell.sheet and self.say("table" if in_document else "sheet", name=cell.sheet),
            self.say("row" if cell.column else "value", number=cell.row),
            cell.column and self.say("column", name=cell.column),
        ]
        return ", ".join(filter(None, parts))
