"""Fitting the ranking of evidence to sentences that people marked as deciding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from dubito.check.retrieval.description import Described, describe
from dubito.check.retrieval.ranking import entailed, shortlist
from dubito.check.retrieval.weights import RankingWeights
from dubito.lab.training.comparing import FOLDS, Losses
from dubito.lab.training.fitting import Example, fit_logistic
from dubito.models import Models
from dubito.models.linear import Linear
from dubito.progress import track
from dubito.records import Claim, ClaimInput
from dubito.records.evidence import given_paragraphs
from dubito.text.passages import passages

_STRANGERS = 2
# The named features are few and trusted, and the 384 of an embedding are many: scaling sets each one's penalty.
_FEATURE_SCALE, _PROBE_SCALE = 2.0, 0.6


@dataclass(frozen=True)
class Marked:
    """A claim whose `evidence` is sentences, and each set of them that counts as the right answer."""

    given: ClaimInput
    gold: list[frozenset[int]]


@dataclass(frozen=True)
class _Article:
    claim: Claim
    described: list[Described]
    gold: frozenset[int]

    def is_gold(self, each: Described) -> bool:
        return each.candidate.passage.paragraph.paragraph in self.gold


def _article(example: Marked, strangers: Sequence[str], models: Models) -> _Article:
    """A few sentences of another article are mixed in, as a desk's documents are not all about one claim."""
    claim = Claim(text=example.given.claim, language=example.given.language or "en")
    texts = [*example.given.evidence, *strangers[:_STRANGERS]]
    pool = [each for paragraph in given_paragraphs(texts) for each in passages(paragraph)]
    return _Article(claim, describe(claim, pool, models), example.gold[0])


def _first_stage(articles: Sequence[_Article], embedder: str) -> RankingWeights:
    rows = [(each, article.is_gold(each)) for article in articles for each in article.described]
    names = list(rows[0][0].features)
    named = np.array([[each.features[name] for name in names] for each, _ in rows]) * _FEATURE_SCALE
    vectors = np.array([each.vector for each, _ in rows]) * _PROBE_SCALE
    model = LogisticRegression(max_iter=1000).fit(np.hstack([named, vectors]), [gold for _, gold in rows])
    weights, probe = model.coef_[0, : len(names)] * _FEATURE_SCALE, model.coef_[0, len(names) :] * _PROBE_SCALE
    return RankingWeights(
        embedder=embedder,
        probe=probe.round(3).tolist(),
        shortlist=Linear(
            bias=round(float(model.intercept_[0]), 4), weights=dict(zip(names, weights.round(4).tolist(), strict=True))
        ),
        final=Linear(bias=0, weights={"shortlist": 1}),
    )


def fit(examples: Sequence[Marked], models: Models, entailed_claims: int) -> RankingWeights:
    """The first model from every example. The second needs NLI but has few weights, so some examples will do."""
    pairs = list(zip(examples, [*examples[1:], examples[0]], strict=True))
    articles = [_article(example, other.given.evidence, models) for example, other in track(pairs, "Embedding")]
    embedder = models.embedder.name
    # The second model must see the first one's logits as they are on articles that it has not met.
    folds = [
        _first_stage([each for at, each in enumerate(articles) if at % FOLDS != fold], embedder)
        for fold in range(FOLDS)
    ]
    rows: list[Example] = []
    for at, article in enumerate(track(articles[:entailed_claims], "Reading")):
        chosen = shortlist(article.described, folds[at % FOLDS], embedder, len(article.gold))
        gold = [article.is_gold(each) for each, _ in chosen]
        rows += zip(entailed(article.claim, chosen, models), gold, strict=True)
    return _first_stage(articles, embedder).model_copy(update={"final": fit_logistic(rows)})


def losses(weights: RankingWeights, examples: Sequence[Marked], models: Models) -> list[Losses]:
    """For each claim, the share of its K deciding sentences that are not ranked among the first K."""
    outcomes: list[Losses] = []
    for example in track(examples, "Comparing"):
        article = _article(example, [], models)
        chosen = shortlist(article.described, weights, models.embedder.name, len(article.gold))
        scores = np.array([weights.final(features) for features in entailed(article.claim, chosen, models)])
        found = sum(article.is_gold(chosen[place][0]) for place in np.argsort(-scores)[: len(article.gold)])
        outcomes.append({"deciding sentences missed": 1 - found / len(article.gold)})
    return outcomes
