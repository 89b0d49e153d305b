"""Ordering a claim's candidates: cheap scores for all, the reranker for a shortlist."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dubito.match.similarity import Spelling, grams
from dubito.match.weights import Weights
from dubito.match.wording import Wording
from dubito.models import Models
from dubito.records import Entry, Hit
from dubito.text.numbers.retelling import agree
from dubito.text.social import clean

_MOST_SENTENCES = 40
_LONG_POST = 600
_HANDLE = re.compile(r"\(@\w+\)")


@dataclass
class RankedEntry:
    """An entry, what is known of its likeness to the claim, and the logit that it is the claim's check."""

    entry: Entry
    features: dict[str, float]
    view: str
    logit: float = 0.0

    @property
    def reranked(self) -> bool:
        """Whether `read_closely` has seen it."""
        return "reranker" in self.features


def views(claim: Wording) -> list[str]:
    """What to search for: the whole text and, since a post may hold the claim in one sentence, its sentences."""
    # The author of an embedded post stays in: checks often name them.
    whole = clean(_HANDLE.sub("", claim.typed)) or claim.typed
    if len(claim.sentences) == 1:
        return [whole]
    fullest = sorted(claim.sentences, key=lambda s: (bool(s.quantities) + bool(s.names), len(s.stems)), reverse=True)
    return list(dict.fromkeys([whole, *(s.text for s in fullest[:_MOST_SENTENCES] if len(s.stems) >= 3)]))


def _passage(entry: Entry) -> str:
    return f"{entry.claim} {entry.title}" if entry.title else entry.claim


def candidates(claim: Wording, hits: Sequence[Hit]) -> list[RankedEntry]:
    """Each entry once, with the scores that need no model."""
    best = {hit.entry: hit.cosine for hit in sorted(hits, key=lambda hit: hit.cosine)}
    texts = views(claim)
    asked = [grams(text, claim.language) for text in texts]
    documents = [grams(_passage(entry), claim.language) for entry in best]
    spelling, found = Spelling(documents), []
    for (entry, cosine), document in zip(best.items(), documents, strict=True):
        shares = [spelling.shares(query, document) for query in asked]
        nearest = max(range(len(texts)), key=lambda at: math.prod(shares[at]))
        view = nearest if len(texts[0]) > _LONG_POST else 0
        features = {
            "cosine": cosine,
            "spelling": math.sqrt(math.prod(shares[nearest])),
            "claim_covered": math.sqrt(shares[view][0]),
            "entry_covered": math.sqrt(shares[view][1]),
        }
        found.append(RankedEntry(entry, features, texts[view]))
    return found


def order(found: Sequence[RankedEntry], weights: Weights) -> list[RankedEntry]:
    """Score each candidate by what is known of it, and sort them, best first."""
    for candidate in found:
        candidate.logit = (weights.rank if candidate.reranked else weights.shortlist)(candidate.features)
    return sorted(found, key=lambda candidate: (-candidate.logit, candidate.entry.id or ""))


def read_closely(claim: Wording, shortlist: Sequence[RankedEntry], models: Models) -> None:
    """Add the scores that cost a model call or a parse."""
    logits = models.reranker.relevance([(c.view, _passage(c.entry)) for c in shortlist])
    for candidate, logit in zip(shortlist, logits, strict=True):
        features, title = candidate.features, candidate.entry.title
        theirs = Wording.of_entry(candidate.entry).quantities if claim.quantities else []
        shared = sum(any(agree(mine, other) for other in theirs) for mine in claim.quantities)
        features["reranker"] = float(logit)
        features["figures_shared"] = min(shared, 2)
        features["title_cosine"] = features["cosine"]
        if title:
            query, heading = models.embedder.embed([candidate.view, title])
            features["title_cosine"] = float(query @ heading)
