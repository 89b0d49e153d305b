"""How worth checking each sentence of a speech is: a logistic model over its embedding and a few counts."""

import math
from collections.abc import Sequence

import numpy as np

from dubito.models.linear import load_fitted
from dubito.models.protocols import Embedder, Floats
from dubito.records import Record
from dubito.text.numbers.quantities import quantities
from dubito.text.words import words

_FEWEST_WORDS = 3


class SpotterWeights(Record):
    """What `dubito train spotter` writes. A sentence is picked from the chance `threshold`."""

    bias: float
    weights: list[float]
    threshold: float

    def chances(self, table: Floats) -> list[float]:
        """For each row of features."""
        return [float(chance) for chance in 1 / (1 + np.exp(-(table @ np.array(self.weights) + self.bias)))]


def features(texts: Sequence[str], language: str, embedder: Embedder) -> Floats:
    """A row for each sentence. An embedding blurs figures and length, so they are counted apart."""
    counts = [
        [min(len(quantities(text, language)), 2), any(map(str.isdigit, text)), math.log(1 + len(words(text)))]
        for text in texts
    ]
    return np.hstack([embedder.embed(texts), np.array(counts, np.float32) / 4])


def _fitted() -> SpotterWeights:
    return load_fitted(SpotterWeights, __package__, "spotter", None)


def worth(embedder: Embedder, texts: Sequence[str], language: str) -> list[float]:
    """The chance that each sentence is a factual claim worth checking."""
    return _fitted().chances(features(texts, language, embedder)) if texts else []


def spot(embedder: Embedder, texts: Sequence[str], language: str) -> list[float | None]:
    """Each sentence's worth, or None where it is not picked."""
    stated = [text for text in texts if len(words(text)) >= _FEWEST_WORDS and not text.rstrip('"”» ').endswith("?")]
    chances, threshold = dict(zip(stated, worth(embedder, stated, language), strict=True)), _fitted().threshold
    return [round(chances[text], 3) if chances.get(text, 0) >= threshold else None for text in texts]
