"""Carrying out a plan on a series, and checking its context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dubito.numbers.tables import across
from dubito.numbers.tables.adjusting import Divisor, population, prices
from dubito.numbers.tables.context import Trend, check, is_flagged, provisional
from dubito.numbers.tables.operations import OVER_TIME, MissingError, Outcome, Plan
from dubito.numbers.tables.series import Line, Series, is_total
from dubito.numbers.tables.units import has_cue
from dubito.numbers.tables.writing import Writer
from dubito.reading.tables.candidates import Candidate
from dubito.records.tables import Cell, Check, Table

# A table with fewer countries than this is not the world.
_COUNTRIES = 150
# Dividing each by its own population takes a search, so only this many are ranked per head.
_MOST_DIVIDED = 400


def cells_of(outcome: Outcome) -> list[Cell]:
    """Each once."""
    return list({(x.source, x.sheet, x.row, x.column): x for point in outcome.points for x in point.cells}.values())


@dataclass(frozen=True)
class Computation:
    """`tables` are all that are at hand, for a population or a price index."""

    candidate: Candidate
    plan: Plan
    tables: Sequence[Table]
    write: Writer

    @cached_property
    def _divisor(self) -> Divisor | None:
        """What the statement itself asks the series to be divided by."""
        said, series = self.candidate.said, self.candidate.series
        if said.per and not series.unit.per and not self.candidate.is_rate:
            per = said.per if said.per > 1 or self.candidate.figures else None
            if found := population(series, self.tables, per):
                return found
            raise MissingError("no_people", series=series.name)
        if said.cues("real") and not has_cue(f"{series.name} {series.table.name}", "real"):
            if found := prices(series, self.tables):
                return found
            raise MissingError("no_prices", series=series.name)
        return None

    @cached_property
    def line(self) -> Line:
        """The figures that the statement is about."""
        return self._line(self.candidate.series, self._divisor)

    def outcome(self) -> Outcome:
        """Raises `MissingError` if a table lacks what it needs."""
        outcome = self._outcome(self._divisor)
        foreseen = any(is_flagged(cell, "f") for cell in cells_of(outcome))
        if foreseen or any(has_cue(label, "foreseen") for label in self.candidate.series.labels):
            return replace(outcome, fit="foreseen")
        return replace(outcome, sums=[*self.write.quotients(outcome.points), *outcome.sums])

    def checks(self, outcome: Outcome, *, argued: bool) -> Iterator[Check]:
        """For an outcome that holds. The most of a count misleads only where a claim argues from it."""
        series, plan = self.candidate.series, self.plan
        divisors = {"per_head_asked": population(series, self.tables), "real_asked": prices(series, self.tables)}
        found = {key: each for key, each in divisors.items() if each and not self._divisor}
        if plan.operation in ("change", "ratio", "run") and plan.start and not self.candidate.other:
            trend = Trend(self.line, plan.start, plan.end, self.candidate.said.date, argued, self.write)
            yield from trend.checks([(key, each.applied(self.line, self.write)) for key, each in found.items()])
        elif plan.operation in ("comparison", "rank", "record"):
            bare = replace(self, plan=replace(plan, figure=None, levels=(), ever=False))
            for key, divisor in found.items():
                try:
                    divided = bare._outcome(divisor)
                except MissingError:
                    continue
                holds, nominal = divided.fit != "fails", key == "real_asked" and plan.operation == "record"
                yield check(self.write.say(key), divided, yes=holds, reverses=not holds and (argued or nominal))
        yield from provisional(cells_of(outcome), self.write)

    def _line(self, series: Series, divisor: Divisor | None) -> Line:
        own = divisor if not divisor or series is self.candidate.series else divisor.of_peer(series)
        if divisor and not own:
            raise MissingError("no_people", series=series.name)
        line, per = own.applied(series.line, self.write) if own else series.line, self.candidate.said.per
        # A rate per 1,000, claimed per 100,000.
        rescaled = line.unit.per and per and per > 1 and not own
        return (
            replace(line, unit=replace(line.unit, factor=line.unit.factor * (per or 1) / (line.unit.per or 1)))
            if rescaled
            else line
        )

    def _outcome(self, divisor: Divisor | None) -> Outcome:
        series, plan, named = self.candidate.series, self.plan, self.candidate.other
        line = self._line(series, divisor)
        if named:
            if not (other := series.moved(named[0], named[1].label)):
                raise MissingError(
                    "no_period", series=series.table.dimensions[named[0]].labels[named[1].label], period=plan.end
                )
            its = self._line(other, divisor)
            return (
                across.share(line, [its], plan, self.write)
                if plan.operation == "share"
                else across.pair(line, its, plan, self.write)
            )
        if plan.operation == "rank":
            return self._rank(line, divisor)
        if plan.operation == "share":
            first, *others = (
                across.share(line, self._wholes(axis), plan, self.write) for axis in self.candidate.axes[:2]
            )
            return (
                replace(first, fit="unclear")
                if first.fit == "fails" and any(x.fit == "holds" for x in others)
                else first
            )
        return OVER_TIME[plan.operation](line, plan, self.write)

    def _peers(self, axis: int) -> dict[int, Line]:
        """Within any wider label that the statement names, such as a town's county."""
        series = self.candidate.series
        within = {d: [series.at[d]] for d, _ in self.candidate.mentioned if d != axis}
        return series.peers(axis, self.plan.end, within)

    def _wholes(self, axis: int) -> list[Line]:
        """The table's own total, or else all its rows, unless they are some of the world's countries."""
        series, dimension = self.candidate.series, self.candidate.series.table.dimensions[axis]
        totals = [
            at for at, label in enumerate(dimension.labels) if label and is_total(label) and not has_cue(label, "mean")
        ]
        if dimension.countries and dimension.countries[series.at[axis]]:
            totals = [
                at for at in totals if has_cue(dimension.labels[at], "world") and self.candidate.said.cues("world")
            ]
        elif not totals:
            totals = [at for at, key in enumerate(dimension.countries) if key][:1]
            if not totals:
                return list(self._peers(axis).values())
        whole = series.moved(axis, totals[-1]) if totals else None
        return [whole.line] if whole else []

    def _rank(self, line: Line, divisor: Divisor | None) -> Outcome:
        series, axis = self.candidate.series, self.candidate.axes[0]
        peers = self._peers(axis)
        if series.at[axis] not in peers:
            raise MissingError("no_period", series=series.name, period=self.plan.end)
        if divisor:
            peers = self._divided(peers, axis, divisor)
        outcome = across.rank(line, peers[series.at[axis]], list(peers.values()), self.plan, self.write)
        partial = self.candidate.said.cues("world") and len(peers) < _COUNTRIES
        return (
            replace(outcome, fit="partial") if partial and (outcome.fit == "holds" or self.plan.place > 1) else outcome
        )

    def _divided(self, peers: dict[int, Line], axis: int, divisor: Divisor) -> dict[int, Line]:
        """A rank per head needs the population of every one."""
        series, divided = self.candidate.series, {}
        for at, line in peers.items():
            own = len(peers) <= _MOST_DIVIDED and divisor.of_peer(
                replace(series, at=(*series.at[:axis], at, *series.at[axis + 1 :]))
            )
            if not own or self.plan.end not in (result := own.applied(line, self.write)).points:
                raise MissingError("no_people", series=line.name)
            divided[at] = replace(result, name=line.name)
        return divided
