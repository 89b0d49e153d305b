"""The operations on one series over time: level, change, ratio, sum, mean, record and run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from dubito.records.tables import Mark, Operation
from dubito.tables.arithmetic.calendar import a_year, between, grain, shifted
from dubito.tables.arithmetic.lines import ABSENT, Line, MissingError, Point
from dubito.tables.arithmetic.tolerance import Claimed, Fit, either, worst
from dubito.tables.arithmetic.writing import Writer

# With fewer years than this, a table cannot show that something is the highest "ever".
_HISTORY = 20
# A peak is refuted only by a higher figure this near to it.
_AROUND_A_PEAK = 5


@dataclass(frozen=True)
class Plan:
    """What to compute. `sign` is 1 for up or most, and -1 for down or least.

    `figure` is what the operation should give, and `levels` are figures claimed for single periods. A record is
    sought from `start` to `until`. A `denied` plan holds where its operation fails, and the figure of a `paced` one
    is the change in an average year. A `crossing` one says that it did not hold in the period before.
    """

    operation: Operation
    end: str
    start: str | None = None
    sign: int = 0
    figure: Claimed | None = None
    levels: tuple[tuple[str, Claimed], ...] = ()
    place: int = 1
    until: str | None = None
    ever: bool = False
    denied: bool = False
    paced: bool = False
    crossing: str | None = None

    @property
    def is_sided(self) -> bool:
        """Whether its operation goes one way or the other."""
        return self.operation in ("change", "run", "comparison", "rank", "record")

    @property
    def lacks_a_sign(self) -> bool:
        """Whether it does, and no word that code knows says which."""
        return self.is_sided and not self.sign


@dataclass(frozen=True)
class Calculation:
    """`points` are the figures used. `bars` is the chart, where it is not the series over time.

    `weighed` are figures that bear on it and are not cited, and `left_out` names rows that were passed over.
    """

    fit: Fit
    note: str
    points: list[Point]
    sums: list[str] = field(default_factory=list)
    bars: list[Mark] = field(default_factory=list)
    weighed: list[Point] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def level_fit(line: Line, value: float, claimed: Claimed) -> Fit:
    """Compared in the claim's unit."""
    fractions, unit = all(abs(each.value) <= 1 for each in line.points.values()), line.unit
    if fractions and claimed.unit == "%" != unit.kind and claimed.admits(value) != claimed.admits(100 * value):
        return "scale"
    value *= unit.factor_to(claimed.unit)
    return claimed.level_fit(value, scaled=unit.scale != 1, fractions=fractions, sure=unit.sure)


def _period_fit(line: Line, period: str, claimed: Claimed) -> Fit:
    own = line.loose(period)
    fit = level_fit(line, own.value, claimed)
    if own.bounds and fit != "scale":
        if not (settled := claimed.span_fit(*(end * line.unit.factor_to(claimed.unit) for end in own.bounds))):
            raise line.lacking(period)
        return settled
    return fit


def levels_fit(line: Line, plan: Plan) -> Fit:
    """Of the figures claimed for single periods."""
    return worst(*(_period_fit(line, period, claimed) for period, claimed in plan.levels))


def level(line: Line, plan: Plan, write: Writer) -> Calculation:
    """The note gives the first figure that does not fit, or else the first and the last."""
    periods = list(dict.fromkeys(period for period, _ in plan.levels))
    unfit = [at for at, claimed in plan.levels if _period_fit(line, at, claimed) != "holds"]
    shown = unfit[:1] or dict.fromkeys([periods[0], periods[-1]])
    figures = "; ".join(write.point(line.loose(at), line) + write.when(at) for at in shown)
    note = write.say("level", series=line.name, figures=figures)
    return Calculation(levels_fit(line, plan), note, [line.loose(period) for period in periods])


def compared(line: Line, base: Point, own: Point, plan: Plan, write: Writer) -> tuple[Fit, str, list[str]]:
    """As `gap`. Where either is a bound, all that can be told is which is the larger, and only if they lie apart."""
    if not (bound := next((each.cells[0] for each in (base, own) if each.bounds), None)):
        return gap(line, base.value, own.value, plan, write)
    sign = 1 if own.span[0] > base.span[1] else -1 if own.span[1] < base.span[0] else 0
    if not sign or not plan.sign or (plan.figure and sign == plan.sign):
        raise MissingError("unread_cell", series=bound.series, period=bound.period, text=bound.shown or "")
    said = f"{write.term(own)} {'>' if sign > 0 else '<'} {write.term(base)}"
    return "holds" if sign == plan.sign else "fails", write.say("higher" if sign > 0 else "lower"), [said]


