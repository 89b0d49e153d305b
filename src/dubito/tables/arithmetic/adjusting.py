"""A series per head, or in real terms, where a table at hand has the population or a price index."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dubito.records.tables import Dimension, Table
from dubito.tables.arithmetic.lines import Line
from dubito.tables.arithmetic.series import Series, is_measure, is_total, select
from dubito.tables.arithmetic.units import CURRENCIES, Unit, has_cue, headed
from dubito.tables.arithmetic.writing import Writer
from dubito.text.words import fold, words

_MOST_LABELS = 2_000


def _counts(text: str, key: str) -> bool:
    if key == "price_indices":
        return has_cue(text, key) and not has_cue(text, "changes") and "%" not in text
    return headed(text, key) and not has_cue(text, "groups") and "%" not in text


def _countries(series: Series) -> set[str]:
    return {d.countries[at] for d, at in zip(series.table.dimensions, series.at, strict=True) if d.countries} - {""}


def _place_in(dimension: Dimension, series: Series) -> int | None:
    """The label that the series has too, else the total, else the only one unless that is another country."""
    own = {fold(label) for label in series.labels if not is_total(label)} | _countries(series)
    keys = dimension.countries or [""] * len(dimension.labels)
    for at, (label, key) in enumerate(zip(dimension.labels, keys, strict=True)):
        if key in own or fold(label) in own:
            return at
    if any(keys):
        return next((at for at, key in enumerate(keys) if key and key in fold(series.table.name)), None)
    return next((at for at, label in enumerate(dimension.labels) if is_total(label) or len(keys) == 1), None)


def _companions(series: Series, table: Table, key: str) -> Iterator[Series]:
    dimensions = table.dimensions
    measures = [
        {d: [at]}
        for d, dimension in enumerate(dimensions)
        if is_measure(dimension)
        for at, label in enumerate(dimension.labels[:_MOST_LABELS])
        if _counts(label, key)
    ]
    if not measures and table is not series.table and _counts(table.name, key):
        measures = [{}]
    for measure in measures:
        places = {d: _place_in(x, series) for d, x in enumerate(dimensions) if d not in measure and not x.follows}
        if None not in places.values():
            allowed = measure | {d: [at] for d, at in places.items() if at is not None}
            for row in select(table, allowed).head(1).collect().to_dicts():
                yield Series(table, tuple(row[f"d{d}"] for d in range(len(dimensions))))


def _same_place(series: Series, other: Series) -> bool:
    """Another table's population counts only if the two share a name."""
    own, its = (" ".join([each.table.name, *each.labels]) for each in (series, other))
    named = {word.strip(",.():") for word in its.split() if word[0].isupper() and not has_cue(word, "neutral")}
    shared = {word for word in named if fold(word) in words(own) and not _counts(word, "headcounts")}
    return other.table is series.table or bool(shared or _countries(series) & _countries(other))


@dataclass(frozen=True)
class Divisor:
    """The population or the price index that goes with a series. `per` is the people that a rate is for."""

    series: Series
    per: float | None

    def applied(self, line: Line, write: Writer) -> Line:
        """`line` divided by it. In real terms, figures are at the prices of the index's last period."""
        by = self.series.line
        if self.per is None:
            latest = [by.points[period].value for period in line.points if period in by.points] or [1.0]
            return line.over(by, write.say("real", series=line.name), line.unit, latest[-1])
        key = "per_head" if self.per == 1 else "per_many"
        name = write.say(key, series=line.name, count=write.number(self.per))
        unit = Unit(line.unit.kind, 1, self.per, line.unit.kind if line.unit.kind in CURRENCIES else "")
        return line.over(by, name, unit, self.per * line.unit.factor / by.unit.factor)

    def of_peer(self, peer: Series) -> "Divisor | None":
        """The same for a series like the first."""
        found = next(_companions(peer, self.series.table, "headcounts" if self.per else "price_indices"), None)
        return replace(self, series=found) if found else None


def population(series: Series, tables: Sequence[Table], per: float | None = None) -> Divisor | None:
    """For a count or a sum of money. Unless `per` is given, counts are per 1,000 people."""
    unit = series.unit
    divided = unit.per or has_cue(series.name, "rates") or has_cue(series.name, "mean")
    if divided or unit.kind not in (None, "kg", "l", *CURRENCIES):
        return None
    others = (each for table in [series.table, *tables] for each in _companions(series, table, "headcounts"))
    found = next((each for each in others if each.unit.kind is None and _same_place(series, each)), None)
    if found is None or any(_counts(text, "headcounts") for text in [series.name, *series.labels]):
        return None
    return Divisor(found, per or (1 if unit.kind else 1000))


def prices(series: Series, tables: Sequence[Table]) -> Divisor | None:
    """For a sum of money that is not at constant prices already."""
    if series.unit.kind not in CURRENCIES or has_cue(f"{series.name} {series.table.name}", "real"):
        return None
    indices = (each for table in [series.table, *tables] for each in _companions(series, table, "price_indices"))
    return next((Divisor(each, None) for each in indices), None)
