"""The fitted numbers of the matcher. `dubito train matcher` writes them."""

from importlib.resources import files
from pathlib import Path

from pydantic import ValidationError

from dubito.errors import InputError
from dubito.models.linear import Linear, sigmoid
from dubito.records import Record, explain


class Weights(Record):
    """Three models in cascade, the encoders that they were fitted with, and the gate's outputs on development data."""

    format: int = 1
    models: list[str]
    shortlist: Linear
    rank: Linear
    gate: Linear
    logits: list[float]

    def threshold(self, max_error: float) -> float:
        """The lowest confidence at which, on the development data, all that is lent errs `max_error` on average."""
        doubt, lowest = 0.0, 1 - max_error
        for count, logit in enumerate(sorted(self.logits, reverse=True), 1):
            doubt += sigmoid(-logit)
            if doubt > max_error * count:
                break
            lowest = min(lowest, sigmoid(logit))
        return max(lowest, 0.5)


def load_weights(path: Path | None = None) -> Weights:
    """A desk's own calibration, or the one that ships."""
    try:
        return Weights.model_validate_json(
            (path.expanduser() if path else files(__package__) / "weights.json").read_bytes()
        )
    except (OSError, ValidationError) as error:
        fault = explain(error) if isinstance(error, ValidationError) else error.strerror
        raise InputError(
            f"Cannot read the calibration {path} ({fault}). Write one with `dubito train matcher`."
        ) from error
