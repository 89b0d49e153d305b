"""The linear fits that the decisions and the ranking are made of."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from dubito.errors import InputError
from dubito.models.linear import Features, Linear
from dubito.models.protocols import Floats

Matrix = NDArray[np.floating[Any]]
Places = NDArray[np.int64]
Example = tuple[Features, bool]

# Chosen by cross-validation on the teaching cases.
_SHRINKING = 0.4
_TO_HALVES = 10
# The logit of a class that no case has.
_NEVER = -30.0


def fit_softmax(
    table: Matrix, truths: Places, classes: int, strength: float, tol: float = 1e-4
) -> tuple[Matrix, Matrix]:
    """Weights by column of the table, and biases. A smaller `strength` pulls the weights further towards zero."""
    if len(set(truths)) < 2:
        raise InputError("The cases all have one outcome, so nothing can be fitted. Add cases of each outcome.")
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=strength, max_iter=500, tol=tol).fit(scaler.transform(table), truths)
    weights, bias = np.zeros((table.shape[1], classes)), np.full(classes, _NEVER)
    bias[model.classes_] = 0
    # Of two classes, scikit-learn gives the second one's weights alone.
    fitted = model.classes_[-len(model.coef_) :]
    weights[:, fitted] = (model.coef_ / scaler.scale_).T
    bias[fitted] = model.intercept_ - scaler.mean_ @ weights[:, fitted]
    return weights, bias


def fit_logistic(examples: Sequence[Example]) -> Linear:
    """The same for two classes and named features."""
    names = [name for features, _ in examples[:1] for name in features]
    table = np.array([[features[name] for name in names] for features, _ in examples], float)
    weights, bias = fit_softmax(table, np.array([right for _, right in examples], np.int64), 2, strength=0.3)
    return Linear(bias=round(bias[1], 4), weights=dict(zip(names, weights[:, 1].round(4).tolist(), strict=True)))


def read_out(states: Matrix, truths: Places, classes: int) -> Matrix:
    """Weights by number of the language model's state, by ridge regression. A softmax makes chances of its scores."""
    scaler = StandardScaler().fit(states)
    model = Ridge(alpha=_SHRINKING * states.shape[1]).fit(scaler.transform(states), np.eye(classes)[truths])
    return np.asarray(model.coef_ / scaler.scale_).T


def held_out(states: Matrix, truths: Places, classes: int, folds: Iterable[tuple[Places, Places]]) -> Matrix:
    """Each case's scores from a read-out that was not fitted on it."""
    scores = np.zeros((len(states), classes))
    for inside, outside in folds:
        centred = states[outside] - states[inside].mean(axis=0)
        scores[outside] = centred @ read_out(states[inside], truths[inside], classes)
    return scores


def shares(fitted: Matrix, taught: Sequence[Floats | None], truths: Places) -> tuple[float, float]:
    """The weights of the fit's logits and of the adapter's. With few lessons to tell, they stay near a half each."""
    if not (scored := [at for at, scores in enumerate(taught) if scores is not None]):
        return 1.0, 0.0
    both = np.stack([fitted[scored], np.array([taught[at] for at in scored])], axis=-1)

    def loss(weights: Matrix) -> float:
        right = log_softmax(both @ weights, axis=1)[range(len(scored)), truths[scored]]
        return float(_TO_HALVES * np.sum((weights - 1 / 2) ** 2) - right.sum())

    first, second = minimize(loss, [1 / 2, 1 / 2], bounds=[(0.1, None), (0, None)]).x
    return first, second
