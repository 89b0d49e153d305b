"""Logistic models over named features: small enough to ship as JSON and to run without scikit-learn."""

import math
from collections.abc import Mapping

from dubito.records import Record

Features = Mapping[str, float]


def sigmoid(logit: float) -> float:
    """A logit as a probability."""
    return 0.5 * (1 + math.tanh(logit / 2))


class Linear(Record):
    """A logistic model."""

    bias: float
    weights: dict[str, float]

    def __call__(self, features: Features) -> float:
        """The logit."""
        return self.bias + sum(weight * features.get(name, 0.0) for name, weight in self.weights.items())
