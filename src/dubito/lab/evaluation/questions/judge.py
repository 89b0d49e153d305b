"""Deciding automatically whether two questions ask the same thing."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from dubito.check.questions.overlap import keys
from dubito.models.protocols import Embedder

Matches = NDArray[np.bool_]

# The mean of cosine and word overlap. docs/figures.md says how well it agrees with reading.
SAME = 0.66


def _overlap(first: str, second: str) -> float:
    one, other = set(keys(first)), set(keys(second))
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def judge(references: Sequence[str], written: Sequence[str], embedder: Embedder) -> Matches:
    """Which pairs ask the same thing: a row for each reference and a column for each written question."""
    if not references or not written:
        return np.zeros((len(references), len(written)), bool)
    vectors = embedder.embed([*references, *written])
    cosines = vectors[: len(references)] @ vectors[len(references) :].T
    overlaps = np.reshape([_overlap(*pair) for pair in product(references, written)], cosines.shape)
    return np.asarray((cosines + overlaps) / 2 >= SAME)


def recalled(matches: Matches) -> list[bool]:
    """Which references are recalled when no written question may stand for two. Ties go to the earlier."""
    from scipy.optimize import linear_sum_assignment

    weights = matches * (1 - 1e-3 * np.arange(len(matches)))[:, None]
    found = {
        row for row, column in zip(*linear_sum_assignment(weights, maximize=True), strict=True) if matches[row, column]
    }
    return [row in found for row in range(len(matches))]


def agreement(read: Sequence[bool], judged: Sequence[bool]) -> dict[str, float]:
    """How a judge's decisions compare with a reader's, with Cohen's kappa."""
    truth, guess = np.asarray(read, bool), np.asarray(judged, bool)
    same = float((truth == guess).mean())
    chance = float(truth.mean() * guess.mean() + (1 - truth.mean()) * (1 - guess.mean()))
    return {
        "pairs": len(truth),
        "matches": int(truth.sum()),
        "agreement": same,
        "kappa": (same - chance) / (1 - chance) if chance < 1 else 1.0,
        "precision": float((truth & guess).sum() / max(guess.sum(), 1)),
        "recall": float((truth & guess).sum() / max(truth.sum(), 1)),
    }
