"""The operations on several series in one period: comparison, ratio, sum, share and rank."""

import math
from collections.abc import Sequence

from dubito.records.tables import Mark
from dubito.tables.arithmetic.calendar import shifted
from dubito.tables.arithmetic.lines import ABSENT, Line, MissingError
from dubito.tables.arithmetic.operations import Calculation, Plan, compared, gap, level_fit, levels_fit
from dubito.tables.arithmetic.tolerance import worst
from dubito.tables.arithmetic.writing import Writer

_BARS = 10
# Among so many rows some figure is always absent, and a row's other periods show whether that matters.
_LONG = 20


def _bars(lines: Sequence[Line], period: str, claimed: Line) -> list[Mark]:
    """A bound is drawn at its limit, and says so."""
    shown = [line for at, line in enumerate(lines) if at < _BARS or line is claimed]
    labels = [f"{line.name} ({line.gaps[period]})" if period in line.bounded else line.name for line in shown]
    return [
        Mark(label=label, value=line.loose(period).value, claimed=line is claimed)
        for label, line in zip(labels, shown, strict=True)
    ]


def _like(line: Line, other: Line) -> Line:
    if not (found := other.like(line.unit)):
        raise MissingError(
            "units", series=line.name, own=line.unit.text or "–", other=other.name, its=other.unit.text or "–"
        )
    return found


def pair(line: Line, other: Line, plan: Plan, write: Writer) -> Calculation:
    """One series against another, or the two added up."""
    other = _like(line, other)
    own, its = ((Line.exact if plan.operation == "sum" else Line.loose)(each, plan.end) for each in (line, other))
    if plan.operation == "sum" and plan.figure:
        value = own.value + its.value
        fit, shown = level_fit(line, value, plan.figure), write.figure(value, line)
        sums = [f"{write.added([own.value, its.value])} = {write.number(value)}"]
    else:
        fit, shown, sums = compared(line, its, own, plan, write)
    figures = {"own": write.point(own, line), "its": write.point(its, other)}
    note = write.say(
        "pair", series=line.name, other=other.name, when=write.when(plan.end), result=f" ({shown})", **figures
    )
    return Calculation(fit, note, [own, its], sums, _bars([line, other], plan.end, line))


def race(line: Line, other: Line, plan: Plan, write: Writer) -> Calculation:
    """Whether one series rose, or fell, by more than another: rates in points, and other figures in per cent."""
    start, moves, points, sums = plan.start or shifted(plan.end, -1), [], [], []
    for each in (line, other):
        before, after = each.exact(start), each.exact(plan.end)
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
    return Calculation("holds" if ahead else "unclear" if in_figures else "fails", note, points, sums, bars)


def share(line: Line, wholes: Sequence[Line], plan: Plan, write: Writer) -> Calculation:
    """Out of a total, or out of the sum of all rows."""
    wholes = [_like(line, each) for each in wholes]
    own, points = line.exact(plan.end), [each.exact(plan.end) for each in wholes]
    whole, terms = sum(each.value for each in points), write.added([each.value for each in points])
    if whole <= 0 or plan.figure is None:
        raise MissingError("no_period", series=write.say("all_rows"), period=plan.end)
    value = 100 * own.value / whole
    figures = {"own": write.figure(own.value, line), "whole": write.figure(whole, line)}
    note = write.say("share", series=line.name, when=write.when(plan.end), share=f"{write.number(value)}%", **figures)
    sums = [f"{terms} = {write.number(whole)}"] if len(points) > 1 else []
    sums.append(f"{write.number(own.value)} ÷ {write.number(whole)} × 100 = {write.number(value)}%")
    bars = _bars([line, *(each for each in wholes if each.points[plan.end].cells != own.cells)], plan.end, line)
    return Calculation(worst(plan.figure.fit(value), levels_fit(line, plan)), note, [own, *points], sums, bars)


def _span(line: Line, period: str) -> tuple[float, float]:
    known = period in line.points or period in line.bounded
    return line.loose(period).span if known else (-math.inf, math.inf)


def _ahead(its: tuple[float, float], own: tuple[float, float], sign: int) -> set[bool]:
    """Whether one figure goes further than another: yes, no, or either."""
    return {a * sign > b * sign for a, b in zip(its, reversed(own), strict=True)}


def _is_no_rival(line: Line, own: tuple[float, float], plan: Plan) -> bool:
    """Whether its figure is merely absent, and none in the periods around would be ahead."""
    absent = ABSENT.fullmatch(line.gaps.get(plan.end, ""))
    return bool(absent) and not any(True in _ahead(each.span, own, plan.sign) for each in line.points.values())


def rank(
    line: Line, own: Line, peers: Sequence[Line], doubtful: Sequence[Line], plan: Plan, write: Writer
) -> Calculation:
    """`own` is `line` among its `peers`. Equals share a place. The note names who has the claimed one, or the next.

    A peer with no exact figure, or a `doubtful` one that may be a total, leaves a range of places. The answer stands
    only if it is the same for them all.
    """
    mine, unsure = own.loose(plan.end), {id(each) for each in doubtful}
    best, open_, ranked, left_out = 1, list[Line](), [own], list[str]()
    for peer in (each for each in peers if each is not own):
        alike = _like(own, peer) if peer.points or peer.bounded else peer
        ahead = _ahead(_span(alike, plan.end), mine.span, plan.sign) | ({False} if id(peer) in unsure else set())
        if plan.end in alike.points or plan.end in alike.bounded:
            ranked.append(alike)
        elif len(peers) >= _LONG and _is_no_rival(alike, mine.span, plan):
            ahead, left_out = {False}, [*left_out, peer.name]
        best += ahead == {True}
        open_ += [peer] if len(ahead) > 1 else []
    if open_ and best <= plan.place <= best + len(open_):
        inexact = [each for each in [own, *open_] if plan.end not in each.points]
        unclear = [*inexact, *open_][0]
        text = unclear.gaps.get(plan.end, "")[:80]
        key = "may_be_total" if not inexact else "unranked" if text else "unranked_blank"
        raise MissingError(key, label=unclear.name, text=text)
    if len(ranked) < max(plan.place, 2):
        raise MissingError("no_period", series=write.say("all_rows"), period=plan.end)
    ranked.sort(key=lambda each: -plan.sign * each.loose(plan.end).value)
    others = [each for each in ranked if each is not own]
    place, count = f"{best}–{best + len(open_)}" if open_ else best, len(peers) - len(left_out)
    rival = others[min(plan.place, len(others)) - 1] if ranked[plan.place - 1] is own else ranked[plan.place - 1]
    note = write.say(
        f"rank_{'up' if plan.sign > 0 else 'down'}",
        series=line.name,
        own=write.point(mine, line),
        when=write.when(plan.end),
        place=place,
        count=count,
        rival=rival.name,
        its=write.point(rival.loose(plan.end), line),
    )
    leading = [each for at, each in enumerate(ranked) if at <= min(max(best, plan.place), _BARS) or each is own]
    points = [each.loose(plan.end) for each in [*leading, rival]]
    order = (" ≥ " if plan.sign > 0 else " ≤ ").join(map(write.term, points[:-1]))
    fit = worst("holds" if best == plan.place else "fails", levels_fit(line, plan))
    sums, weighed = [f"{order} → {place} / {count}"], [each.loose(plan.end) for each in ranked]
    return Calculation(fit, note, points, sums, _bars(ranked, plan.end, own), weighed, left_out)
