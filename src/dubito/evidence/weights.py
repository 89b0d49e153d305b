"""The fitted numbers of the evidence stage. `dubito train answers` and `dubito train ranking` write them."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from dubito.errors import InputError
from dubito.models.linear import Linear
from dubito.records import Record

Fitted = TypeVar("Fitted", bound=Record)


class RankingWeights(Record):
    """Two models in cascade. `probe` is a direction in the space of `embedder`, and is unused with any other."""

    embedder: str
    probe: list[float]
    shortlist: Linear
    final: Linear


@cache
def answer_weights(own: Path | None = None) -> Linear:
    """The chance that the side which the evidence leans to is right."""
    return _load(Linear, "answers", own)


@cache
def ranking_weights(own: Path | None = None) -> RankingWeights:
    """The chance that a passage decides a claim."""
    return _load(RankingWeights, "ranking", own)


def _load(kind: type[Fitted], name: str, own: Path | None) -> Fitted:
    source = own.expanduser() if own else files(__package__) / f"{name}.json"
    try:
        return kind.model_validate_json(source.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the weights in {source}. Write them with `dubito train {name}`.") from error
