"""A linear read-out of the language model's state, which is the first step of a fitted decision."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

Matrix = NDArray[np.floating[Any]]
Places = NDArray[np.int64]

# Chosen by cross-validation on the teaching cases.
_SHRINKING = 0.4


def read_out(states: Matrix, truths: Places, classes: int) -> Matrix:
    """Weights by number of the state. Ridge regression is solved in one step. The second fit makes chances of it."""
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
