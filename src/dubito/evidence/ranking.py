"""Which paragraphs decide the claim: a cheap model shortlists them, and NLI helps to order the shortlist."""

from collections.abc import Sequence

import numpy as np

from dubito.evidence.description import Described, describe, likeness
from dubito.evidence.passages import WINDOW, Passage
from dubito.evidence.scope import elsewhere
from dubito.evidence.statement import Statement
from dubito.evidence.weights import RankingWeights
from dubito.models import Models
from dubito.models.linear import Features, sigmoid
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, Floats
from dubito.records import Claim, Evidence, Stance

_SHARED, _SHARPNESS = 0.3, 10
_BEYOND_TOP = 5
_SURE, _NEAR = 0.9, 0.6


def shortlist(
    described: Sequence[Described], weights: RankingWeights, embedder: str, top_k: int
) -> list[tuple[Described, float]]:
    """The best passage of each of the paragraphs that are worth NLI, with its logit."""
    probe = np.array(weights.probe, np.float32) if weights.embedder == embedder else None
    logits = [weights.shortlist(d.features) + (0.0 if probe is None else float(d.vector @ probe)) for d in described]
    logits = _shared(logits, np.array([each.embedding for each in described])) if len(described) > 1 else logits
    best: dict[tuple[str, int], tuple[Described, float]] = {}
    for each, logit in sorted(zip(described, logits, strict=True), key=lambda scored: -scored[1]):
        paragraph = each.candidate.passage.paragraph
        best.setdefault((paragraph.source, paragraph.paragraph), (each, logit))
    return list(best.values())[: top_k + _BEYOND_TOP]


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


def rank(claim: Claim, pool: Sequence[Passage], weights: RankingWeights, models: Models, top_k: int) -> list[Evidence]:
    """The shortlisted paragraphs, best first. The score is the chance that a fact-checker would mark it."""
    chosen = shortlist(describe(claim, pool, models), weights, models.embedder.name, top_k)
    statement = Statement(claim.text, claim.language, claim.date)
    ranked = [
        each.candidate.passage.quoted(sigmoid(weights.final(features)), _stance(each, statement, models))
        for (each, _), features in zip(chosen, entailed(claim, chosen, models), strict=True)
    ]
    return sorted(ranked, key=lambda evidence: -evidence.score)


def _stance(each: Described, claim: Statement, models: Models) -> Stance:
    """Unguarded NLI may take a side only where no guard would apply."""
    passage = each.candidate.passage
    if each.features["passed_on"] or each.candidate.cosine < _NEAR or claim.quantities or elsewhere(claim, passage):
        return "context"
    chances = models.entailer.entail([(passage.premise, claim.text[:WINDOW])])[0]
    return "supports" if chances[ENTAILMENT] > _SURE else "refutes" if chances[CONTRADICTION] > _SURE else "context"
