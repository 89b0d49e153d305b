"""How far to trust an adapter's scores beside those of a fit on other signals."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from dubito.lab.training.read_out import Matrix, Places
from dubito.models.protocols import Floats

_TO_HALVES = 10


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
