"""Two things that a sentence's wording tells: that it only passes a statement on, and that it accuses a person."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from dubito.models.linear import Linear, load_fitted, sigmoid
from dubito.models.protocols import Embedder
from dubito.records import Record
from dubito.text.words import words


class Trait(Record):
    """A logistic model of a sentence's words and of its embedding by the default embedder."""

    terms: Linear
    direction: list[float]

    def chances(self, texts: Sequence[str], embedder: Embedder) -> list[float]:
        """For each sentence."""
        meanings = embedder.embed(texts) @ np.array(self.direction) if texts else []
        weights, bias = self.terms.weights, self.terms.bias
        return [
            sigmoid(bias + float(meaning) + sum(weights.get(term, 0.0) for term in terms(text)))
            for text, meaning in zip(texts, meanings, strict=True)
        ]


class Traits(Record):
    """What `dubito train wording` writes."""

    hearsay: Trait
    harm: Trait


def terms(text: str) -> set[str]:
    """Its words, its pairs of words, and the marks of a question or a quotation."""
    said = words(text)
    marks = {mark for mark, forms in {"?": "?", '"': '"“«'}.items() if set(forms) & set(text)}
    return {*said, *map(" ".join, pairwise(said)), *marks}


@cache
def traits() -> Traits:
    """The shipped models."""
    return load_fitted(Traits, __package__, "wording", None)
