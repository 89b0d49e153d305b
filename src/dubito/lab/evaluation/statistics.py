"""Intervals, calibration and risk against coverage."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

T = TypeVar("T")


def bootstrap(rows: Sequence[T], measure: Callable[[list[T]], float], draws: int = 1000) -> tuple[float, float]:
    """The 95% percentile interval of `measure` over seeded resamples of `rows`."""
    picks = np.random.default_rng(0).integers(len(rows), size=(draws, len(rows)))
    low, high = np.nanpercentile([measure([rows[i] for i in pick]) for pick in picks], [2.5, 97.5])
    return float(low), float(high)


def calibration_error(confidence: ArrayLike, right: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, over equal-width bins."""
    sure, hit = np.asarray(confidence, float), np.asarray(right, float)
    if not len(sure):
        return 0.0
    gaps = np.bincount(np.minimum((sure * bins).astype(int), bins - 1), weights=sure - hit)
    return float(np.abs(gaps).sum() / len(sure))


def risk_coverage(confidence: ArrayLike, loss: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Coverage and mean loss when only the surest 1, 2, 3... cases are answered."""
    losses = np.asarray(loss, float)[np.argsort(-np.asarray(confidence, float), kind="stable")]
    answered = np.arange(1, len(losses) + 1, dtype=np.float64)
    return answered / len(losses), np.cumsum(losses) / answered


def reliability(confidence: ArrayLike, right: ArrayLike, groups: int = 4) -> tuple[list[float], list[float]]:
    """Mean confidence and accuracy in groups of equal size, least sure first."""
    sure, hit = np.asarray(confidence, float), np.asarray(right, float)
    parts = [part for part in np.array_split(np.argsort(sure, kind="stable"), groups) if len(part)]
    return [float(sure[part].mean()) for part in parts], [float(hit[part].mean()) for part in parts]
