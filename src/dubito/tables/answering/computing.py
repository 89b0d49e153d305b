"""Carrying out a plan on a series, and checking its context."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from dubito.records.tables import Cell, Check, Table
from dubito.tables.answering.accounting import Account, NoteReader
from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.answering.remarks import Remarks
from dubito.tables.answering.wording import Wording
from dubito.tables.arithmetic import across
from dubito.tables.arithmetic.adjusting import Divisor, population, prices
from dubito.tables.arithmetic.calendar import a_year, containing, grain, shifted
from dubito.tables.arithmetic.context import Trend, check, is_flagged, provisional
from dubito.tables.arithmetic.lines import Line, MissingError
from dubito.tables.arithmetic.operations import OVER_TIME, Calculation, Plan, change, level_fit, running_total
from dubito.tables.arithmetic.peers import Peers, peers
from dubito.tables.arithmetic.series import Series, headings, is_total, members_of
from dubito.tables.arithmetic.tolerance import Fit
from dubito.tables.arithmetic.units import Unit, has_cue
from dubito.tables.arithmetic.writing import Writer
from dubito.tables.reading.notes import Note, headlines
from dubito.text.words import words

# A table with fewer countries than this is not the world.
_COUNTRIES = 150
# Dividing each by its own population takes a search, so only this many are ranked per head.
_MOST_DIVIDED = 400
# How far the year may stand from the “since” of a cumulative series' heading, in characters.
_NEAR = 25
# So many rows of one rank may be put to the model, each beside a few of the others.
_MOST_ASKED, _BESIDE = 8, 3
_MOST_REMOTE = 12


def cells_of(outcome: Calculation) -> list[Cell]:
    """Each once."""
    return list({(x.source, x.sheet, x.row, x.column): x for point in outcome.points for x in point.cells}.values())


@dataclass(frozen=True)
class Computation:
    """`tables` are all that are at hand, for a population or a price index. Only the careful profile can `read`."""

    candidate: FoundSeries
    plan: Plan
    tables: Sequence[Table]
    write: Writer
    read: NoteReader | None = None
    summed: bool = False
    _peers: dict[int, Peers] = field(default_factory=dict, init=False, compare=False)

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

    @cached_property
    def _needs_parts(self) -> bool:
        """Whether the statement is about a year or a month, say, and the series has only shorter periods."""
        grains = {grain(period): period for period in self.candidate.series.line.points}
        return grain(self.plan.end) not in grains and any(containing(x, self.plan.end) for x in grains.values())

    def fitted(self) -> "Computation":
        """A year's figure is the total of its parts, or for a rate, a price or a stock their mean.

        Where nothing says which, a plain figure that is their total shows it. Otherwise both must agree.
        """
        candidate, claimed = self.candidate, [x for _, x in self.plan.levels] or list(filter(None, [self.plan.figure]))
        if not (self._needs_parts and claimed) or claimed[0].unit in ("%", "times") or candidate.is_rate:
            return self
        name, summed = f"{candidate.series.name} {candidate.series.table.name}", replace(self, summed=True)
        if any(has_cue(name, key) for key in ("mean", "stocks")) or (self.plan.levels and candidate.said.cues("mean")):
            return self
        fit = summed.outcome().fit
        plain = claimed[0].quantity.bound not in ("above", "below")
        if has_cue(name, "flows") or (fit == "holds" and plain) or fit == self.outcome().fit:
            return summed
        raise MissingError("sum_or_mean", series=candidate.series.name)

    def outcome(self) -> Calculation:
        """Raises `MissingError` if a table lacks what it needs."""
        outcome = self._crossed(self._outcome(self._divisor))
        foreseen = any(is_flagged(cell, "f") for cell in cells_of(outcome))
        if foreseen or any(has_cue(label, "foreseen") for label in self.candidate.series.labels):
            return replace(outcome, fit="foreseen")
        fit = "unclear" if outcome.fit == "fails" and self._holds_for_a_part() else outcome.fit
        turned: dict[Fit, Fit] = {"holds": "fails", "fails": "holds"} if self.plan.denied else {}
        return replace(outcome, fit=turned.get(fit, fit), sums=[*self.write.derivations(outcome.points), *outcome.sums])

    def account(self, outcome: Calculation) -> Account:
        """Of what an outcome rests on."""
        series, said = self.candidate.series, self.candidate.search.said
        return Account(series, said, self.plan, outcome.points, outcome.weighed, self._needs_parts, self._remote)

    @cached_property
    def _remote(self) -> Sequence[str]:
        """The sentences of the table's file that nothing ties to it. Of many, those nearest to it in meaning."""
        table = self.candidate.series.table
        if not self.read or len(table.remote) <= _MOST_REMOTE:
            return table.remote
        asked, *vectors = self.candidate.search.embedder.embed([table.name, *table.remote])
        nearest = sorted(range(len(vectors)), key=lambda at: -float(vectors[at] @ asked))
        return [table.remote[at] for at in nearest[:_MOST_REMOTE]]

    def _crossed(self, outcome: Calculation) -> Calculation:
        """To have passed a figure or a rival in a period is not to have been beyond it in the one before."""
        plan, before = self.plan, shifted(self.plan.end, -1)
        if not plan.crossing or outcome.fit != "holds":
            return outcome
        levels = tuple((before, claimed) for _, claimed in plan.levels)
        earlier = replace(self, plan=replace(plan, end=before, levels=levels))._outcome(self._divisor)
        if earlier.fit == "fails":
            fit: Fit = "holds"
        else:
            fit = "fails" if earlier.fit == "holds" and plan.crossing == "surely" else "unclear"
        note = f"{outcome.note} {self.write.say('before_that', note=earlier.note)}"
        return replace(outcome, fit=fit, note=note, points=[*earlier.points, *outcome.points])

    def _holds_for_a_part(self) -> bool:
        """ "It hit 10% in 2009" may be said of any month, and "it fell in 2009" of one December against the last."""
        if not self._needs_parts:
            return False
        plan, line = self.plan, self.candidate.series.line
        parts, earlier = (
            [x for x in line.points if containing(x, plan.end) == at] for at in (plan.end, plan.start or "")
        )
        if plan.operation == "level":
            return any(level_fit(line, line.points[at].value, plan.levels[0][1]) == "holds" for at in parts)
        if plan.operation not in ("change", "ratio") or self.candidate.other or not earlier:
            return False
        return change(line, replace(plan, start=earlier[-1], end=parts[-1], levels=()), self.write).fit == "holds"

    def checks(self, outcome: Calculation, cleared: Sequence[str], *, argued: bool) -> Iterator[Check]:
        """For an outcome that holds. None is made on a figure that an answer could not rest on."""
        series, passed = self.candidate.series, replace(self.account(outcome), remote=())
        for each in self._checks(outcome, argued=argued):
            periods = {cell.period for cell in each.cells} - {cell.period for cell in cells_of(outcome)}
            added = [series.line.points[period] for period in periods & series.line.points.keys()]
            with suppress(MissingError):
                if added:
                    replace(passed, cited=[*passed.cited, *added]).settle(lambda note, _: note.text in cleared)
                yield each

    def _checks(self, outcome: Calculation, *, argued: bool) -> Iterator[Check]:
        """The most of a count misleads only where a claim argues from it."""
        series, plan = self.candidate.series, self.plan
        if plan.denied or (plan.operation != "rank" and any(each.bounds for each in outcome.points)):
            return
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
                divided = replace(divided, sums=[*self.write.derivations(divided.points), *divided.sums])
                holds, nominal = divided.fit != "fails", key == "real_asked" and plan.operation == "record"
                yield check(self.write.say(key), divided, yes=holds, reverses=not holds and (argued or nominal))
        yield from provisional(cells_of(outcome), self.write)

    @property
    def _is_sure_of_scale(self) -> bool:
        """A title's scale may be for only some of its columns, and a word that the table lacks may be another unit."""
        series, units = self.candidate.series, {each.unit for each in self.candidate.figures}
        stated = series.unit.scale != 1 or series.key.rounding or series.correction.scale
        own = series.own_unit.scale != 1 or len(headings(series.table)) <= 1
        return bool(stated) and own and self.candidate.exact and units == {series.unit.kind}

    @cached_property
    def _has_its_unit(self) -> bool:
        """A title's unit that may be another column's is left out, unless the statement has an amount to go by."""
        candidate = self.candidate
        other = candidate.other and candidate.series.moved(candidate.other[0], candidate.other[1].label)
        doubted = candidate.series.unit_in_doubt and (not other or other.unit_in_doubt)
        relative = {"times"} if candidate.is_rate else {"times", "%"}
        return not doubted or any(each.unit not in relative for each in candidate.figures)

    def _line(self, series: Series, divisor: Divisor | None) -> Line:
        own = divisor if not divisor or series is self.candidate.series else divisor.of_peer(series)
        if divisor and not own:
            raise MissingError("no_people", series=series.name)
        line, per = series.line, self.candidate.said.per
        line = replace(line, unit=replace(line.unit, sure=self._is_sure_of_scale) if self._has_its_unit else Unit())
        if self._needs_parts:
            each = self.write.say(f"times_a_year_{a_year(self.plan.end)}")
            name = self.write.say("parts_sum" if self.summed else "parts_mean", series=line.name, each=each)
            line = line.coarser(self.plan.end, name, summed=self.summed)
        if own:
            return own.applied(line, self.write)
        if line.unit.per and per and per > 1:  # A rate per 1,000, claimed per 100,000.
            return replace(line, unit=replace(line.unit, factor=line.unit.factor * per / line.unit.per))
        return line

    def _outcome(self, divisor: Divisor | None) -> Calculation:
        series, plan, named = self.candidate.series, self.plan, self.candidate.other
        line = self._line(series, divisor)
        if named:
            return self._pair(line, named[0], named[1].label, divisor)
        if plan.operation == "rank":
            return self._rank(line, divisor)
        if plan.operation == "share":
            first, *others = (across.share(line, self._wholes(d), plan, self.write) for d in self.candidate.axes[:2])
            doubted = first.fit == "fails" and any(each.fit == "holds" for each in others)
            return replace(first, fit="unclear") if doubted else first
        if plan.operation == "sum" and Remarks(series, self.candidate.search.said).makes_it("cumulative"):
            said = " ".join([series.table.name, *series.labels, *series.table.notes, *headlines(series.table)])
            opens = plan.start == next(iter(line.points), None) and any(
                cue.end < said.find(plan.start or "?", cue.end) < cue.end + _NEAR
                for cue in Wording(said, self.write.language).anywhere("since")
            )
            return running_total(line, plan, self.write, opens=opens)
        return OVER_TIME[plan.operation](line, plan, self.write)

    def _pair(self, line: Line, axis: int, label: int, divisor: Divisor | None) -> Calculation:
        series, plan = self.candidate.series, self.plan
        if not (other := series.moved(axis, label)):
            raise MissingError("no_period", series=series.table.dimensions[axis].labels[label], period=plan.end)
        its = self._line(other, divisor)
        if plan.operation == "share":
            return across.share(line, [its], plan, self.write)
        return (across.race if plan.operation == "change" else across.pair)(line, its, plan, self.write)

    def peers(self, axis: int) -> Peers:
        """Within any wider label that the statement names, such as a town's county."""
        series = self.candidate.series
        own = {each.stretches for d, each in self.candidate.mentioned if d == axis}
        within = {d: [series.at[d]] for d, each in self.candidate.mentioned if each.stretches not in own}
        if axis not in self._peers:
            self._peers[axis] = peers(series, axis, self.plan.end, within)
        return self._peers[axis]

    def _wholes(self, axis: int) -> list[Line]:
        """The table's own total, or else all its rows, unless they are some of the world's countries."""
        series, dimension = self.candidate.series, self.candidate.series.table.dimensions[axis]
        if series.correction.totals is not None and not dimension.countries:
            return self._all_rows(axis)
        labels = dimension.labels
        totals = [at for at, label in enumerate(labels) if label and is_total(label) and not has_cue(label, "averages")]
        if totals and not dimension.countries:
            totals = [at for at in totals if at not in self.peers(axis).lines]
        if dimension.countries and dimension.countries[series.at[axis]]:
            totals = [at for at in totals if has_cue(labels[at], "world") and self.candidate.said.cues("world")]
        elif not totals:
            totals = [at for at, key in enumerate(dimension.countries) if key][:1]
            if not totals:
                return self._all_rows(axis)
        totals.sort(key=lambda at: -len(dimension.labels[at].split()))  # "Total" before "Total, north"
        whole = series.moved(axis, totals[-1]) if totals else None
        return [whole.line] if whole else []

    def _all_rows(self, axis: int) -> list[Line]:
        """A row that is as large as all the rest may be their whole, with some that are not listed."""
        rows, end = self.peers(axis), self.plan.end
        sizes = {at: x.points[end].value for at, x in rows.lines.items() if end in x.points}
        half = sum(sizes.values()) / 2
        large = (at for at in rows.unshown if sizes.get(at, 0) >= half and not self._is_waived(axis, at))
        for at in chain(rows.doubtful, large):
            raise MissingError("may_be_total", label=rows.lines[at].name)
        return list(rows.lines.values())

    def _is_waived(self, axis: int, row: int) -> bool:
        """Whether the model takes a row for one more of the others."""
        lines = self.peers(axis).lines
        others = tuple((axis, at) for at in dict.fromkeys([self.candidate.series.at[axis], *lines]) if at != row)
        return bool(self.read and self.read(Note(lines[row].name, frozenset({"peer"}), labels=others[:_BESIDE]), ()))

    def _rank(self, line: Line, divisor: Divisor | None) -> Calculation:
        series, axis = self.candidate.series, self.candidate.axes[0]
        rows = self.peers(axis)
        keys, scope = series.table.dimensions[axis].countries, self.candidate.scope or ""
        members = members_of(scope, self.plan.end) if keys else set()
        peers = {
            at: peer for at, peer in rows.lines.items() if not members or keys[at] in members or at == series.at[axis]
        }
        if divisor:
            peers = self._divided(peers, axis, divisor)
        outcome = self._ranked(line, peers, axis)
        world = self.candidate.said.cues("world")
        if len(outcome.weighed) < (_COUNTRIES if world else len(members)):
            doubted = outcome.fit == "holds" or self.plan.place > 1
        elif members:
            doubted = keys[series.at[axis]] not in members
        else:
            # The table has the euro area, say, but does not tell who is in it.
            unlisted = is_total(scope) and scope and not world and words(scope)[0] not in words(series.table.name)
            doubted = bool(unlisted) and (outcome.fit != "holds" or self.plan.place > 1)
        return replace(outcome, fit="partial") if doubted else outcome

    def _ranked(self, line: Line, lines: dict[int, Line], axis: int) -> Calculation:
        """The model is asked about the rows ahead that arithmetic leaves open, for as long as the answer needs it."""
        rows, plan, own = self.peers(axis), self.plan, self.candidate.series.at[axis]
        barred = rows.doubtful | {at for at, x in lines.items() if has_cue(f"^ {x.name} $", "leftovers")}
        # If the rows' average is ahead then so is one of them, which is all that a first place asks.
        barred |= rows.averages if plan.place > 1 else set()
        sizes = {at: plan.sign * x.loose(plan.end).value for at, x in lines.items() if plan.end in x.points | x.bounded}
        unshown, order = set(rows.unshown), sorted(sizes, key=sizes.__getitem__, reverse=True)
        asked = [at for at in order if at in unshown - barred and sizes[at] > sizes.get(own, math.inf)][:_MOST_ASKED]
        while True:
            doubtful = [x for at, x in lines.items() if at in barred or at in unshown]
            try:
                return across.rank(line, lines[own], list(lines.values()), doubtful, plan, self.write)
            except MissingError:
                if not (self.read and asked):
                    raise
            row = asked.pop(0)
            unshown -= {row} if self._is_waived(axis, row) else set()

    def _divided(self, peers: dict[int, Line], axis: int, divisor: Divisor) -> dict[int, Line]:
        """A rank per head needs the population of every one."""
        series, divided = self.candidate.series, {}
        for at, line in peers.items():
            peer = replace(series, at=(*series.at[:axis], at, *series.at[axis + 1 :]))
            own = len(peers) <= _MOST_DIVIDED and divisor.of_peer(peer)
            if not own or self.plan.end not in (result := own.applied(line, self.write)).points:
                raise MissingError("no_people", series=line.name)
            divided[at] = replace(result, name=line.name)
        return divided
