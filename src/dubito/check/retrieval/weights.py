"""The fitted numbers of the ranking. `dubito train ranking` writes them."""

from pathlib import Path

from dubito.models.linear import Linear, load_fitted
from dubito.records import Record


class RankingWeights(Record):
    """Two models in cascade. `probe` is a direction in the space of `embedder`, and is unused with any other."""

    embedder: str
    probe: list[float]
    shortlist: Linear
    final: Linear


def ranking_weights(own: Path | None = None) -> RankingWeights:
    """The chance that a passage decides a claim."""
    return load_fitted(RankingWeights, __package__, "ranking", own)
