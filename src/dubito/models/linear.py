"""Logistic models over named features: small enough to ship as JSON and to run without scikit-learn."""

import math
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import Field, ValidationError

from dubito.errors import InputError
from dubito.models.protocols import Floats
from dubito.models.runtime import softmax
from dubito.records import Record, explain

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


class Softmax(Record):
    """A choice among classes, by named signals and an adapter's scores. Each list of weights has one for each class."""

    model: str | None = Field(description="The language model that it is fitted on. Null in the quick profile.")
    bias: list[float]
    signals: dict[str, list[float]]
    taught: float = Field(default=0, description="The weight of the logits that the model's adapter gives.")

    def _chances(self, features: Features, taught: Floats | None, read_out: Floats | float = 0) -> list[float]:
        logits = np.array(self.bias) + read_out + (0 if taught is None else self.taught * taught)
        for name, weights in self.signals.items():
            logits += features.get(name, 0.0) * np.array(weights)
        return list(softmax(logits[None])[0].tolist())


def load_fitted(kind: type[Fitted], package: str, name: str, own: Path | None) -> Fitted:
    """A desk's `own` file from `dubito train NAME`, or else the one that ships in the package."""
    source = own.expanduser() if own else files(package) / f"{name}.json"
    try:
        return kind.model_validate_json(source.read_bytes())
    except (OSError, ValidationError) as error:
        fault = explain(error)[:200] if isinstance(error, ValidationError) else error.strerror
        raise InputError(f"Cannot read the weights in {source} ({fault}). Run `dubito train {name}`.") from error
