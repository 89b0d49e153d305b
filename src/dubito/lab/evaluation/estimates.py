"""A figure with its interval."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from dubito.lab.evaluation.statistics import bootstrap

T = TypeVar("T")


def mean(values: Iterable[float]) -> float:
    """The mean, or NaN of nothing: a resample may hold no answered case."""
    listed = list(values)
    return sum(listed) / len(listed) if listed else math.nan


def estimate(rows: Sequence[T], measure: Callable[[Sequence[T]], float]) -> dict[str, float] | None:
    """A measure with its 95% interval, or None where it is undefined."""
    if math.isnan(value := measure(rows)):
        return None
    low, high = bootstrap(rows, measure, draws=400)
    return {"value": round(value, 3), "low": round(low, 3), "high": round(high, 3)}
