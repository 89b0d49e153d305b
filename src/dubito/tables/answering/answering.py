"""A computed outcome as an answered question: its note, its evidence and its working."""

from collections.abc import Sequence
from itertools import groupby

from dubito.records import Answer, Evidence, Paragraph, Question, Stance
from dubito.records.tables import Cell, Mark, Table, Working
from dubito.tables.answering.computing import Computation, cells_of
from dubito.tables.arithmetic.calendar import grain
from dubito.tables.arithmetic.operations import MissingError, Outcome
from dubito.tables.arithmetic.writing import Writer

_ANSWERS: dict[str, Answer] = {"holds": "yes", "fails": "no"}
_STANCES: dict[Answer, Stance] = {"yes": "supports", "no": "refutes", "unknown": "context"}
_QUOTED, _MOST_CELLS, _MOST_MARKS = 6, 200, 400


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
            f"{cell.series}{write.when(cell.period)}: {write.number(cell.value)} ({write.place(cell)})"
            for cell in (own if len(own) <= _QUOTED else [*own[: _QUOTED - 1], own[-1]])
        ]
        fetched = [write.say("retrieved", date=table.retrieved)] if table.retrieved else []
        found.append(quote(table, "; ".join([*lines, *fetched]), stance))
    return found


def _chart(computation: Computation, outcome: Outcome | None) -> list[Mark]:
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


def answer(question: Question, computation: Computation, confidence: float, *, argued: bool, more: bool) -> Question:
    """If a statement says `more` than its figures, a yes stands only beside a check that reverses it."""
    series, plan, write = computation.candidate.series, computation.plan, computation.write
    start, end = (period if period and period != "?" else None for period in (plan.start, plan.end))
    working = Working(series=series.name, start=start, end=end, retrieved=series.table.retrieved)
    try:
        computation = computation.fitted()
        outcome = computation.outcome()
    except MissingError as missing:
        evidence = [quote(series.table, series.table.name)]
        return question.model_copy(
            update={"note": write.say(missing.key, **missing.values), "evidence": evidence, "working": working}
        )
    said, cells = _ANSWERS.get(outcome.fit, "unknown"), cells_of(outcome)
    checks = list(computation.checks(outcome, argued=argued)) if said == "yes" else []
    why = [] if outcome.fit in _ANSWERS else [write.say(outcome.fit)]
    if said == "yes" and more and not any(check.reverses for check in checks):
        said, why = "unknown", [write.say("cause")]
    shown = {
        "operation": plan.operation,
        "unit": computation.line.unit.text or None,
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
