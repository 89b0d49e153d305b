"""A computed outcome as an answered question: its note, its evidence and its working."""

from collections.abc import Sequence
from itertools import groupby

from dubito.records import Answer, Evidence, Paragraph, Question, Stance
from dubito.records.tables import Cell, Mark, Table, Working
from dubito.tables.answering.computing import Computation, cells_of
from dubito.tables.answering.showing import excerpt, reading
from dubito.tables.arithmetic.calendar import grain
from dubito.tables.arithmetic.lines import MissingError
from dubito.tables.arithmetic.operations import Calculation
from dubito.tables.arithmetic.writing import Writer

_ANSWERS: dict[str, Answer] = {"holds": "yes", "fails": "no"}
_STANCES: dict[Answer, Stance] = {"yes": "supports", "no": "refutes", "unknown": "context"}
_QUOTED, _MOST_CELLS, _MOST_MARKS, _MOST_ROWS = 6, 200, 400, 60


def quote(table: Table, text: str, stance: Stance = "context") -> Evidence:
    """Words about a table, as evidence from it."""
    return Evidence(
        **table.model_dump(include=set(Paragraph.model_fields) - {"text"}), text=text, score=1.0, stance=stance
    )


def _cited(cells: Sequence[Cell], tables: Sequence[Table], stance: Stance, write: Writer) -> list[Evidence]:
    found = []
    for (source, sheet), group in groupby(
        sorted(cells, key=lambda x: (x.source != cells[0].source, x.source)), lambda x: (x.source, x.sheet)
    ):
        own, table = list(group), next(each for each in tables if (each.source, each.sheet) == (source, sheet))
        lines = [
            f"{cell.series}{write.when(cell.period)}: {cell.shown or write.number(cell.value)} ({write.place(cell)})"
            for cell in (own if len(own) <= _QUOTED else [*own[: _QUOTED - 1], own[-1]])
        ]
        fetched = [write.say("retrieved", date=table.retrieved)] if table.retrieved else []
        found.append(quote(table, "; ".join([*lines, *fetched]), stance))
    return found


def _chart(computation: Computation, outcome: Calculation | None) -> list[Mark]:
    if outcome and outcome.bars:
        return outcome.bars
    plan, points = computation.plan, computation.line.points
    first, last = sorted((plan.start or plan.end, plan.end))
    like = grain(plan.end if plan.end in points else next(reversed(points), ""))
    marks = [
        Mark(label=period, value=point.value, claimed=first <= period <= last)
        for period, point in points.items()
        if grain(period) == like
    ]
    end = max((at for at, mark in enumerate(marks) if mark.claimed), default=len(marks)) + _MOST_MARKS // 4
    return marks[:end][-_MOST_MARKS:]


def _how_it_was_read(computation: Computation, outcome: Calculation | None, notes: Sequence[str]) -> Working:
    """What a person needs to check the reading and to correct it, whether or not it gave an answer."""
    candidate, plan = computation.candidate, computation.plan
    series, line = candidate.series, computation.line if outcome else candidate.series.line
    start, end = (period if period and period != "?" else None for period in (plan.start, plan.end))
    rows, left_out = {}, list(outcome.left_out) if outcome else []
    if plan.operation in ("rank", "share") and candidate.axes and not candidate.other:
        peers, labels = computation.peers(candidate.axes[0]), series.table.dimensions[candidate.axes[0]].labels
        left_out = [*(labels[at] for at in peers.left_out if labels[at]), *left_out]
        if len(listed := sorted([*peers.lines, *peers.left_out])) <= _MOST_ROWS:
            rows = {labels[at]: at not in peers.lines for at in listed}
    periods = list(dict.fromkeys(filter(None, [start, end])))
    return Working(
        series=series.name,
        source=series.table.source,
        unit=line.unit.text or None,
        scale=line.unit.scale,
        start=start,
        end=end,
        reading=reading(series, line, periods, left_out, notes, computation.write),
        rows=rows,
        excerpt=excerpt(series, cells_of(outcome) if outcome else [], plan.end),
        retrieved=series.table.retrieved,
    )


def answer(question: Question, computation: Computation, confidence: float, *, argued: bool, more: bool) -> Question:
    """If a statement says `more` than its figures, a yes stands only beside a check that reverses it."""
    series, plan, write, outcome = computation.candidate.series, computation.plan, computation.write, None
    try:
        computation = computation.fitted()
        outcome = computation.outcome()
        cleared = computation.account(outcome).settle(computation.read)
    except MissingError as missing:
        note, evidence = write.say(missing.key, **missing.values), [quote(series.table, series.table.name)]
        working = _how_it_was_read(computation, outcome, [])
        return question.model_copy(update={"note": note, "evidence": evidence, "working": working})
    working = _how_it_was_read(computation, outcome, cleared)
    said, cells = _ANSWERS.get(outcome.fit, "unknown"), cells_of(outcome)
    checks = list(computation.checks(outcome, cleared, argued=argued)) if said == "yes" else []
    why = [] if outcome.fit in _ANSWERS else [write.say(outcome.fit)]
    if said == "yes" and more and not any(check.reverses for check in checks):
        said, why = "unknown", [write.say("cause")]
    shown = {
        "operation": plan.operation,
        "cells": cells[:_MOST_CELLS],
        "sums": outcome.sums,
        "chart": _chart(computation, outcome),
        "over_time": not outcome.bars,
        "checks": checks,
    }
    update = {
        "answer": said,
        "confidence": 0.0 if said == "unknown" else round(confidence, 3),
        "standing": "established" if said != "unknown" else "forecast" if outcome.fit == "foreseen" else None,
        "note": " ".join([outcome.note, *why]),
        "evidence": _cited(cells, [series.table, *computation.tables], _STANCES[said], write),
        "working": working.model_copy(update=shown),
    }
    return question.model_copy(update=update)
