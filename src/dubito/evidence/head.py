"""A logistic model over named features, small enough to ship as JSON and to run without scikit-learn."""

import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from dubito.errors import InputError
from dubito.records import Record

Features = Mapping[str, float]


class Head(Record):
    """A bias and one weight a feature."""

    bias: float
    weights: dict[str, float]

    def chance(self, features: Features) -> float:
        """The probability of the positive class."""
        logit = self.bias + sum(weight * features.get(name, 0.0) for name, weight in self.weights.items())
        return 0.5 * (1 + math.tanh(logit / 2))


@cache
def load_head(name: str, own: Path | None = None) -> Head:
    """The weights in a desk's own file, or else the shipped ones."""
    source = own or files(__package__) / "weights" / f"{name}.json"
    try:
        return Head.model_validate_json(source.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the weights in {source}. Give a file from `dubito train {name}`.") from error