def gap(line: Line, base: float, value: float, plan: Plan, write: Writer) -> tuple[Fit, str, list[str]]:
    """How one figure stands to another: the fit, the gap in words, and its sums.

    "Up 2%" of a rate may mean points, and holds if either reading does.
    """
    claimed, number, difference = plan.figure, write.number, value - base
    minus = f"{number(value)} − {number(base)}"
    sums, is_rate = [f"{minus} = {number(difference, signed=True)}"], line.unit.kind == "%"
    shown = write.say("points", value=number(difference, signed=True)) if is_rate else number(difference, signed=True)
    if claimed and claimed.unit == "times":
        if base <= 0 or value < 0:
            return "unclear", shown, sums
        fit, ratio = claimed.multiple_fit(value / base), number(value / base)
        # "Three times fewer" is a third.
        turned = plan.sign < 0 and claimed.quantity.value > 1 and value > 0
        fit = claimed.multiple_fit(base / value) if turned else fit
        return fit, write.say("times", value=ratio), [f"{number(value)} ÷ {number(base)} = {ratio}"]
    relative = 100 * difference / base if base > 0 else None
    if relative is not None and (not is_rate or (claimed and claimed.unit == "%")):
        shown = f"{shown}, {number(relative, signed=True)}%"
        sums.append(f"({minus}) ÷ {number(base)} × 100 = {number(relative, signed=True)}%")
    if difference * plan.sign <= 0 or claimed is None:
        return "holds" if difference * plan.sign > 0 else "fails", shown, sums
    absolute = claimed.fit(abs(difference) * line.unit.factor_to(claimed.unit), of_change=True)
    if claimed.unit != "%":
        return absolute, shown, sums
    fit = "unclear" if relative is None else claimed.fit(abs(relative), of_change=True)
    bounded = claimed.quantity.bound in ("above", "below")
    # A rate of 9% cannot fall by fifty points.
    is_rate = is_rate and claimed.quantity.value < max(abs(base), abs(value))
    return (fit if not is_rate else "unclear" if bounded and fit != absolute else either(fit, absolute)), shown, sums


def _pace(line: Line, base: float, value: float, years: float, plan: Plan, write: Writer) -> tuple[Fit, str, list[str]]:
    """The change in an average year. One in per cent is compounded."""
    number, claimed = write.number, plan.figure
    if claimed and claimed.unit == "%" and line.unit.kind != "%" and min(base, value) > 0:
        step = 100 * ((value / base) ** (1 / years) - 1)
        terms = f"(({number(value)} ÷ {number(base)}) ^ (1 ÷ {number(years)}) − 1) × 100"
        shown = f"{number(step, signed=True)}%"
        size = abs(step)
    else:
        step = (value - base) / years
        terms, shown = f"({number(value)} − {number(base)}) ÷ {number(years)}", number(step, signed=True)
        size = abs(step) * line.unit.factor_to(claimed.unit if claimed else None)
    fit = claimed.fit(size, of_change=True) if claimed and step * plan.sign > 0 else "fails"
    return fit, write.say("a_year", change=shown), [f"{terms} = {shown}"]


def change(line: Line, plan: Plan, write: Writer) -> Calculation:
    """From `start` to `end`, absolute, in per cent, in points or as a multiple."""
    start = plan.start or shifted(plan.end, -1)
    after, before = ((Line.exact if plan.paced else Line.loose)(line, period) for period in (plan.end, start))
    fit, shown, sums = compared(line, before, after, plan, write)
    if plan.paced and (years := (len(between(start, plan.end)) - 1) / a_year(start)) > 1:
        fit, shown, sums = _pace(line, before.value, after.value, years, plan, write)
    said = plan.figure and plan.figure.quantity
    could_be_a_level = said and said.bound in ("exact", "about") and said.unit in (None, line.unit.kind)
    if fit == "fails" and plan.figure and could_be_a_level and level_fit(line, after.value, plan.figure) == "holds":
        fit = "unclear"  # The figure may be where the series went, and not how far.
    figures = {"before": write.point(before, line), "after": write.point(after, line)}
    note = write.say("change", series=line.name, start=start, end=plan.end, change=shown, **figures)
    return Calculation(worst(fit, levels_fit(line, plan)), note, [before, after], sums)


