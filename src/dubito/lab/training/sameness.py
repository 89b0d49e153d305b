"""Fitting the decision on a pair of claims: the adapter's scores, stacked with the other signals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from dubito.lab.datasets import digest
from dubito.lab.training.comparing import FOLDS
from dubito.lab.training.shown import Shown
from dubito.match.decision import KINDS, Decision, Kind, same_logit
from dubito.match.pairing import Pairing
from dubito.match.relation import request, scores
from dubito.models.language import LanguageModel
from dubito.models.protocols import Floats
from dubito.progress import track

# Chosen by cross-validation on the teaching pairs.
_STACK_STRENGTH = 0.4
_ONE_ASIDE_IN = 6
_DIGITS, _LOGITS_KEPT = 4, 200


@dataclass(frozen=True)
class Lesson:
    """A pair, and how the claim stands to the check."""

    pair: Pairing
    kind: Kind

    @property
    def set_aside(self) -> bool:
        """Whether the adapter is kept from it, so that the careful decision can be fitted on it."""
        return digest(self.pair.checked.text) % _ONE_ASIDE_IN == 0

    @property
    def shown(self) -> Shown:
        """As the adapter is taught it."""
        return Shown(request(self.pair), KINDS.index(self.kind), self.pair.checked.text, self.set_aside)


def fit_decision(lessons: Sequence[Lesson], model: LanguageModel | None) -> Decision:
    """The lessons must have every kind. With a `model`, they must be ones that its adapter was not taught."""
    names, truths = list(lessons[0].pair.signals), np.array([KINDS.index(each.kind) for each in lessons])
    table = np.array([[each.pair.signals[name] for name in names] for each in track(lessons, "Comparing")], np.float32)
    folds = list(GroupKFold(FOLDS).split(table, groups=[each.pair.checked.text for each in lessons]))
    if model:
        table = np.hstack([table, [scores(model, each.pair) for each in track(lessons, "Reading")]])

    logits = []
    for inside, outside in folds:
        weights, bias = _softmax(table[inside], truths[inside])
        for at, odds in zip(outside, np.exp(table[outside] @ weights + bias), strict=True):
            # The threshold is set on the pairs that could be lent to.
            if model or lessons[at].pair.entailed:
                chances = dict(zip(KINDS, odds / odds.sum(), strict=True))
                logits.append(same_logit(chances, lessons[at].pair.label))

    weights, bias = _softmax(table, truths)
    return Decision(
        model=model.fingerprint if model else None,
        bias=bias.round(_DIGITS).tolist(),
        signals=dict(zip(names, weights[: len(names)].round(_DIGITS).tolist(), strict=True)),
        taught=weights[len(names) :].round(_DIGITS).tolist(),
        logits=np.quantile(logits, np.linspace(0, 1, _LOGITS_KEPT)).round(2).tolist(),
    )


def _softmax(table: Floats, truths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights by column of the table, and biases."""
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=_STACK_STRENGTH, max_iter=500).fit(scaler.transform(table), truths)
    weights = np.asarray(model.coef_ / scaler.scale_, float).T
    return weights, model.intercept_ - scaler.mean_ @ weights
