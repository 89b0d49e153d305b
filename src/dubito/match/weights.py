"""The fitted numbers of the matcher. `dubito train matcher` writes them."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from dubito.errors import InputError
from dubito.match.decision import PairDecision
from dubito.models.linear import Linear
from dubito.records import Record, explain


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
    return Weights.model_validate_json((files(__package__) / "weights.json").read_bytes())


def load_weights(path: Path | None = None) -> Weights:
    """A desk's own calibration, or the one that ships."""
    try:
        return Weights.model_validate_json(path.expanduser().read_bytes()) if path else _shipped()
    except (OSError, ValidationError) as error:
        fault = explain(error) if isinstance(error, ValidationError) else error.strerror
        raise InputError(
            f"Cannot read the calibration {path} ({fault}). Write one with `dubito train matcher`."
        ) from error
