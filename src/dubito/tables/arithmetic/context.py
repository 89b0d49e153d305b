"""What a careful statistician asks of a figure that holds. A check that neither holds nor reverses it only informs."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from dubito.records.questions import IMPLIED
from dubito.records.tables import Cell, Check
from dubito.tables.arithmetic.calendar import a_year, between, grain, last_day, shifted
from dubito.tables.arithmetic.lines import Line
from dubito.tables.arithmetic.operations import Calculation, Plan, change
from dubito.tables.arithmetic.writing import Writer
from dubito.tables.reading.marks import marks_in

# A base is a spike if the step into it is so many times the usual one, and makes up this share of the change.
_SPIKE, _OF_THE_CHANGE = 3, 0.8
# An earlier trend counts from this share of the claimed pace, over this many steps.
_PACE, _EARLIER_STEPS = 0.75, 3
# A claim that stops this few years short of the latest figure speaks of the present.
_RECENT = 3
# Per head or in real terms, a change must turn by this share to count as reversed.
_MATERIAL = 0.01
_WORDS = {"p": ("prov", "prel"), "e": ("estim", "stim"), "f": ("forec", "previs", "project")}


def check(text: str, outcome: Calculation, *, yes: bool, reverses: bool, helps: bool = True) -> Check:
    """`helps` is whether a yes speaks for the claim."""
    weight = (IMPLIED if helps else -IMPLIED) if reverses or yes == helps else 0.0
    cells = list(dict.fromkeys(cell for each in outcome.points for cell in each.cells))
    return Check(
        text=text, answer="yes" if yes else "no", note=outcome.note, weight=weight, cells=cells, sums=outcome.sums
    )


@dataclass(frozen=True)
class Trend:
    """A change that holds as worded. A claim is `argued` if it gives a cause for it, or draws a conclusion."""

    line: Line
    start: str
    end: str
    said_on: dt.date | None
    argued: bool
    write: Writer

    def checks(self, adjusted: Sequence[tuple[str, Line]]) -> Iterator[Check]:
        """`adjusted` has the series per head and in real terms, each with the key of its question."""
        if self._moved(self.start, self.end) and self.start < self.end:
            yield from self._other_base()
            yield from self._latest()
            yield from self._earlier()
            for key, line in adjusted:
                yield from self._adjusted(key, line)

    def _moved(self, start: str, end: str, line: Line | None = None) -> float:
        points = (line or self.line).points
        return points[end].value - points[start].value

    def _kept(self, start: str, end: str) -> float:
        """The change over another span, as a share of the claimed one."""
        return self._moved(start, end) / self._moved(self.start, self.end)

    def _over(self, start: str, end: str, line: Line | None = None) -> Calculation:
        outcome = change(line or self.line, Plan("change", end, start), self.write)
        return replace(outcome, sums=[*self.write.derivations(outcome.points), *outcome.sums])

    def _other_base(self) -> Iterator[Check]:
        before, after = shifted(self.start, -1), shifted(self.start, 1)
        if not (bases := [base for base in (before, after) if base in self.line.points and base < self.end]):
            return
        base = min(bases, key=lambda each: self._kept(each, self.end))
        periods = [period for period in self.line.points if grain(period) == grain(self.end)]
        # The steps into and out of the base are on trial, and in a short table they would pass for the usual ones.
        others = [abs(self._moved(*step)) for step in pairwise(periods) if self.start not in step]
        survives, outcome = self._kept(base, self.end) > 1 - _OF_THE_CHANGE, self._over(base, self.end)
        spike = not survives and base == before and after < self.end and self._kept(self.start, after) > 0
        spike = spike and abs(self._moved(before, self.start)) > _SPIKE * median(others)
        found = check(self.write.say("base_asked", period=base), outcome, yes=survives, reverses=spike)
        note = self.write.say("base_spike", start=self.start, note=found.note) if spike else found.note
        yield found.model_copy(update={"note": note})

    def _latest(self) -> Iterator[Check]:
        """Only what was known on the day counts, so a claim with no date is never reversed by it."""
        known = [
            p for p in self.line.points if grain(p) == grain(self.end) and last_day(p) <= (self.said_on or dt.date.max)
        ]
        if known and (latest := known[-1]) > self.end:
            survives = self._kept(self.start, latest) > 0
            recent = bool(self.said_on) and len(between(self.end, latest)) <= _RECENT * a_year(latest) + 1
            text = self.write.say("latest_asked", period=latest)
            yield check(text, self._over(self.start, latest), yes=survives, reverses=recent and not survives)

    def _earlier(self) -> Iterator[Check]:
        if (opening := shifted(self.start, -_EARLIER_STEPS)) in self.line.points:
            steps = len(between(self.start, self.end)) - 1
            was_there = self._kept(opening, self.start) / _EARLIER_STEPS >= _PACE / steps
            text, outcome = self.write.say("trend_asked", period=self.start), self._over(opening, self.start)
            yield check(text, outcome, yes=was_there, reverses=was_there and self.argued, helps=False)

    def _adjusted(self, key: str, line: Line) -> Iterator[Check]:
        if self.start in line.points and self.end in line.points:
            moved = self._moved(self.start, self.end, line)
            holds = moved * self._moved(self.start, self.end) > 0
            base, own = abs(line.points[self.start].value), abs(self.line.points[self.start].value)
            material = abs(moved) > _MATERIAL * base
            # A count that merely trails the population is still the news. Money that trails prices is not.
            outweighs = abs(moved) * own > abs(self._moved(self.start, self.end)) * base
            reverses = not holds and material and (outweighs or self.argued or key == "real_asked")
            yield check(self.write.say(key), self._over(self.start, self.end, line), yes=holds, reverses=reverses)


def provisional(cells: Sequence[Cell], write: Writer) -> Iterator[Check]:
    """A flag on a figure informs, and reverses nothing."""
    for cell in [cell for cell in cells if is_flagged(cell, "pe")][:1]:
        note = write.say("provisional", period=cell.period, flag=cell.flag)
        yield Check(text=write.say("provisional_asked"), answer="yes", note=note, weight=0.0, cells=[cell])


def is_flagged(cell: Cell, letters: str) -> bool:
    """By the letters of Eurostat and SDMX (p provisional, e estimated, f forecast), or a word for one."""
    marks = [mark.lower() for mark in marks_in(cell.flag or "")]
    return any(mark == x or any(word in mark for word in _WORDS[x]) for mark in marks for x in letters)
