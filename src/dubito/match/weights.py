"""The fitted numbers of the matcher. `dubito train matcher` writes them."""

from functools import cache
from pathlib import Path
from typing import Literal

from dubito.match.decision import PairDecision
from dubito.models.linear import Linear, load_fitted
from dubito.records import Record


class Weights(Record):
    """The two models that rank, a decision for each profile, and the encoders that they were fitted with."""

    format: Literal[2] = 2
    models: list[str]
    shortlist: Linear
    rank: Linear
    quick: PairDecision
    careful: PairDecision


@cache
def _shipped() -> Weights:
    return load_fitted(Weights, __package__, "weights", None)


def load_weights(path: Path | None = None) -> Weights:
    """A desk's own calibration, or the one that ships."""
    return load_fitted(Weights, __package__, "matcher", path) if path else _shipped()
