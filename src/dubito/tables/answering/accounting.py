"""Accounting for every mark, heading and note that bears on an answer. One that is not harmless stops it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from dubito.records.tables import Cell
from dubito.tables.answering.remarks import Remarks, differences
from dubito.tables.answering.wording import Wording
from dubito.tables.arithmetic.calendar import grain, months_in
from dubito.tables.arithmetic.lines import MissingError, Point
from dubito.tables.arithmetic.operations import Plan
from dubito.tables.arithmetic.series import Series, select
from dubito.tables.arithmetic.tolerance import Claimed
from dubito.tables.arithmetic.units import CURRENCIES, has_cue, stated, unstated
from dubito.tables.reading.marks import STANDS_OUT, asides, marks_in
from dubito.tables.reading.notes import Note
from dubito.text.words import words

NoteReader = Callable[[Note, Collection[str]], bool]
"""From a note, and the kinds of change that would not matter: whether it surely makes no other."""

_KINDS = ("scale", "coverage", "periods", "places")
# No more notes than this are put to the model for one answer.
_MOST_READ = 12
_LONGEST = 400


@dataclass(frozen=True)
class Account:
    """The figures that one answer rests on: those that it cites, and others that it has `weighed`.

    `remote` are the sentences of the table's file that the model looks over, in case one is a note.
    """

    series: Series
    said: Wording
    plan: Plan
    cited: Sequence[Point]
    weighed: Sequence[Point] = ()
    sums_parts: bool = False
    remote: Sequence[str] = ()

    @property
    def _used(self) -> list[tuple[Cell, Series]]:
        return [each for x in [*self.cited, *self.weighed] for each in zip(x.cells, x.origins, strict=True)]

    @property
    def _claimed(self) -> list[Claimed]:
        return [each for each in [self.plan.figure, *(x for _, x in self.plan.levels)] if each]

    def settle(self, read: NoteReader | None = None) -> list[str]:
        """The notes that were read and found harmless. Raises `MissingError` for the first that is not."""
        used, correction = self._used, self.series.correction
        periods = sorted({cell.period for cell, _ in used})
        across = len({(cell.source, series.at) for cell, series in used}) > 1
        harmless, unread = list[str](), list[tuple[Note, set[str]]]()
        for note, at in dict.fromkeys(self._notes(used, periods)):
            matter = self._kinds_that_matter(note, at, periods, across=across)
            if self._is_said(note) or correction.notes_read:
                continue
            if kind := next((kind for kind in matter if kind in note.kinds), None):
                raise _stopped(kind, note, at)
            if "unsaid" in note.kinds:
                unread.append((note, set()))
            elif "unread" in note.kinds and matter.keys() & set(_KINDS):
                # A multiplier, or a change within the span, is too much for a small model's word to clear.
                if read is None or any(matter.get(kind) for kind in _KINDS):
                    raise _stopped("unread", note, at)
                unread.append((note, set(_KINDS) - matter.keys()))
            elif len(note.text.split()) > 1 and (note.mark or note in self.series.key.notes):
                harmless.append(note.text)
        for note, safe in unread:
            if len(unread) > _MOST_READ or not (read and read(note, safe)):
                raise _stopped("unsaid" if "unsaid" in note.kinds else "unread", note, "")
        for note in (Note(text, frozenset({"remote"})) for text in self.remote if not correction.notes_read):
            safe = set(_KINDS) - self._kinds_that_matter(note, "", periods, across=across).keys()
            if read and not read(note, safe):
                raise _stopped("unread", note, "")
        return list(dict.fromkeys([*harmless, *(note.text for note, _ in unread)]))

    @property
    def _says_the_unit(self) -> bool:
        """Whether a claimed figure is followed by the word that the title's scale is of, as in "million barrels"."""
        scaled = (words(unstated(f"({x})")) for x in asides(self.series.table.title) if stated(f"({x})").scale != 1)
        after = [words(self.said.text[each.quantity.end :])[:1] for each in self._claimed]
        return any(own and own in after for own in scaled)

    def _is_said(self, note: Note) -> bool:
        """Whether the statement makes the same reservation in the same words."""
        own = set(words(note.text))
        return (
            not note.mark
            and bool(own)
            and own <= set(words(self.said.text))
            and not note.kinds & {"periods", "cumulative", "dated", "sign"}
        )

    def _notes(self, used: list[tuple[Cell, Series]], periods: list[str]) -> Iterator[tuple[Note, str]]:
        """Each with the period of the cell that carries it, if one does."""
        cited = {id(series): series for point in self.cited for series in point.origins}
        for series in {id(series): series for _, series in used}.values():
            general = id(series) in cited
            yield from ((note, "") for note in Remarks(series, self.said, general).notes())
            if general and len(periods) > 1:
                yield from _between(series, periods[0], periods[-1])
        yield from ((note, "") for note in differences([series for _, series in used]))
        # "1,200 staff" may be a column that the title's £m is not for.
        if self.series.unit_in_doubt and any(each.unit is None for each in self._claimed) and not self._says_the_unit:
            yield Note(self.series.table.name, frozenset({"scale"}), heading=True), ""
        # Accounts show costs below zero, and there a rise in costs is a fall in the figure.
        balance = has_cue(self.series.name, "balances") or has_cue(self.series.name, "changes")
        if self.series.unit.kind in CURRENCIES and not balance and all(point.value < 0 for point in self.cited):
            yield Note(self.series.name, frozenset({"sign"})), ""
        for cell, series in used:
            yield from ((series.key.meaning(mark), cell.period) for mark in marks_in(cell.flag or ""))
            # "Rounded to the nearest thousand" over a figure of 48 means that it is in thousands.
            rounding = series.key.rounding
            if rounding and 0 < abs(cell.value) * self.series.unit.scale < rounding[1]:
                yield replace(rounding[0], kinds=frozenset({"scale"})), ""

    def _kinds_that_matter(self, note: Note, at: str, periods: list[str], *, across: bool) -> dict[str, bool]:
        """What would stop this answer if the note said it, each with whether its own figures suggest as much."""
        # A year that the series does not have, as in "at 2015 prices", narrows nothing down.
        known = {period[:4] for period in [*self.series.line.points, *self.series.line.gaps]}
        plan, years = self.plan, [at[:4]] if at else note.years if known.intersection(note.years) else []
        first, last = periods[0][:4], periods[-1][:4]
        # "From 2021" and "before 2021" speak of other years too.
        touches = not years or not first or any(first <= year <= last for year in years)
        touches = touches or (not at and has_cue(note.text, "open_periods"))
        absolute = any(each.unit not in ("%", "times") or plan.levels for each in self._claimed)
        scoped = bool(years or note.labels or note.mark)
        found = {"unexplained": False, "sign": False} | ({"span": False} if absolute else {})
        if not any(first <= year <= last for year in note.years):
            found["dated"] = False
        if touches and (absolute or scoped or across) and not self.series.correction.scale:
            found["scale"] = "unread" in note.kinds and absolute and note.has_figures
        if touches:
            # A remark on a cell that names another of the series' years says that the cell is unlike that year's.
            found["coverage"] = bool(at and known.intersection(note.years) - {at[:4]})
        if len(periods) > 1 and _breaks(note, at, periods[0], periods[-1]):
            found["periods"] = bool(years) and any(first < year <= last for year in years)
        if across and (touches or "places" in note.kinds):
            found["places"] = False
        if across and "periods" in note.kinds and not years:
            found["periods"] = False
        if (absolute or across) and not has_cue(self.said.text, "indices") and self.series.unit.kind != "%":
            found["index"] = False
        said_so = plan.operation == "level" and bool(self.said.anywhere("sum") or self.said.anywhere("so_far"))
        if at or self.sums_parts or not (said_so or (plan.operation == "sum" and not across)):
            found["cumulative"] = False
        return found


