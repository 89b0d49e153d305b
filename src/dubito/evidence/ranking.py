"""Which paragraphs decide the claim. Where a passage stands in its document plays no part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dubito.evidence.cues import cues
from dubito.evidence.hearsay import voice
from dubito.evidence.passages import WINDOW, Passage
from dubito.evidence.scope import elsewhere
from dubito.evidence.search import Candidate, search
from dubito.evidence.statement import Statement
from dubito.evidence.weights import RankingWeights
from dubito.models import Models
from dubito.models.linear import Features, sigmoid
from dubito.models.protocols import Floats
from dubito.records import Claim, Evidence, Stance

_THEME = 10
_OFF_TOPIC = 0.15
_BEYOND_TOP = 5
_SURE, _NEAR = 0.9, 0.6
_CUES = ("negations", "assessing", "finding", "asking", "saying", "channels", "rumour")


@dataclass(frozen=True)
class Described:
    """A passage with all that is known of it before NLI."""

    candidate: Candidate
    features: Features
    vector: Floats


def describe(claim: Claim, pool: Sequence[Passage], models: Models) -> list[Described]:
    """The passages of every source that is about the claim at all.

    The deciding sentence often shares no word with the claim, but does share the theme of the passages nearest it.
    """
    found = search(claim.text, claim.language, pool, models)
    topical = {each.passage.paragraph.source for each in found if each.cosine > _OFF_TOPIC or each.overlap}
    found = [each for each in found if each.passage.paragraph.source in topical]
    if not found:
        return []
    vectors = models.embedder.embed([each.passage.premise for each in found])
    centre = np.average(vectors[:_THEME], axis=0, weights=[max(each.nearness, 0.01) for each in found[:_THEME]])
    themes = (vectors @ centre / np.linalg.norm(centre)).tolist()
    return [
        Described(each, _features(each, theme, claim), vector - centre)
        for each, theme, vector in zip(found, themes, vectors, strict=True)
    ]


def _features(candidate: Candidate, theme: float, claim: Claim) -> Features:
    passage = candidate.passage
    return {
        "theme": theme,
        "off_theme": max(0.0, 0.4 - theme),
        "cosine": candidate.cosine,
        "echo": max(0.0, candidate.cosine - 0.7),
        "words": candidate.words,
        "shares_a_word": float(candidate.overlap > 0),
        "repeats_words": max(0.0, candidate.overlap - 0.5),
        "passed_on": float(voice(passage, claim).kind == "passed-on"),
        "length": math.log(len(passage.text)) - 5,
        "figures": float(any(char.isdigit() for char in passage.text)),
        **{key: float(bool(cues(passage.tokens, key))) for key in _CUES},
    }


def shortlist(
    described: Sequence[Described], weights: RankingWeights, embedder: str, top_k: int
) -> list[tuple[Described, float]]:
    """The best passage of each of the paragraphs that are worth NLI, with its logit."""
    probe = np.array(weights.probe, np.float32) if weights.embedder == embedder else None
    logits = [weights.shortlist(d.features) + (0.0 if probe is None else float(d.vector @ probe)) for d in described]
    best: dict[tuple[str, int], tuple[Described, float]] = {}
    for each, logit in sorted(zip(described, logits, strict=True), key=lambda scored: -scored[1]):
        paragraph = each.candidate.passage.paragraph
        best.setdefault((paragraph.source, paragraph.paragraph), (each, logit))
    return list(best.values())[: top_k + _BEYOND_TOP]


def entailed(claim: Claim, chosen: Sequence[tuple[Described, float]], models: Models) -> list[Features]:
    """What the final model sees of each shortlisted passage."""
    pairs = [(each.candidate.passage.premise, claim.text[:WINDOW]) for each, _ in chosen]
    return [
        {"shortlist": logit, "entailment": entailment, "contradiction": contradiction, "tension": _log(contradiction)}
        for (_, logit), (entailment, _, contradiction) in zip(
            chosen, models.entailer.entail(pairs).tolist(), strict=True
        )
    ]


def _log(chance: float) -> float:
    return math.log(chance + 1e-3) / 5


def rank(claim: Claim, pool: Sequence[Passage], weights: RankingWeights, models: Models, top_k: int) -> list[Evidence]:
    """The shortlisted paragraphs, best first. The score is the chance that a fact-checker would mark it."""
    chosen = shortlist(describe(claim, pool, models), weights, models.embedder.name, top_k)
    statement = Statement(claim.text, claim.language, claim.date)
    ranked = [
        each.candidate.passage.quoted(sigmoid(weights.final(features)), _stance(each, features, statement))
        for (each, _), features in zip(chosen, entailed(claim, chosen, models), strict=True)
    ]
    return sorted(ranked, key=lambda evidence: -evidence.score)


def _stance(each: Described, features: Features, claim: Statement) -> Stance:
    """Unguarded NLI may take a side only where no guard would apply."""
    doubtful = each.features["passed_on"] or each.candidate.cosine < _NEAR or claim.quantities
    if doubtful or elsewhere(claim, each.candidate.passage):
        return "context"
    return (
        "supports" if features["entailment"] > _SURE else "refutes" if features["contradiction"] > _SURE else "context"
    )
