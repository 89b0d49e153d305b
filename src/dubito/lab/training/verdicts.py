"""Fitting the decision: a read-out of the language model's state, stacked with the other signals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from dubito.check.decision import CONCLUSIONS, FOLDED, Chances, Decision, folded
from dubito.check.reading import Reader, Seen
from dubito.errors import InputError
from dubito.lab.teaching.families import Lesson
from dubito.lab.training.comparing import FOLDS, Losses, refit
from dubito.lab.training.read_out import Matrix, held_out, read_out
from dubito.pipeline import Pipeline
from dubito.progress import track

# Chosen by cross-validation on the teaching cases.
_STACK_STRENGTH = 0.05
# The logit of a conclusion that no case has.
_NEVER = -30.0
_DIGITS = 4


@dataclass(frozen=True)
class SeenLesson:
    """A lesson as the decision sees it, and the chances that it gets `now`."""

    lesson: Lesson
    seen: Seen
    now: Chances


def examples(pipeline: Pipeline, reader: Reader, lessons: Sequence[Lesson]) -> list[SeenLesson]:
    """This is the slow part. With a score cache it resumes, and is done once. A lesson with no brief is left out."""
    briefs = ((each, pipeline.dossier(each.claim, each.paragraphs).brief) for each in track(lessons, "Reading"))
    return [
        SeenLesson(each, reader.see(each.claim, brief, by_state=True), reader.read(each.claim, brief).chances)
        for each, brief in briefs
        if brief
    ]


def fit(taught: Sequence[SeenLesson], model: str | None) -> Decision:
    """The read-out is sure of the cases that it was fitted on, so the second step learns from held-out ones.

    Both steps are linear, and are multiplied out into one.
    """
    truths = np.array([CONCLUSIONS.index(each.lesson.conclusion) for each in taught])
    names = list(taught[0].seen.signals.features)
    signals = np.array([[each.seen.signals.features[name] for name in names] for each in taught])
    states = np.array([each.seen.state for each in taught])
    if model is None:
        weights, bias = _softmax(signals, truths, _STACK_STRENGTH)
        return _decision(model, bias, dict(zip(names, weights, strict=True)), np.empty((0, len(CONCLUSIONS))))
    groups, classes = [each.lesson.group for each in taught], len(CONCLUSIONS)
    folds = GroupKFold(min(FOLDS, len(set(groups)))).split(states, groups=groups)
    weights, bias = _softmax(np.hstack([held_out(states, truths, classes, folds), signals]), truths, _STACK_STRENGTH)
    by_state = read_out(states, truths, classes) @ weights[:classes]
    by_signal = dict(zip(names, weights[classes:], strict=True))
    return _decision(model, bias - states.mean(axis=0) @ _rounded(by_state), by_signal, by_state)


def improved(
    pipeline: Pipeline, reader: Reader, own: Sequence[Lesson], teaching: Sequence[Lesson]
) -> tuple[Decision, str]:
    """The fit on all the lessons, and how it compares with what the reader does now. Raises if it is worse.

    A fitted decision has seen the `teaching` lessons, so it is compared on a desk's `own`. With none of those, the new
    fit must beat equal chances.
    """
    model = reader.model.fingerprint if reader.model else None
    judged, others = examples(pipeline, reader, own), examples(pipeline, reader, teaching)
    if not judged:
        equal = dict.fromkeys(set(FOLDED.values()), 1 / 4) if reader.decision else None
        judged, others = [replace(each, now=cast(Chances, equal) or each.now) for each in others], []

    def losses(decision: Decision | None, example: SeenLesson) -> Losses:
        chances = decision.chances(example.seen.signals.features, example.seen.state) if decision else example.now
        return {"log loss": -math.log(max(folded(chances)[FOLDED[example.lesson.conclusion]], 10**-_DIGITS))}

    fitted, report = refit(judged, None, lambda some: fit([*others, *some], model), losses, lambda e: e.lesson.group)
    assert fitted
    return fitted, report


def _softmax(table: Matrix, truths: NDArray[np.int64], strength: float) -> tuple[Matrix, Matrix]:
    """Weights by column of the table, and biases, for all the conclusions."""
    if len(set(truths)) < 2:
        raise InputError("The cases have too few different findings for a fit. Add cases of each finding.")
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=strength, max_iter=500, tol=1e-3).fit(scaler.transform(table), truths)
    weights, bias = np.zeros((table.shape[1], len(CONCLUSIONS))), np.full(len(CONCLUSIONS), _NEVER)
    bias[model.classes_] = 0
    # Of two classes, scikit-learn gives the second one's weights alone.
    fitted = model.classes_[-len(model.coef_) :]
    weights[:, fitted] = (model.coef_ / scaler.scale_).T
    bias[fitted] = model.intercept_ - scaler.mean_ @ weights[:, fitted]
    return weights, bias


def _rounded(values: Matrix) -> Matrix:
    return values.round(_DIGITS)


def _decision(model: str | None, bias: Matrix, signals: dict[str, Matrix], state: Matrix) -> Decision:
    by_signal = {name: _rounded(weights).tolist() for name, weights in signals.items()}
    return Decision(model=model, bias=_rounded(bias).tolist(), signals=by_signal, state=_rounded(state).tolist())
