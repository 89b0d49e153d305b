"""Fitting the decision: a read-out of the language model's state, stacked with the other signals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from sklearn.model_selection import GroupKFold

from dubito.check.decision import CONCLUSIONS, FOLDED, Chances, VerdictDecision, folded
from dubito.check.reading import FIRST_LINE, Reader, Seen, request
from dubito.lab.teaching.families import Lesson
from dubito.lab.training.adapters.shown import Shown
from dubito.lab.training.comparing import FOLDS, Losses, refit
from dubito.lab.training.fitting import Matrix, fit_softmax, held_out, read_out, shares
from dubito.pipeline import Pipeline
from dubito.progress import track

# Chosen by cross-validation on the teaching cases.
_STACK_STRENGTH, _TOLERANCE = 0.05, 1e-3
_DIGITS = 4


@dataclass(frozen=True)
class SeenLesson:
    """A lesson as the decision sees it and, if it is a desk's own, the chances that it gets `now`."""

    lesson: Lesson
    seen: Seen
    now: Chances


def examples(pipeline: Pipeline, reader: Reader, lessons: Sequence[Lesson], *, own: bool) -> list[SeenLesson]:
    """This is the slow part. With a score cache it resumes, and is done once. A lesson with no brief is left out.

    The adapter's scores say nothing of the lessons that it was taught on, so those have none.
    """
    briefs = ((each, pipeline.dossier(each.claim, each.paragraphs).brief) for each in track(lessons, "Reading"))
    return [
        SeenLesson(
            each,
            reader.see(each.claim, brief, by_state=True, taught=own or each.set_aside),
            reader.read(each.claim, brief).chances if own else {},
        )
        for each, brief in briefs
        if brief
    ]


def shown(pipeline: Pipeline, lessons: Sequence[Lesson]) -> Iterator[Shown]:
    """The lessons as the reader's adapter is taught them. The two versions of a claim are a contrast."""
    for each in track(lessons, "Briefing"):
        if brief := pipeline.dossier(each.claim, each.paragraphs).brief:
            numbered = list(enumerate(brief, FIRST_LINE))
            lines = (tuple(at for at, line in numbered if line.paragraph.paragraph == own) for own in each.deciding)
            truth, contrast = CONCLUSIONS.index(each.conclusion), f"{each.group} {each.claim.text}"
            yield Shown(request(each.claim, brief), truth, contrast, each.set_aside, tuple(filter(None, lines)))


def fit(lessons: Sequence[SeenLesson], model: str | None) -> VerdictDecision:
    """The read-out is sure of the cases that it was fitted on, so the second step learns from held-out ones.

    A third weighs the result against the adapter's scores. All the steps are linear, and are multiplied out into one.
    """
    truths = np.array([CONCLUSIONS.index(each.lesson.conclusion) for each in lessons])
    names = list(lessons[0].seen.signals.features)
    signals = np.array([[each.seen.signals.features[name] for name in names] for each in lessons])
    states = np.array([each.seen.state for each in lessons])
    if model is None:
        weights, bias = fit_softmax(signals, truths, len(CONCLUSIONS), _STACK_STRENGTH, _TOLERANCE)
        return _decision(model, bias, dict(zip(names, weights, strict=True)), np.empty((0, len(CONCLUSIONS))))
    groups, classes = [each.lesson.group for each in lessons], len(CONCLUSIONS)
    folds = GroupKFold(min(FOLDS, len(set(groups)))).split(states, groups=groups)
    table = np.hstack([held_out(states, truths, classes, folds), signals])
    weights, bias = fit_softmax(table, truths, classes, _STACK_STRENGTH, _TOLERANCE)
    fitted, taught = shares(table @ weights + bias, [each.seen.taught for each in lessons], truths)
    weights, bias = fitted * weights, fitted * bias
    by_state = read_out(states, truths, classes) @ weights[:classes]
    by_signal = dict(zip(names, weights[classes:], strict=True))
    return _decision(model, bias - states.mean(axis=0) @ by_state.round(_DIGITS), by_signal, by_state, taught)


def improved(
    pipeline: Pipeline, reader: Reader, own: Sequence[Lesson], teaching: Sequence[Lesson]
) -> tuple[VerdictDecision, str]:
    """The fit on all the lessons, and how it compares with what the reader does now. Raises if it is worse.

    A fitted decision has seen the `teaching` lessons, so it is compared on a desk's `own`. With none of those, the new
    fit must beat equal chances on the lessons that the adapter has not seen either.
    """
    model = reader.model.fingerprint if reader.model else None
    judged, others = examples(pipeline, reader, own, own=True), examples(pipeline, reader, teaching, own=False)
    if not judged:
        equal = cast(Chances, dict.fromkeys(set(FOLDED.values()), 1 / 4))
        judged = [replace(each, now=equal) for each in others if each.lesson.set_aside]
        others = [each for each in others if not each.lesson.set_aside]

    def losses(decision: VerdictDecision | None, example: SeenLesson) -> Losses:
        seen = example.seen
        chances = decision.chances(seen.signals.features, seen.state, seen.taught) if decision else example.now
        return {"log loss": -math.log(max(folded(chances)[FOLDED[example.lesson.conclusion]], 10**-_DIGITS))}

    fitted, report = refit(judged, None, lambda some: fit([*others, *some], model), losses, lambda e: e.lesson.group)
    assert fitted
    return fitted, report


def _decision(
    model: str | None, bias: Matrix, signals: dict[str, Matrix], state: Matrix, taught: float = 0
) -> VerdictDecision:
    by_signal = {name: weights.round(_DIGITS).tolist() for name, weights in signals.items()}
    rounded = {
        "bias": bias.round(_DIGITS).tolist(),
        "state": state.round(_DIGITS).tolist(),
        "taught": round(taught, _DIGITS),
    }
    return VerdictDecision(model=model, signals=by_signal, **rounded)
