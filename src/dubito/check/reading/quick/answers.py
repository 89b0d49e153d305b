"""From what the passages say to yes, no or unknown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from dubito.check.reading.quick.findings import Weighed
from dubito.check.reading.quick.second_reading import SecondReading
from dubito.check.reading.quick.selection import is_on_the_point
from dubito.lexicon import say
from dubito.models.linear import Features, Linear, sigmoid
from dubito.records import Answer, Evidence, Question, Stance
from dubito.text.cues import cues
from dubito.text.numbers.statement import Statement

_STANCE, _FIRM = 0.3, 0.75
_SHOWN = 3
_WORTH_A_NOTE = 0.45


@dataclass(frozen=True)
class Leaning:
    """The side that the evidence takes, the passage that says so best, and the best one against it."""

    answer: Answer
    best: Weighed
    rival: Weighed | None
    features: Features

    @property
    def conflict(self) -> bool:
        """Whether two paragraphs firmly say opposite things, and trust does not decide between them."""
        if self.rival is None or self.rival.passage.paragraph == self.best.passage.paragraph:
            return False
        return _strength(self.rival) > _FIRM and self.rival.trusted == self.best.trusted


def _strength(finding: Weighed) -> float:
    return max(finding.support, finding.refute)


def _stance(finding: Weighed) -> Stance:
    return "context" if _strength(finding) < _STANCE else "supports" if finding.support > finding.refute else "refutes"


def _together(findings: Sequence[Weighed], again: SecondReading | None) -> list[Weighed]:
    """The nearest passage with the side that it takes along with its neighbours. Arithmetic has the last word."""
    if again is None or any(each.computed for each in findings):
        return []
    joined = replace(again.nearest, support=again.support, refute=again.refute)
    return [joined] if _stance(joined) != "context" and is_on_the_point(joined) else []


def leaning(
    statement: Statement, findings: Sequence[Weighed], pool: int, again: SecondReading | None
) -> Leaning | None:
    """None if no passage takes a side: silence is never a no. The findings were picked from `pool` passages."""
    alone = [finding for finding in findings if _stance(finding) != "context"]
    if not (sided := alone or _together(findings, again)):
        return None
    best = max(sided, key=lambda each: (each.trusted and _strength(each) > _FIRM, _strength(each)))
    rival = max((each for each in sided if _stance(each) != _stance(best)), key=_strength, default=None)
    heard = [each for each in findings if each.usable and each.trusted >= best.trusted] or [best]
    yes = _stance(best) == "supports"
    features = {**_features(statement, best, heard, pool), **_seconded(yes, again), "together": float(not alone)}
    return Leaning("yes" if yes else "no", best, rival, features)


def _seconded(yes: bool, again: SecondReading | None) -> Features:
    """How far the second reading agrees. Where there is none, it neither adds nor takes away."""
    side, asked = (1 if yes else -1), again is not None and again.yes is not None
    return {
        "joined": side * (again.support - again.refute) if again else 0.0,
        "story": float(again is not None),
        "asked_yes": float(asked and yes),
        "generator": side * min(max(again.yes or 0.0, -4), 4) if again else 0.0,
    }


def _features(statement: Statement, best: Weighed, heard: Sequence[Weighed], pool: int) -> Features:
    """NLI is far more often right on a short statement and a plain source than on a long, disputed story."""
    yes = _stance(best) == "supports"
    own = [each.support if yes else each.refute for each in heard]
    other = [each.refute if yes else each.support for each in heard]
    return {
        "yes": float(yes),
        "strength": _strength(best),
        "computed": float(best.computed),
        "agreement": fmean(math.log(chance + 1e-3) for chance in own),
        "opposition": max(other),
        "most_relevant": float(best is heard[0]),
        "cosine": best.candidate.cosine,
        "plain_denial": float(not yes and bool(cues(best.passage.tokens, "negations")) != statement.negated),
        "pool": math.log(min(max(pool, 4), 25)),
        "negated": float(statement.negated),
        "statement_length": math.log(max(len(statement.text), 40)),
        "passage_length": math.log(max(len(best.passage.premise), 80)),
    }


def answer(
    question: Question,
    findings: Sequence[Weighed],
    lean: Leaning | None,
    weights: Linear,
    min_confidence: float,
    language: str,
) -> Question:
    """The question with its answer, the reason for it, and the paragraphs that it rests on."""
    confidence = sigmoid(weights(lean.features)) if lean and not lean.conflict else 0.0
    given: Answer = lean.answer if lean and confidence >= min_confidence else "unknown"
    shown = _shown(findings, lean)
    update = {
        "answer": given,
        "confidence": round(confidence, 3) if given != "unknown" else 0.0,
        "evidence": [_quoted(finding, settled=given != "unknown" or bool(lean and lean.conflict)) for finding in shown],
        "standing": "disputed" if lean and lean.conflict else None,
        "note": _note(lean, given, shown, language),
    }
    return question.model_copy(update=update)


def _shown(findings: Sequence[Weighed], lean: Leaning | None) -> list[Weighed]:
    """The deciding passage first, then its rival, each paragraph once."""
    first = [each for each in (lean.best, lean.rival) if each] if lean else []
    rest = [
        each
        for each in findings
        if each.usable or max(each.candidate.cosine, 1.5 * each.candidate.overlap) > _WORTH_A_NOTE
    ]
    shown: dict[object, Weighed] = {}
    for finding in first + sorted(rest, key=lambda each: (not each.computed, not each.usable)):
        shown.setdefault(finding.passage.paragraph, finding)
    return list(shown.values())[:_SHOWN]


def _quoted(finding: Weighed, settled: bool) -> Evidence:
    """A side that was too weak to answer the question is shown as context."""
    return finding.passage.quoted(_strength(finding), _stance(finding) if settled else "context")


def _note(lean: Leaning | None, given: Answer, shown: Sequence[Weighed], language: str) -> str | None:
    if lean and lean.conflict:
        return say("evidence", language, "conflict")
    if lean and given != "unknown":
        overruled = lean.rival and lean.best.trusted > lean.rival.trusted
        return say("evidence", language, "trusted") if overruled else lean.best.note
    if not shown:
        return say("evidence", language, "nothing_relevant")
    return (None if lean else shown[0].note) or say("evidence", language, "not_settled")
