"""Intervals, calibration and risk against coverage."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

T = TypeVar("T")
_BINS, _GROUPS = 10, 4


def mean(values: Iterable[float]) -> float:
    """The mean, or NaN of nothing: a resample may hold no answered case."""
    listed = list(values)
    return sum(listed) / len(listed) if listed else math.nan


def interval(rows: Sequence[T], measure: Callable[[Sequence[T]], float], draws: int = 1000) -> dict[str, float]:
    """A measure, with its 95% percentile interval over seeded resamples of `rows`."""
    picks = np.random.default_rng(0).integers(len(rows), size=(draws, len(rows)))
    low, high = np.nanpercentile([measure([rows[i] for i in pick]) for pick in picks], [2.5, 97.5])
    return {"value": measure(rows), "low": float(low), "high": float(high)}


def estimate(rows: Sequence[T], measure: Callable[[Sequence[T]], float]) -> dict[str, float] | None:
    """The same, rounded, or None where the measure is undefined."""
    if math.isnan(measure(rows)):
        return None
    return {name: round(figure, 3) for name, figure in interval(rows, measure, draws=400).items()}


def calibration_error(confidence: ArrayLike, right: ArrayLike) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, over equal-width bins."""
    sure, hit = np.asarray(confidence, float), np.asarray(right, float)
    if not len(sure):
        return 0.0
    gaps = np.bincount(np.minimum((sure * _BINS).astype(int), _BINS - 1), weights=sure - hit)
    return float(np.abs(gaps).sum() / len(sure))


def risk_coverage(confidence: ArrayLike, loss: ArrayLike, total: int) -> tuple[ArrayLike, ArrayLike]:
    """The share of `total` cases answered, and the mean loss, when only the surest 1, 2, 3... answers are given."""
    losses = np.asarray(loss, float)[np.argsort(-np.asarray(confidence, float), kind="stable")]
    answered = np.arange(1, len(losses) + 1, dtype=np.float64)
    return answered / total, np.cumsum(losses) / answered


def reliability(confidence: ArrayLike, right: ArrayLike) -> tuple[list[float], list[float]]:
    """Mean confidence and accuracy in groups of equal size, least sure first."""
    sure, hit = np.asarray(confidence, float), np.asarray(right, float)
    parts = [part for part in np.array_split(np.argsort(sure, kind="stable"), _GROUPS) if len(part)]
    return [float(sure[part].mean()) for part in parts], [float(hit[part].mean()) for part in parts]
