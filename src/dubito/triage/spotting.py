"""How worth checking each sentence of a speech is: a logistic model over its embedding and a few counts."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from dubito.models.language import LanguageModel
from dubito.models.linear import load_fitted
from dubito.models.protocols import Embedder, Floats
from dubito.records import Record
from dubito.text.numbers.quantities import quantities
from dubito.text.words import words
from dubito.triage.kinds import Chances, shipped
from dubito.triage.taught import is_taught, sorts

_FEWEST_WORDS = 3
_BROKEN_OFF = re.compile(r"^(?:\.\.\.|…|[-–—]+ )|(?:\.\.\.|…|[-–—,])\W{0,2}$")
# What is left of the worth of a sentence that a colleague surely could not take up as it stands.
_LEAST_SHARE = 0.4
# The language model reads so many of the best sentences.
_HEAD = 40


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


def _share(text: str, kinds: Chances, cased: bool) -> float:
    """What is left of a sentence's worth. A fragment may read as a whole claim, but cannot be quoted as one."""
    if _BROKEN_OFF.search(text) or (cased and text.split()[0].islower() and text[0].isalpha()):
        return _LEAST_SHARE
    return _LEAST_SHARE + (1 - _LEAST_SHARE) * kinds["claim"]


def _head(worths: Mapping[str, float], language: str, model: LanguageModel) -> dict[str, float]:
    """New worths for the best sentences. They stay above the rest, which the language model has not read."""
    ranked = sorted(worths, key=worths.__getitem__, reverse=True)
    floor = max((worths[text] for text in ranked[_HEAD:]), default=0.0)

    def standing(text: str) -> float:
        """A speech has its speakers and its date, so a claim may need those."""
        chances = sorts(model, text, language)
        return chances["claim"] + chances["speaker"] + chances["time"]

    return {text: floor + (1 - floor) * worths[text] * standing(text) for text in ranked[:_HEAD]}


def spot(
    embedder: Embedder, texts: Sequence[str], language: str, model: LanguageModel | None = None
) -> list[float | None]:
    """Each sentence's worth, or None where it is not picked. An anecdote or a leaning sentence is worth less.

    A language `model` that the adapter fits puts the best ones in order.
    """
    stated = [text for text in texts if len(words(text)) >= _FEWEST_WORDS and not text.rstrip('"”» ').endswith("?")]
    chances, threshold = zip(stated, worth(embedder, stated, language), strict=True), _fitted().threshold
    cased = 2 * sum(text[0].islower() for text in stated) < len(stated)
    likely = {text: chance for text, chance in chances if chance >= threshold}
    kinds = zip(likely, shipped().chances(list(likely), language, embedder), strict=True)
    picked = {text: likely[text] * _share(text, kind, cased) for text, kind in kinds}
    if model and len(picked) > 1 and is_taught(model, language):
        picked |= _head(picked, language, model)
    return [round(picked[text], 3) if text in picked else None for text in texts]
