"""How worth checking each sentence of a speech is: a logistic model over its embedding and a few counts."""

import math
import re
from collections.abc import Sequence

import numpy as np

from dubito.lexicon import LANGUAGES
from dubito.models.linear import load_fitted
from dubito.models.protocols import Embedder, Floats
from dubito.records import Record
from dubito.text.numbers.quantities import quantities
from dubito.text.words import words
from dubito.triage.context import dangling
from dubito.triage.reading import read

_FEWEST_WORDS = 3
_BROKEN_OFF = re.compile(r"^(?:\.\.\.|…|[-–—]+ )|(?:\.\.\.|…|[-–—,])\W{0,2}$")
# What is left of the worth of a claim that a colleague could not take up as it stands.
_LEANING, _FRAGMENT = 0.85, 0.5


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


def _standing(text: str, language: str, cased: bool) -> float:
    if _BROKEN_OFF.search(text) or (cased and text.split()[0].islower() and text[0].isalpha()):
        return _FRAGMENT
    sentences = read(text, language) if language in LANGUAGES else []
    return _LEANING if sentences and dangling(sentences) else 1.0


def spot(embedder: Embedder, texts: Sequence[str], language: str) -> list[float | None]:
    """Each sentence's worth, or None where it is not picked. One that does not stand alone is worth less."""
    stated = [text for text in texts if len(words(text)) >= _FEWEST_WORDS and not text.rstrip('"”» ').endswith("?")]
    chances, threshold = zip(stated, worth(embedder, stated, language), strict=True), _fitted().threshold
    cased = 2 * sum(text[0].islower() for text in stated) < len(stated)
    picked = {text: chance * _standing(text, language, cased) for text, chance in chances if chance >= threshold}
    return [round(picked[text], 3) if text in picked else None for text in texts]
