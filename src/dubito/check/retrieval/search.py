"""The cheap steps before NLI: words and embeddings shortlist the passages, and a cross-encoder orders those."""

from collections.abc import Sequence

import numpy as np

from dubito.models import Models
from dubito.text.bm25 import bm25
from dubito.text.passages import WINDOW, FoundPassage, Passage
from dubito.text.words import stems

PLAINLY_RELEVANT = -2.0
"""A logit of the reranker."""

# Past this many passages in the query's language, only those that share most words with it are embedded.
_EMBEDDED = 300


def search(query: str, language: str, passages: Sequence[Passage], models: Models) -> list[FoundPassage]:
    """The passages, nearest first."""
    if not passages:
        return []
    terms = stems(query, language)
    scores = bm25(terms, [passage.stems for passage in passages])
    scores /= max(float(scores.max()), 1e-6)
    best = set(np.argsort(-scores, kind="stable")[:_EMBEDDED].tolist())
    kept = [at for at, passage in enumerate(passages) if at in best or passage.language != language]
    vectors = models.embedder.embed([query, *(passages[at].premise for at in kept)])
    wanted = set(terms)
    found = [
        FoundPassage(
            passages[at], float(scores[at]), len(wanted & set(passages[at].stems)) / max(len(wanted), 1), cosine
        )
        for at, cosine in zip(kept, (vectors[1:] @ vectors[0]).tolist(), strict=True)
    ]
    return sorted(found, key=lambda candidate: -candidate.nearness)


def relevance(query: str, passages: Sequence[Passage], models: Models) -> list[float]:
    """The cross-encoder's logit for each passage."""
    return [float(logit) for logit in models.reranker.relevance([(query[:WINDOW], each.premise) for each in passages])]
