"""Likeness of spelling, which survives typos, run-together hashtags and inflection."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from dubito.text.words import stop_words, words


@lru_cache(maxsize=50_000)
def _word_grams(word: str) -> frozenset[str]:
    padded = f" {word} "
    return frozenset(padded[at : at + size] for size in (3, 4, 5) for at in range(len(padded) - size + 1))


def grams(text: str, language: str) -> frozenset[str]:
    """The character 3- to 5-grams of the content words."""
    stop = stop_words(language)
    return frozenset().union(*(_word_grams(word) for word in words(text) if word not in stop))


class Spelling:
    """TF-IDF over character n-grams, weighted within one claim's candidates.

    What they all share is the topic and counts for little; nothing else of the archive has to be read.
    """

    def __init__(self, documents: Sequence[frozenset[str]]) -> None:
        size = len(documents) + 10
        self._unseen = math.log(size) ** 2
        frequency = Counter(gram for document in documents for gram in document)
        self._weights = {gram: math.log(size / count) ** 2 for gram, count in frequency.items()}

    def _mass(self, found: frozenset[str]) -> float:
        return math.fsum(self._weights.get(gram, self._unseen) for gram in found)

    def shares(self, one: frozenset[str], other: frozenset[str]) -> tuple[float, float]:
        """How much of each the other holds. Their geometric mean is the cosine."""
        shared = self._mass(one & other)
        return (shared / self._mass(one), shared / self._mass(other)) if shared else (0.0, 0.0)


def alike(one: str, other: str) -> bool:
    """Whether two folded words are one word, give or take an ending or a typo."""
    if one == other or (min(len(one), len(other)) >= 4 and (one.startswith(other) or other.startswith(one))):
        return True
    mine, theirs = _word_grams(one), _word_grams(other)
    return one[:2] == other[:2] and one.isalpha() and len(mine & theirs) >= 0.5 * max(len(mine), len(theirs))


def coverage(wanted: Sequence[str], given: Sequence[str]) -> float:
    """The share of the `wanted` stems that are among the `given`."""
    return sum(any(alike(stem, other) for other in given) for stem in wanted) / len(wanted) if wanted else 1.0