def total(line: Line, plan: Plan, write: Writer) -> Calculation:
    """The sum or the mean of every period from `start` to `end`."""
    points = [line.exact(period) for period in between(plan.start or plan.end, plan.end)]
    value, terms = sum(each.value for each in points), write.added([each.value for each in points])
    if plan.operation == "mean":
        value, terms = value / len(points), f"({terms}) ÷ {len(points)}"
    note = write.say(plan.operation, series=line.name, value=write.figure(value, line), start=plan.start, end=plan.end)
    fit = level_fit(line, value, plan.figure) if plan.figure else "unclear"
    return Calculation(fit, note, points, [f"{terms} = {write.number(value)}"])


def running_total(line: Line, plan: Plan, write: Writer, *, opens: bool) -> Calculation:
    """The sum over a cumulative series. If it `opens` at `start`, its last figure is that sum."""
    last = line.exact(plan.end)
    points = [last] if opens else [line.exact(shifted(plan.start or plan.end, -1)), last]
    value = last.value - (0 if opens else points[0].value)
    sums = [] if opens else [f"{write.number(last.value)} − {write.number(points[0].value)} = {write.number(value)}"]
    note = write.say("sum", series=line.name, value=write.figure(value, line), start=plan.start, end=plan.end)
    return Calculation(level_fit(line, value, plan.figure) if plan.figure else "unclear", note, points, sums)


def record(line: Line, plan: Plan, write: Writer) -> Calculation:
    """No period from `start` to `until` goes further than `end`. A tie is no breach."""
    own, until = line.exact(plan.end), plan.until or plan.end
    known = [period for period in line.points if grain(period) == grain(plan.end) and period <= until]
    rivals = [period for period in known if period >= (plan.start or "")]
    beating = [period for period in rivals if (line.points[period].value - own.value) * plan.sign > 0]
    said = {"series": line.name, "own": write.figure(own.value, line), "end": plan.end}
    if beating:
        period = min(beating, key=lambda each: len(between(*sorted((each, plan.end)))))
        its, far = line.points[period], len(between(*sorted((period, plan.end)))) > _AROUND_A_PEAK + 1
        note = write.say("beaten", its=write.figure(its.value, line), period=period, **said)
        local = far and not plan.start and plan.until
        sums = [f"{write.number(its.value)} {'>' if plan.sign > 0 else '<'} {write.number(own.value)}"]
        return Calculation("unclear" if local else "fails", note, [own, its], sums)
    for period, text in line.gaps.items():
        within = grain(period) == grain(plan.end) and (plan.start or "") <= period <= until
        short_of_it = period in line.bounded and all(
            (x - own.value) * plan.sign <= 0 for x in line.bounded[period].span
        )
        # A series may simply start later than its table.
        if within and not short_of_it and not (ABSENT.fullmatch(text) and not known[0] < period < known[-1]):
            raise line.lacking(period)
    periods = between(plan.start or rivals[0], until if plan.start else rivals[-1])
    # Figures for every fifth year have no holes. Those with a year or two left out do.
    points = [line.loose(x) for x in (periods if plan.start or 2 * len(rivals) > len(periods) else rivals)]
    note = write.say(f"record_{'up' if plan.sign > 0 else 'down'}", start=rivals[0], last=rivals[-1], **said)
    short = len(rivals) < (_HISTORY * a_year(plan.end) if plan.ever else 2 if plan.start else 3)
    extreme = f"{'max' if plan.sign > 0 else 'min'}({rivals[0]} … {rivals[-1]}) = {write.number(own.value)}"
    return Calculation(worst("short" if short else "holds", levels_fit(line, plan)), note, points, [extreme])


def run(line: Line, plan: Plan, write: Writer) -> Calculation:
    """Every step from `start` to `end` goes one way."""
    periods = between(plan.start or shifted(plan.end, -1), plan.end)
    points = [line.exact(period) for period in periods]
    for (start, before), (end, after) in pairwise(zip(periods, points, strict=True)):
        if (after.value - before.value) * plan.sign <= 0:
            return change(line, Plan("change", end, start, plan.sign), write)
    figures = {"before": write.figure(points[0].value, line), "after": write.figure(points[-1].value, line)}
    key = f"run_{'up' if plan.sign > 0 else 'down'}"
    note = write.say(key, series=line.name, start=periods[0], end=plan.end, **figures)
    chain = (" < " if plan.sign > 0 else " > ").join(write.number(each.value) for each in points)
    return Calculation(levels_fit(line, plan), note, points, [chain])


OVER_TIME: dict[Operation, Callable[[Line, Plan, Writer], Calculation]] = {
    "level": level,
    "change": change,
    "ratio": change,
    "sum": total,
    "mean": total,
    "record": record,
    "run": run,
}
