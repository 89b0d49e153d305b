"""One series of a table: a label in each dimension, and a figure a period."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from io import BytesIO
from typing import Any

from dubito.lexicon import LANGUAGES, lexicon
from dubito.records.tables import Cell, Correction, Dimension, Table
from dubito.tables.arithmetic.calendar import split_period
from dubito.tables.arithmetic.lines import Line, Point
from dubito.tables.arithmetic.units import Unit, has_cue, headed, stated, unit_of
from dubito.tables.reading.forms import Shown, read_cell
from dubito.tables.reading.marks import asides, bare
from dubito.tables.reading.notes import Key, has_loose_scale, key_of, split_title, stated_units
from dubito.text.names import names
from dubito.text.words import fold, is_common, stems, words

_MOST_SCANNED, _MOST_SISTERS, _GROUPED = 2_000, 50, 3
_SIGNS = {"GBP": "£", "USD": "$", "EUR": "€"}

Row = Mapping[str, Any]


@lru_cache(maxsize=10_000)
def is_total(label: str) -> bool:
    """Whether a label stands for all the others. A blank one does."""
    return not label or headed(bare(label), "totals")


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
    correction: Correction = field(default_factory=Correction, compare=False)

    @cached_property
    def labels(self) -> list[str]:
        """One a dimension."""
        return [dimension.labels[at] for dimension, at in zip(self.table.dimensions, self.at, strict=True)]

    @cached_property
    def name(self) -> str:
        """Its labels, after the table's name where no heading says in words what is counted."""
        # A number or a group that follows from another label, as a continent does from a country, tells nothing.
        most = max((len(each.labels) for each in self.table.dimensions), default=0)
        telling = (
            label
            for label, each in zip(self.labels, self.table.dimensions, strict=True)
            if not each.follows or is_measure(each) or not (label.isdecimal() or _GROUPED * len(each.labels) < most)
        )
        said = [label for label in dict.fromkeys(telling) if label]
        measured = any(not label.isupper() for label in set(headings(self.table)).intersection(said))
        name = ", ".join(said if measured else [self.table.name, *said])
        return name[:1].upper() + name[1:]

    @cached_property
    def key(self) -> Key:
        """That of its table."""
        return key_of(self.table)

    @property
    def unit(self) -> Unit:
        """As its cells, headings and notes give it."""
        return self.line.unit

    @cached_property
    def line(self) -> Line:
        """Its figures."""
        return self.line_of(
            select(self.table, {d: [at] for d, at in enumerate(self.at)}).collect().to_dicts(), self.name
        )

    @cached_property
    def column(self) -> tuple[float, float, bool]:
        """Of all the figures under its heading: the least, the most, and whether any has decimals."""
        held = {d: [at] for d, at in enumerate(self.at) if is_measure(self.table.dimensions[d])}
        values = select(self.table, held).select("value").drop_nulls().collect().to_series()
        return values.min() or 0, values.max() or 0, bool((values % 1 != 0).any())

    def moved(self, axis: int, label: int) -> "Series | None":
        """The series with another label in one dimension, and whatever follows from that.

        A name that follows from its row's number takes that number with it, unless two rows have the name.
        """
        held, dimensions = self.held(axis), self.table.dimensions
        keys = [d for d in held if len(dimensions[d].labels) >= len(dimensions[axis].labels)]
        if not (dimensions[axis].follows and len(keys := [d for d in keys if not is_measure(dimensions[d])]) == 1):
            found = select(self.table, held | {axis: [label]}).head(1).collect().to_dicts()
            return self.beside(found[0]) if found else None
        del held[keys[0]]
        found = select(self.table, held | {axis: [label]}).unique(f"d{keys[0]}").collect().to_dicts()
        return self.beside(found[0]) if len(found) == 1 else None

    def held(self, axis: int) -> dict[int, list[int]]:
        """The labels that it shares with its peers along one dimension."""
        return {d: [at] for d, at in enumerate(self.at) if d != axis and not self.table.dimensions[d].follows}

    def beside(self, row: Row) -> "Series":
        """The series of another cell of its table."""
        return replace(self, at=tuple(row[f"d{d}"] for d in range(len(self.at))))

    @cached_property
    def own_unit(self) -> Unit:
        """What its labels alone say."""
        return unit_of(self._unit_labels, [])

    @property
    def _unit_labels(self) -> list[str]:
        """Of a name, such as Thousand Oaks or the euro area, only what is in brackets can be a unit."""
        found = []
        for label, each in zip(self.labels, self.table.dimensions, strict=True):
            is_name = not is_measure(each) and bare(label).istitle() and " " in bare(label)
            is_place = each.countries or has_cue(each.name, "place_headings")
            found += [f"({aside})" for aside in asides(label)] if is_name or is_place else [label]
        return found

    @cached_property
    def sisters(self) -> dict[str, list[str]]:
        """For each of its labels that says what is counted, the others that do so in its place."""
        return {
            label: [other for other in each.labels[:_MOST_SISTERS] if other and other != label]
            for label, each in zip(self.labels, self.table.dimensions, strict=True)
            if label and len(each.labels) > 1 and is_measure(each)
        }

    @cached_property
    def shares_the_unit(self) -> bool:
        """Whether the unit that the title or a note gives is for this column, and not only for others."""
        title, shared = self.table.name, unit_of([], stated_units(self.table, self.at))
        if has_loose_scale(self.table.title):  # Its units are for different columns.
            return False
        for own, others in self.sisters.items() if shared.text else ():
            if any(map(self._is_named, others)) and not self._is_named(own):
                return False
            if shared.scale != 1 and _is_ratio(own) and not all(map(_is_ratio, others)):
                return False
            if shared.kind == stated(title).kind == "%" and any(stated(x).kind == "%" for x in others):
                return False
        return True

    @cached_property
    def unit_in_doubt(self) -> bool:
        """Whether it is one of several columns, and nothing shows that the unit given for the table is its own."""
        signed = any(set(form) & set("$€£%") for form in self.table.forms)
        if not self.unit.text or self.own_unit.text or signed or self.correction.unit or self.correction.scale:
            return False
        # Columns are of one kind if they have a total, or are all that the title's "by sector" can mean.
        sorted_by = (
            split_title(self.table.name)[1].lower().startswith("by ")
            and sum(len(x.labels) > 1 for x in self.table.dimensions) == 1
        )
        named = {own: [x for x in [own, *others] if self._is_named(x)] for own, others in self.sisters.items()}
        return not sorted_by and any(
            named[x] != [x] and not any(map(adds_columns, [x, *others])) for x, others in self.sisters.items()
        )

    def _is_named(self, heading: str) -> bool:
        """Whether the title has its words, or longer ones, before the unit: "Spending (£m) and staff"."""
        title = self.table.name
        unit = next((aside for aside in asides(title) if stated(f"({aside})").text), None)
        said = words(title[: title.rindex(unit) + len(unit)] if unit else title if stated(title).text else "")
        own = stems(bare(heading), "en")
        return bool(own) and not is_total(heading) and all(any(x.startswith(each) for x in said) for each in own)

    def _headed_unit(self) -> Unit:
        unit = unit_of(self._unit_labels, stated_units(self.table, self.at) if self.shares_the_unit else [])
        for label, dimension in zip(self.labels, self.table.dimensions, strict=True):
            if has_cue(dimension.name, "currency_headings") and label and not stated(label).kind:
                return replace(unit, kind=label, text=_scaled(label, unit.scale))
        return unit

    def _unit(self, headed: Unit, shown: Sequence[Shown]) -> Unit:
        """A person's word comes first, then a sign in the cells, unless only some have one and a heading differs."""
        signs = [each.sign for each in shown if each.sign]
        if signs and (own := _signed(max(signs, key=signs.count))).kind != headed.kind:
            if headed.kind is None and own.kind != "%":
                headed = replace(headed, kind=own.kind, text=f"{own.text} {headed.text}".strip())
            elif headed.kind is None or len(signs) == len(shown):
                headed = own
        unit, scale = self.correction.unit, self.correction.scale
        if unit:
            own = stated(f"({unit})")
            kept = 1 if own.scale != 1 or own.kind == "%" else headed.scale
            headed = replace(own, factor=own.factor * kept, scale=own.scale * kept, text=_scaled(unit, kept))
        if scale and scale != headed.scale:
            text = _scaled(unit or (_SIGNS | {"%": "%"}).get(headed.kind or "", ""), scale)
            headed = replace(headed, factor=headed.factor / headed.scale * scale, scale=scale, text=text)
        return headed

    def line_of(self, rows: Sequence[Row], name: str) -> Line:
        """A cell in another unit than the rest has no figure, and nor has a period with two different ones."""
        table, headed, undated = self.table, self._headed_unit(), split_period(self.table.name)[0]
        money = _SIGNS.get(headed.kind or "", "")
        signed = any("(" in form for form in table.forms) and has_cue(" ".join([table.name, *self.labels]), "balances")
        read = [read_cell(row.get("text"), row["value"], self.key, money=money, signed=signed) for row in rows]
        line = Line(name, unit := self._unit(headed, [each for each in read if each]), {})
        # Beside "£1.2bn", a bare 0.9 may be in billions or in pounds, and beside "52%" it may be a fraction or a count.
        needs_sign = headed.kind is None and any(
            x and x.sign and (x.sign == "%" or (x.whole and unit.scale == 1)) for x in read
        )
        by_period: dict[str, dict[Any, tuple[Row, Shown | None]]] = {}
        for row, shown in zip(rows, read, strict=True):
            by_period.setdefault(row["period"] or undated, {}).setdefault(shown and shown[:2], (row, shown))
        for period, own in sorted(by_period.items()):
            # A blank row, which may be a heading, takes nothing from a figure.
            (row, shown), *others = [x for x in own.values() if as_shown(x[0])] or own.values()
            fits = shown and (_signed(shown.sign).kind == unit.kind if shown.sign else not needs_sign)
            is_read = not others and (fits or self.correction.unit)
            point = self._point(row, shown, period, line) if shown and is_read else None
            if point and not point.bounds:
                line.points[period] = point
            else:
                line.gaps[period] = " / ".join(as_shown(each) for each, _ in [(row, shown), *others[:2]])
                line.bounded.update({period: point} if point else {})
        for period in _still_to_come(line):
            del line.points[period]
            line.gaps[period] = "0"
        return line

    def _point(self, row: Row, shown: Shown, period: str, line: Line) -> Point:
        low, high = (each / (line.unit.factor if shown.whole else 1) for each in (shown.low, shown.high))
        value = high if math.isfinite(high) else low
        flag = "; ".join(filter(None, [row["flag"], *shown.marks])) or None
        where = {"source": self.table.source, "sheet": self.table.sheet, "row": row["row"], "period": period}
        cell = Cell(**where, column=letters(row["column"]), series=line.name, value=value, flag=flag)
        if low == high:
            return Point(value, (cell,), (self,))
        bound = cell.model_copy(update={"value": float(f"{value:.6g}"), "shown": as_shown(row)})
        return Point(value, (bound,), (self,), bounds=(low, high))


