"""Logistic models over named features: small enough to ship as JSON and to run without scikit-learn."""

import math
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from dubito.errors import InputError
from dubito.records import Record

Features = Mapping[str, float]
Fitted = TypeVar("Fitted", bound=Record)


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


def load_fitted(kind: type[Fitted], package: str, name: str, own: Path | None) -> Fitted:
    """A desk's `own` file from `dubito train NAME`, or else the one that ships in the package."""
    source = own.expanduser() if own else files(package) / f"{name}.json"
    try:
        return kind.model_validate_json(source.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the weights in {source}. Write them with `dubito train {name}`.") from error
