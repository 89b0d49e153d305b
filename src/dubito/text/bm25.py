"""Okapi BM25 (Robertson and Zaragoza 2009), for texts in memory and for the store's postings alike."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

K1, B = 1.2, 0.75


def rarity(holders: int, size: int) -> float:
    """The inverse document frequency of a term that `holders` of `size` texts have. Lucene's, so never negative."""
    return math.log(1 + (size - holders + 0.5) / (holders + 0.5))


def term_score(weight: float, repeats: Any, length: Any, mean_length: float, b: float = B) -> Any:
    """What one term adds to a text's score, or to those of an array of texts."""
    return weight * repeats * (K1 + 1) / (repeats + K1 * (1 - b + b * length / mean_length))


def bm25(query: Sequence[str], documents: Sequence[Sequence[str]], b: float = B) -> NDArray[np.float32]:
    """Each document's score."""
    lengths = np.array([len(document) for document in documents], np.float32)
    mean_length = max(lengths.sum() / max(len(lengths), 1), 1)
    scores = np.zeros(len(documents), np.float32)
    for term, times in Counter(query).items():
        repeats = np.array([document.count(term) for document in documents], np.float32)
        weight = times * rarity(int(np.count_nonzero(repeats)), len(documents))
        scores += term_score(weight, repeats, lengths, mean_length, b)
    return scores
