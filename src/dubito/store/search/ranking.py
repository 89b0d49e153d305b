"""The best of many scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def top(scores: NDArray[Any], k: int) -> NDArray[np.intp]:
    """The places of the `k` highest scores, highest first. The earlier place wins a tie, so results repeat."""
    cut = max(len(scores) - k, 0)
    best = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return best[np.argsort(-scores[best], kind="stable")[:k]]