def _between(series: Series, first: str, last: str) -> Iterator[tuple[Note, str]]:
    """The marks of the cells that a span passes over, as far as they may mark a break."""
    for row in select(series.table, {d: [at] for d, at in enumerate(series.at)}).collect().iter_rows(named=True):
        if first < row["period"] < last and grain(row["period"]) == grain(last):
            after = re.split(r"^:|^.*?\d(?:[\d.,]|e0)*%?", row.get("text") or "", maxsplit=1)[1:]
            for note in map(series.key.meaning, marks_in("; ".join([row["flag"] or "", *after]))):
                if note.kinds & {"periods", "unread"} and (row["value"] is not None or "periods" in note.kinds):
                    yield replace(note, kinds=note.kinds & {"periods", "unread"}), row["period"]


def _breaks(note: Note, at: str, first: str, last: str) -> bool:
    """Whether a span would cross the break, if the note tells of one. In doubt, touching its period is crossing it."""
    years, later = note.years, has_cue(note.text, "later")
    opens = not later and (note.text.lower() == "b" or has_cue(note.text, "from_then"))
    if not years:
        return not at or (first < at <= last if opens else first <= at <= last)
    if len(years) == 2 and not later and not opens and has_cue(note.text, "compared"):
        return first[:4] < years[1] and last[:4] > years[0]
    # A break within a year, or one in a year that spans two, may fall on either side of it.
    if len(years) == 1 and opens and len(first) == len(years[0]) and not months_in(note.text):
        return first < years[0] <= last[:4]
    return first[:4] <= years[-1] and last[:4] >= years[0]


def _stopped(kind: str, note: Note, at: str) -> MissingError:
    usual = {"b": "flag_break", "d": "flag_definition", STANDS_OUT: "flag_look"}.get(note.text.lower())
    return MissingError(
        usual or f"note_{kind}", text=shorten(note.text, _LONGEST, placeholder=" …").rstrip("."), period=at
    )
