"""The operations that a statement's figures, times and frame leave possible, each with its periods."""

import datetime as dt
from dataclasses import dataclass, replace
from functools import cached_property

from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.answering.wording import Wording
from dubito.tables.arithmetic.calendar import a_year, between, grain, last_day, months_in, shifted
from dubito.tables.arithmetic.operations import Plan
from dubito.tables.arithmetic.tolerance import Claimed
from dubito.tables.arithmetic.units import has_cue
from dubito.text.cues import Cue
from dubito.text.numbers.quantities import Quantity

# A statement with no time is about the present, which a figure older than this does not show.
_STALE = dt.timedelta(days=2 * 365)
_NEAR_THAN = 20
_SIGNS = {"up": 1, "down": -1}


def _sign(found: list[Cue]) -> int:
    signs = {_SIGNS[cue.meaning] for cue in found}
    return signs.pop() if len(signs) == 1 else 0


@dataclass(frozen=True)
class Planner:
    """Where no word names the operation, it lists all that the figures and periods allow, for the model to pick from.

    A plan whose sign is 0 needs one from the model too. A period of "?" cannot be told.
    """

    candidate: FoundSeries

    @property
    def _said(self) -> Wording:
        return self.candidate.said

    def plans(self) -> list[Plan]:
        """None where the statement says more than one operation can check."""
        said, candidate = self._said, self.candidate
        opposed = said.directions and not _sign(said.directions)
        if said.joined or said.cues("unsure") or opposed or candidate.crowded or len(self._periods) > 2:
            return []
        if any(said.led_by(time.start, said.cues("open_ended")) for time in said.times):
            return []
        if said.cues("paces") and not has_cue(candidate.series.name, "changes"):
            return []  # A fall that slows is about the change in a change.
        # With no word left over, there is none from which the model could read a direction.
        found = [plan for plan in self._affirmed() if candidate.unexplained or not plan.lacks_a_sign]
        if not said.negated:
            return [replace(plan, crossing=self._crossing(plan)) for plan in found]
        # Only a bare rise, fall or comparison has a plain denial.
        plain = said.cues("denials") and len(said.cues("negations", "evidence")) == 1
        plain = plain and not (candidate.figures or candidate.qualified)
        simple = [plan for plan in found if plain and plan.operation in ("change", "comparison", "level")]
        return [replace(plan, denied=True) for plan in simple if not plan.lacks_a_sign]

    def _crossing(self, plan: Plan) -> str | None:
        """Only "passed it in 2018" dates the passing. "Had passed it by 2018" and "has passed it" do not."""
        said, found = self._said, self._said.cues("crossing")
        dated = len(self._periods) == 1 and not said.led_by(said.times[0].start, said.cues("so_far"))
        return found[0].meaning if found and dated and plan.operation in ("level", "comparison") else None

    def _affirmed(self) -> list[Plan]:
        said, figures = self._said, self.candidate.figures
        if self.candidate.is_growth:
            return self._growth()
        if has_cue(self.candidate.series.name, "changes") and not has_cue(said.text, "changes"):
            return []  # The change in jobs may fall while jobs rise.
        if self.candidate.other:
            return self._pair()
        if said.cues("run"):
            return self._run()
        if self._is_extreme:
            sided = said.cues("superlatives") + said.cues("comparatives")
            return self._extreme(_sign(sided) if sided else _sign(said.directions) or 1)
        passed = {cue.start for cue in said.cues("passing")}
        sided = said.directions or [cue for cue in said.cues("comparatives") if cue.start not in passed]
        if sided or any(each.unit in ("times", "pp") or self._role(each) == "from" for each in figures):
            return self._change(_sign(sided))
        if figures:
            return self._amounts()
        return self._change(0) + ([] if self._span[0] or said.cues("than") else self._extreme(0))

    @cached_property
    def _periods(self) -> list[str]:
        """In the order of the statement. A day at the turn of a year is that year, in a table that says so."""
        found = list(dict.fromkeys(period for time in self._said.times for period in (time.first, time.last)))
        series = self.candidate.series
        months, known = months_in(series.table.name), series.line.points
        return [period[:4] if period[5:7] in months and period[:4] in known else period for period in found]

    def _latest(self, like: str | None, *, fresh: bool) -> str:
        points, day = self.candidate.series.line.points, self._said.date
        known = [p for p in points if (not like or grain(p) == grain(like)) and last_day(p) <= (day or dt.date.max)]
        if len(points) == 1 and not day:
            return next(iter(points))
        stale = known and known[-1] and (fresh or day) and (day or dt.date.today()) - last_day(known[-1]) > _STALE
        return known[-1] if known and not stale else "?"

    def _steps(self, period: str) -> int | None:
        """The length of time that it names, in periods like this one."""
        said = self._said
        years = [each.value for each in said.quantities if each.unit == "year" and each not in self.candidate.figures]
        years += [float(cue.meaning) for cue in said.cues("lengths")]
        return round(years[0] * a_year(period)) if years and years[0] >= 1 / a_year(period) - 0.01 else None

    @cached_property
    def _since(self) -> str | None:
        said = self._said
        led = (time for time in said.times if time.first == time.last and said.led_by(time.start, said.cues("since")))
        return next((time.first for time in led), None)

    @cached_property
    def _span(self) -> tuple[str | None, str]:
        """The period to count from, if it gives one, and the period that it is about."""
        said, periods = self._said, self._periods
        sided = said.directions or said.cues("comparatives") or any(x.unit == "times" for x in said.quantities)
        leads = said.cues("than") if sided else []
        bases = [time.first for time in said.times if said.led_by(time.start, leads)]
        if not self.candidate.other and not self._is_extreme:  # "than it was in 1990"
            bases += [time.first for time in said.times if any(0 <= time.start - x.end < _NEAR_THAN for x in leads)]
        base = next(iter(bases), self._since)
        if len(periods) == 2:
            start = base if base in periods else min(periods)
            return start, periods[periods[0] == start]
        if base:
            steps = self._steps(base)
            counted = shifted(base, steps) if steps and not self._is_extreme else None
            return base, counted or self._latest(base, fresh=bool(bases))
        end = periods[0] if periods else self._latest(None, fresh=True)
        return shifted(end, -steps) if (steps := self._steps(end)) else None, end

    @cached_property
    def _place(self) -> int | None:
        return next((int(each.value) for each in self._said.quantities if each.unit == "ordinal"), None)

    @property
    def _is_extreme(self) -> bool:
        """Italian has no other superlative than a comparative with nothing to compare to."""
        said, compared = self._said, self._said.cues("comparatives")
        alone = compared and all(cue.start <= compared[0].start for cue in said.cues("than"))
        if said.language == "it" and alone and not (self.candidate.figures or self.candidate.other):
            return True
        return bool(self._place) or any(map(said.cues, ("superlatives", "ever", "record", "than_all")))

    def _leads(self, meaning: str) -> list[Cue]:
        reached = [*self._said.cues("reaching"), *self._said.cues("passing")] if meaning == "to" else []
        return [cue for cue in self._said.cues("leads", "evidence") if cue.meaning == meaning] + reached

    def _role(self, figure: Quantity) -> str:
        """Whether a figure is where a change began, where it ended, or its size."""
        said = self._said
        if figure.unit in ("times", "pp"):
            return "by"
        if role := next((role for role in ("from", "to") if said.led_by(figure.start, self._leads(role))), None):
            return role
        placed = any(cue.start == figure.start for cue in said.anywhere("positions") + said.anywhere("passing"))
        ahead = len(self.candidate.figures) > 1 and all(figure.end <= cue.start for cue in said.directions)
        return "to" if ahead or (placed and not said.led_by(figure.start, said.cues("by"))) else "by"

    def _levels(self, period: str) -> tuple[tuple[str, Claimed], ...]:
        return tuple((period, self._said.claimed(each)) for each in self.candidate.figures)

    @property
    def _figures_are_levels(self) -> bool:
        units = {each.unit for each in self.candidate.figures}
        return not units & {"times", "pp"} and ("%" not in units or self.candidate.may_be_rate)

    def _growth(self) -> list[Plan]:
        """A rise or a fall in one period is the level of a series of changes."""
        said, figures, (start, end) = self._said, self.candidate.figures, self._span
        sign, sided = _sign(said.directions), _sign(said.cues("comparatives"))
        if not sign or start not in (None, shifted(end, -1)) or said.cues("run") or self._is_extreme:
            return []
        if self.candidate.other:
            return [Plan("comparison", end, sign=sign * sided)] if sided and not figures else []
        if sided or len(figures) > 1 or any(each.unit != "%" or self._role(each) != "by" for each in figures):
            return []
        size = said.claimed(figures[0]) if figures else Claimed.above_zero()
        return [Plan("level", end, levels=((end, size if sign > 0 else size.negative()),))]

    def _pair(self) -> list[Plan]:
        said, figures, (start, end) = self._said, self.candidate.figures, self._span
        if said.moves and said.cues("comparatives") and not figures and (start or self._periods):
            sign = _sign(said.directions) * _sign(said.cues("comparatives"))
            return [Plan("change", end, start or shifted(end, -1), sign)] if sign else []
        if start or said.moves or said.cues("superlatives") or self._place or len(figures) > 1:
            return []
        candidate, unit = self.candidate, self.candidate.series.unit
        averaged = candidate.is_rate or unit.per or has_cue(candidate.series.name, "mean")
        if said.anywhere("mean") and candidate.other and candidate.search.is_scope(*candidate.other) and not averaged:
            return []  # The total of a count is not its average.
        figure, sign = said.claimed(figures[0]) if figures else None, _sign(said.cues("comparatives"))
        # "Compared with China, India has more."
        if any(said.led_by(each.start, said.cues("than")) for _, each in self.candidate.mentioned[:1]):
            return []
        if figure and figure.unit == "times":
            return [Plan("ratio", end, sign=sign, figure=figure)]
        if figure and said.cues("sum") and self._figures_are_levels and not sign:
            return [Plan("sum", end, figure=figure)]
        if figure and figure.unit == "%" and not sign and not self.candidate.is_rate:
            return [Plan("share", end, figure=figure)]
        return [Plan("comparison", end, sign=sign, figure=figure)] if sign or not figure else []

    def _run(self) -> list[Plan]:
        (start, end), figures = self._span, self.candidate.figures
        start = start or (shifted(end, -self._place) if self._place else None)
        if not start or self._said.cues("superlatives") or self._said.cues("record") or not self._figures_are_levels:
            return []
        if self._said.directions or not figures:
            plan = Plan("run", end, start, _sign(self._said.directions), levels=self._levels(end))
            return [plan] if all(self._role(each) == "to" for each in figures) else []
        if self._said.cues("mean"):
            return self._amounts()
        levels = tuple(level for period in between(start, end) for level in self._levels(period))
        return [Plan("level", end, start, levels=levels)] if len(figures) == 1 else []

    def _extreme(self, sign: int) -> list[Plan]:
        """A rank among its peers, a record among its own periods, or both if the statement does not say which."""
        said, candidate, (start, end) = self._said, self.candidate, self._span
        # The lowest figure is one thing, and the biggest fall another.
        moved = said.directions and not any(said.directions[0].end <= cue.start for cue in self._leads("to"))
        if moved or not self._figures_are_levels or len(candidate.figures) > 1:
            return []
        rank = Plan("rank", end, sign=sign, levels=self._levels(end), place=self._place or 1)
        record, ever = replace(rank, operation="record"), bool(said.cues("ever"))
        if self._since or ever or said.cues("record") or (start and len(self._periods) < 2):
            record = replace(record, start=start and shifted(start, 1), ever=ever and not start)
            return [record] if rank.place == 1 else []
        own = said.cues("of_its_own")
        peers = said.cues("of_its_peers") or said.cues("world") or candidate.scope or candidate.names_axis
        found = [rank] if candidate.axes and (peers or not own) else []
        if len(candidate.series.line.points) > 2 and self._periods and not self._place and (own or not peers):
            found.append(replace(record, until=max(end, self._latest(end, fresh=False).strip("?"))))
        return [] if start else found

    def _amounts(self) -> list[Plan]:
        """For figures with no word of direction. One may yet be the size of a change, as in "ballooned 40%"."""
        said, candidate, (start, end) = self._said, self.candidate, self._span
        figure, *more = map(said.claimed, candidate.figures)
        if len(more) == 1 and len(self._periods) == len(said.times) == 2 and self._figures_are_levels:
            return [Plan("level", end, start, levels=tuple(zip(self._periods, [figure, *more], strict=True)))]
        if more:
            return []
        if not start:
            found = [Plan("level", end, levels=self._levels(end))] if self._figures_are_levels else []
            if figure.unit == "%" and not candidate.is_rate and candidate.axes:
                found.append(Plan("share", end, figure=figure))
            return found + self._change(0)
        if not self._figures_are_levels:
            return self._change(0)
        if len(said.times) == 2 and said.cues("joiners") and shifted(start, 1) != end:
            return []  # Two periods, and not those between them.
        # "Over five years" takes in five figures, and a change over five years six.
        mean = Plan("mean", end, start if self._since or len(self._periods) == 2 else shifted(start, 1), figure=figure)
        total = replace(mean, operation="sum")
        if said.cues("mean") or said.cues("sum") or said.yearly:
            return [total if said.cues("sum") and not said.cues("mean") else mean]
        return ([mean] if candidate.is_rate else [mean, total]) + self._change(0)

    def _change(self, sign: int) -> list[Plan]:
        said, (start, end) = self._said, self._span
        roles = {self._role(each): said.claimed(each) for each in self.candidate.figures}
        size = roles.get("by")
        if len(roles) < len(self.candidate.figures) or not (start or (self._periods and self._has_a_base)):
            return []
        start = start or shifted(end, -a_year(end) if said.anywhere("year_before") else -1)
        levels = tuple((period, roles[role]) for role, period in (("from", start), ("to", end)) if role in roles)
        if any(claimed.unit == "%" for _, claimed in levels) and not self.candidate.may_be_rate:
            return []
        if not sign and len(levels) == 2:
            sign = 1 if levels[1][1].quantity.value > levels[0][1].quantity.value else -1
        if size and size.unit == "times":
            return [Plan("ratio", end, start, sign if size.quantity.value > 1 else 0, size, levels)]
        return [Plan("change", end, start, sign, size, levels, paced=bool(size and (said.yearly or said.cues("mean"))))]

    @property
    def _has_a_base(self) -> bool:
        """A bare rise is on the period before. "Twice as" and "more than" compare with something not understood."""
        said, multiples = self._said, [each.end for each in self.candidate.figures if each.unit == "times"]
        multiple = any(0 <= cue.start - end < 2 for end in multiples for cue in said.anywhere("multiple_of"))
        compares = multiple or said.cues("than") or (said.cues("comparatives") and not said.directions)
        return not compares or bool(said.anywhere("year_before"))
