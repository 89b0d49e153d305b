"""Fitting the decision on a pair of claims: a read-out of the language model's state, stacked with the signals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from dubito.lab.training.comparing import FOLDS
from dubito.lab.training.read_out import held_out, read_out
from dubito.match.decision import KINDS, NO_STATE, Decision, Kind, same_logit
from dubito.match.pairing import Pairing
from dubito.match.relation import state
from dubito.models.language import LanguageModel
from dubito.models.protocols import Floats
from dubito.progress import track

# Chosen by cross-validation on the teaching pairs.
_STACK_STRENGTH = 0.4
_DIGITS, _LOGITS_KEPT = 4, 200


@dataclass(frozen=True)
class Lesson:
    """A pair, and how the claim stands to the check."""

    pair: Pairing
    kind: Kind


def fit_decision(lessons: Sequence[Lesson], model: LanguageModel | None) -> Decision:
    """The lessons must have every kind. Both steps are linear, and are multiplied out into one.

    The read-out is sure of the pairs that it was fitted on, so the second step learns from held-out ones.
    """
    names, truths = list(lessons[0].pair.signals), np.array([KINDS.index(each.kind) for each in lessons])
    table = np.array([[each.pair.signals[name] for name in names] for each in track(lessons, "Comparing")], np.float32)
    folds = list(GroupKFold(FOLDS).split(table, groups=[each.pair.checked.text for each in lessons]))
    if model:
        states = np.array([state(model, each.pair) for each in track(lessons, "Reading")])
        table = np.hstack([table, held_out(states, truths, len(KINDS), folds)], dtype=np.float32)

    logits = []
    for inside, outside in folds:
        weights, bias = _softmax(table[inside], truths[inside])
        for at, scores in zip(outside, np.exp(table[outside] @ weights + bias), strict=True):
            # The threshold is set on the pairs that could be lent to.
            if model or lessons[at].pair.entailed:
                chances = dict(zip(KINDS, scores / scores.sum(), strict=True))
                logits.append(same_logit(chances, lessons[at].pair.label))

    weights, bias = _softmax(table, truths)
    by_state = NO_STATE
    if model:
        by_state = (read_out(states, truths, len(KINDS)) @ weights[len(names) :]).round(_DIGITS)
        bias = bias - states.mean(axis=0) @ by_state
    return Decision(
        model=model.fingerprint if model else None,
        bias=bias.round(_DIGITS).tolist(),
        signals=dict(zip(names, weights[: len(names)].round(_DIGITS).tolist(), strict=True)),
        state=by_state.tolist(),
        logits=np.quantile(logits, np.linspace(0, 1, _LOGITS_KEPT)).round(2).tolist(),
    )


def _softmax(table: Floats, truths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights by column of the table, and biases."""
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=_STACK_STRENGTH, max_iter=500).fit(scaler.transform(table), truths)
    weights = np.asarray(model.coef_ / scaler.scale_, float).T
    return weights, model.intercept_ - scaler.mean_ @ weights
