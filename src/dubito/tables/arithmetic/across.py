"""The operations on several series in one period: comparison, ratio, sum, share and rank."""

from collections.abc import Sequence

from dubito.records.tables import Mark
from dubito.tables.arithmetic.calendar import shifted
from dubito.tables.arithmetic.operations import MissingError, Outcome, Plan, gap, level_fit, levels_fit, point
from dubito.tables.arithmetic.series import Line
from dubito.tables.arithmetic.tolerance import worst
from dubito.tables.arithmetic.writing import Writer

_BARS = 10


def _bars(lines: Sequence[Line], period: str, claimed: Sequence[Line]) -> list[Mark]:
    shown = [line for at, line in enumerate(lines) if at < _BARS or any(line is each for each in claimed)]
    return [
        Mark(label=line.name, value=line.points[period].value, claimed=any(line is each for each in claimed))
        for line in shown
    ]


def pair(line: Line, other: Line, plan: Plan, write: Writer) -> Outcome:
    """One series against another, or the two added up."""
    own, its = point(line, plan.end), point(other, plan.end)
    if plan.operation == "sum" and plan.figure:
        value = own.value + its.value
        fit, shown = level_fit(line, value, plan.figure), write.figure(value, line)
        sums = [f"{write.added([own.value, its.value])} = {write.number(value)}"]
    else:
        fit, shown, sums = gap(line, its.value, own.value, plan, write)
    figures = {"own": write.figure(own.value, line), "its": write.figure(its.value, other)}
    note = write.say(
        "pair", series=line.name, other=other.name, when=write.when(plan.end), result=f" ({shown})", **figures
    )
    alike = (line.unit.kind, line.unit.factor) == (other.unit.kind, other.unit.factor)
    return Outcome(fit if alike else "scale", note, [own, its], sums, _bars([line, other], plan.end, [line]))


def race(line: Line, other: Line, plan: Plan, write: Writer) -> Outcome:
    """Whether one series rose, or fell, by more than another: rates in points, and other figures in per cent."""
    start, moves, points, sums = plan.start or shifted(plan.end, -1), [], [], []
    for each in (line, other):
        before, after = point(each, start), point(each, plan.end)
        if each.unit.kind != "%" and before.value <= 0:
            raise MissingError("unclear")
        moves.append((after.value - before.value) * (1 if each.unit.kind == "%" else 100 / before.value))
        points += [before, after]
        sums += gap(each, before.value, after.value, Plan("change", plan.end), write)[2]
    shown = [write.number(move, signed=True) for move in moves]
    own, its = (write.say("points", value=text) if line.unit.kind == "%" else f"{text}%" for text in shown)
    note = write.say("race", series=line.name, other=other.name, start=start, end=plan.end, own=own, its=its)
    ahead = (moves[0] - moves[1]) * plan.sign > 0
    # The larger of two may gain more and yet grow more slowly.
    in_figures = (points[1].value - points[0].value - points[3].value + points[2].value) * plan.sign > 0
    bars = [
        Mark(label=each.name, value=move, claimed=each is line) for each, move in zip((line, other), moves, strict=True)
    ]
    return Outcome("holds" if ahead else "unclear" if in_figures else "fails", note, points, sums, bars)


def share(line: Line, wholes: Sequence[Line], plan: Plan, write: Writer) -> Outcome:
    """Out of a total, or out of the sum of all rows."""
    own, points = point(line, plan.end), [point(each, plan.end) for each in wholes]
    whole, terms = sum(each.value for each in points), write.added([each.value for each in points])
    if whole <= 0 or plan.figure is None:
        raise MissingError("no_period", series=write.say("all_rows"), period=plan.end)
    value = 100 * own.value / whole
    figures = {"own": write.figure(own.value, line), "whole": write.figure(whole, line)}
    note = write.say("share", series=line.name, when=write.when(plan.end), share=f"{write.number(value)}%", **figures)
    sums = [f"{terms} = {write.number(whole)}"] * (len(points) > 1)
    sums.append(f"{write.number(own.value)} ÷ {write.number(whole)} × 100 = {write.number(value)}%")
    bars = _bars([line, *(each for each in wholes if each.points[plan.end].cells != own.cells)], plan.end, [line])
    return Outcome(worst(plan.figure.fit(value), levels_fit(line, plan)), note, [own, *points], sums, bars)


def rank(line: Line, own: Line, peers: Sequence[Line], plan: Plan, write: Writer) -> Outcome:
    """`own` is `line` among its `peers`. Equals share a place. The note names who has the claimed one, or the next."""
    value = point(own, plan.end).value
    ranked = sorted(
        (each for each in peers if plan.end in each.points), key=lambda x: -plan.sign * x.points[plan.end].value
    )
    others = [each for each in ranked if each is not own]
    if len(ranked) < max(plan.place, 2):
        raise MissingError("no_period", series=write.say("all_rows"), period=plan.end)
    place = 1 + sum((each.points[plan.end].value - value) * plan.sign > 0 for each in others)
    rival = others[min(plan.place, len(others)) - 1] if ranked[plan.place - 1] is own else ranked[plan.place - 1]
    note = write.say(
        f"rank_{'up' if plan.sign > 0 else 'down'}",
        series=line.name,
        own=write.figure(value, line),
        when=write.when(plan.end),
        place=place,
        count=len(ranked),
        rival=rival.name,
        its=write.figure(rival.points[plan.end].value, line),
    )
    leading = [each for at, each in enumerate(ranked) if at <= min(max(place, plan.place), _BARS) or each is own]
    points = [each.points[plan.end] for each in [*leading, rival]]
    order = (" ≥ " if plan.sign > 0 else " ≤ ").join(write.number(each.value) for each in points[:-1])
    fit = worst("holds" if place == plan.place else "fails", levels_fit(line, plan))
    return Outcome(fit, note, points, [f"{order} → {place} / {len(ranked)}"], _bars(ranked, plan.end, [own]))
