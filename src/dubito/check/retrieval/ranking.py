"""Which paragraphs decide the claim: a cheap model shortlists them, and NLI helps to order the shortlist."""

from collections.abc import Sequence

import numpy as np

from dubito.check.retrieval.description import Described, describe, likeness
from dubito.check.retrieval.weights import RankingWeights
from dubito.models import Models
from dubito.models.linear import Features, sigmoid
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, Floats
from dubito.records import Claim
from dubito.text.bm25 import bm25
from dubito.text.passages import WINDOW, Passage
from dubito.text.words import stems

_SHARED, _SHARPNESS = 0.3, 10
_BEYOND_TOP = 5
_ARGUING = ("negations", "assessing", "saying", "channels", "rumour")
# Such cues a passage: more in nine of ten of PolitiHop's training articles, and fewer on seven of eight WiCE pages.
_SAMPLED, _DISPUTED = 20, 0.45
# Chosen on WiCE's dev claims from the 151st on.
_BY_WORDS, _BY_MEANING, _COVERED, _LENGTH_PENALTY = 0.5, 0.3, 0.5, 0.4


def shortlist(
    described: Sequence[Described], weights: RankingWeights, embedder: str, top_k: int
) -> list[tuple[Described, float]]:
    """The best passage of each of the paragraphs that are worth NLI, with its logit."""
    probe = np.array(weights.probe, np.float32) if weights.embedder == embedder else None
    logits = [weights.shortlist(d.features) + (0.0 if probe is None else float(d.vector @ probe)) for d in described]
    logits = _shared(logits, np.array([each.embedding for each in described])) if len(described) > 1 else logits
    return _best_of_each_paragraph(described, logits)[: top_k + _BEYOND_TOP]


def _best_of_each_paragraph(described: Sequence[Described], logits: Sequence[float]) -> list[tuple[Described, float]]:
    best: dict[tuple[str, int], tuple[Described, float]] = {}
    for each, logit in sorted(zip(described, logits, strict=True), key=lambda scored: -scored[1]):
        paragraph = each.candidate.passage.paragraph
        best.setdefault((paragraph.source, paragraph.paragraph), (each, logit))
    return list(best.values())


def _shared(logits: list[float], vectors: Floats) -> list[float]:
    """Deciding sentences come in chains, so each passage takes some of the score of those most like it."""
    pull = np.exp(_SHARPNESS * likeness(vectors))
    np.fill_diagonal(pull, 0)
    return list(((1 - _SHARED) * np.array(logits) + _SHARED * pull @ logits / pull.sum(axis=1)).tolist())


def entailed(claim: Claim, chosen: Sequence[tuple[Described, float]], models: Models) -> list[Features]:
    """What the final model sees of each shortlisted passage."""
    pairs = [(each.candidate.passage.premise, claim.text[:WINDOW]) for each, _ in chosen]
    chances = models.entailer.entail(pairs)
    # Some claims are contradicted by everything, so what counts is a passage's lead over the others.
    leads = (chances - chances.mean(axis=0)).tolist() if pairs else []
    usual = float(np.mean([logit for _, logit in chosen])) if pairs else 0.0
    return [
        {
            "shortlist": logit - usual,
            "usual": usual,
            "entailment": lead[ENTAILMENT],
            "contradiction": lead[CONTRADICTION],
        }
        for (_, logit), lead in zip(chosen, leads, strict=True)
    ]


def rank(
    claim: Claim, pool: Sequence[Passage], weights: RankingWeights, models: Models, top_k: int
) -> list[tuple[Passage, float]]:
    """The best passages of the shortlisted paragraphs. In a dispute, a score is the chance of a checker's mark."""
    described = describe(claim, pool, models)
    if _is_disputed(described):
        chosen = shortlist(described, weights, models.embedder.name, top_k)
        chances = [sigmoid(weights.final(features)) for features in entailed(claim, chosen, models)]
        scored = [(each, chance) for (each, _), chance in zip(chosen, chances, strict=True)]
    else:
        scored = _covering(claim, described, top_k)
    return sorted(((each.candidate.passage, score) for each, score in scored), key=lambda pair: -pair[1])


def _is_disputed(described: Sequence[Described]) -> bool:
    """Whether the passages argue over the claim. There its own words mark the rumour; in a plain source, the fact."""
    nearest = sorted(described, key=lambda each: -each.candidate.words)[:_SAMPLED]
    return sum(each.features[cue] for each in nearest for cue in _ARGUING) > _DISPUTED * len(nearest)


def _covering(claim: Claim, described: Sequence[Described], top_k: int) -> list[tuple[Described, float]]:
    """In a plain source, the nearest passage is the best, unless it only passes the claim on.

    A word of the claim that one passage has covered counts for less in the next, so each part gets its evidence.
    """
    texts = [each.candidate.passage.stems for each in described]
    terms = dict.fromkeys(stems(claim.text, claim.language))
    gains = np.array([bm25([term], texts, b=_LENGTH_PENALTY) for term in terms]).reshape(len(terms), len(texts))
    gains /= gains.sum(axis=0).max(initial=1e-6)
    cosines = np.array([max(each.candidate.cosine, 0) for each in described])
    trust = np.array([1 / (1 + each.features["passed_on"]) for each in described])
    chosen: list[tuple[Described, float]] = []
    while len(chosen) < top_k and trust.any():
        scores = (_BY_WORDS * gains.sum(axis=0) + _BY_MEANING * cosines) * trust
        best = int(np.where(trust > 0, scores, -1).argmax())
        chosen.append((described[best], float(scores[best])))
        gains[gains[:, best] > 0] *= _COVERED
        trust *= [each.candidate.passage.paragraph != described[best].candidate.passage.paragraph for each in described]
    return chosen