def adds_columns(heading: str) -> bool:
    """Columns are parts of one whole only if a plain "Total" stands beside them."""
    return is_total(heading) and len(words(heading)) == 1


def _is_ratio(heading: str) -> bool:
    return "per" in words(heading) or has_cue(heading, "rates") or has_cue(heading, "averages")


def _still_to_come(line: Line) -> list[str]:
    """Zeros that fill up the last year of a series which never had one stand for months not yet counted."""
    periods, zeros = list(line.points), [period for period, point in line.points.items() if not point.value]
    closing = zeros and zeros == periods[-len(zeros) :] and zeros[-1][4:] in ("-12", "-Q4") and zeros != periods
    return zeros if closing and zeros[0][:4] == zeros[-1][:4] else []


def as_shown(row: Row) -> str:
    """A cell's text, less the exponent that marks a workbook's own number."""
    bare_number = "" if row["value"] is None else f"{row['value']:.12g}"
    return re.sub(r"(?<=\d)e0", "", row.get("text") or bare_number)


def _signed(sign: str) -> Unit:
    """A currency that has no name here is its own kind."""
    return Unit(stated(sign).kind or sign, text=sign)


def _scaled(unit: str, scale: float) -> str:
    return unit if scale == 1 else f"{unit} × {scale:.15g}".strip()


def is_a_name(label: str) -> bool:
    """Whether it has capitals, and no ordinary word."""
    return label.istitle() and not any(is_common(word, language) for word in words(label) for language in LANGUAGES)


def is_measure(dimension: Dimension) -> bool:
    """Whether its labels say what is counted, rather than where or of whom."""
    return not dimension.countries and (not dimension.name or has_cue(dimension.name, "measure_headings"))


def headings(table: Table) -> list[str]:
    """The labels that say what is counted, other than units."""
    worded = (each for each in table.dimensions if is_measure(each) and not has_cue(each.name, "unit_names"))
    return [label for dimension in worded for label in dimension.labels if label]


def letters(column: int) -> str | None:
    """A column as a spreadsheet names it."""
    return (letters((column - 1) // 26) or "") + chr(65 + (column - 1) % 26) if column else None
