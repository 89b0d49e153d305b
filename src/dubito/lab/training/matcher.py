"""Fitting the matcher's three linear models."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from dubito.checker import Checker
from dubito.lab.training.comparing import Losses
from dubito.lab.training.logistic import Example, fit_logistic
from dubito.lab.training.pairs import Pair
from dubito.lab.training.queries import Query
from dubito.match import Matcher, ranking
from dubito.match.weights import Weights, load_weights
from dubito.match.wording import Wording
from dubito.models.linear import Features, Linear
from dubito.progress import track
from dubito.records import Hit
from dubito.triage import triage


@dataclass(frozen=True)
class Search:
    """A claim with its candidates, and the ids of those that are right."""

    claim: Wording
    hits: list[Hit]
    expected: frozenset[str]

    def without_check(self) -> "Search":
        """The same claim, as if nobody had checked it."""
        return Search(self.claim, [hit for hit in self.hits if hit.entry.id not in self.expected], frozenset())


def searches(checker: Checker, queries: Iterable[Query]) -> list[Search]:
    """Look each query up in the checker's archive."""
    claims = ((checker.prepare(query.given), query.expected) for query in track(queries, "Searching"))
    return [Search(Wording.of(claim), checker.lookup.hits(claim), expected) for claim, expected in claims]


def pair_searches(checker: Checker, pairs: Iterable[Pair]) -> Iterator[Search]:
    """Each pair as a search that found one entry."""
    for pair in pairs:
        claim, entry = checker.prepare(pair.given), pair.entry()
        own, *views = checker.models.embedder.embed([entry.claim, *ranking.views(Wording.of(claim))])
        hit = Hit(entry=entry, cosine=max(float(view @ own) for view in views))
        yield Search(Wording.of(claim), [hit], frozenset([str(entry.id)] if pair.is_same else []))


def _table(examples: Sequence[Features]) -> tuple[list[str], np.ndarray]:
    names = list(examples[0])
    return names, np.array([[features[name] for name in names] for features in examples], float)


def rounded(bias: float, names: Sequence[str], weights: Iterable[float]) -> Linear:
    """A model with its numbers as they are written to a file."""
    return Linear(
        bias=round(float(bias), 4), weights={n: round(float(w), 4) for n, w in zip(names, weights, strict=True)}
    )


def fit_ranker(lists: Sequence[Sequence[Example]]) -> Linear:
    """Weights that put each list's right candidates first, then scaled to be the logit of being right."""
    names, table = _table([features for found in lists for features, _ in found])
    right, scale = np.array([is_right for found in lists for _, is_right in found]), table.std(axis=0) + 1e-9
    starts = np.cumsum([0, *map(len, lists[:-1])])
    winnable = np.add.reduceat(right, starts) > 0

    def loss(weights: np.ndarray) -> float:
        scores = table / scale @ weights
        among_right = np.logaddexp.reduceat(np.where(right, scores, -1e9), starts)
        return float((np.logaddexp.reduceat(scores, starts) - among_right)[winnable].sum() + weights @ weights)

    weights = minimize(loss, np.zeros(len(names)), bounds=[(0, None)] * len(names)).x / scale
    platt = LogisticRegression(C=100).fit((table @ weights)[:, None], right)
    return rounded(platt.intercept_[0], names, weights * platt.coef_[0, 0])


def _marked(search: Search, found: Iterable[ranking.RankedEntry]) -> list[Example]:
    return [(candidate.features, candidate.entry.id in search.expected) for candidate in found]


def _matcher(checker: Checker, weights: Weights) -> Matcher:
    return Matcher(
        checker.models, checker.settings.match, lambda claim: triage(claim, checker.models.spotting), weights
    )


def gate_examples(checker: Checker, weights: Weights, found: Iterable[Search]) -> list[Example]:
    """The candidates that reach the gate."""
    matcher = _matcher(checker, weights)
    return [
        (judgement.features, candidate.entry.id in search.expected)
        for search in track(found, "Reading pairs")
        for candidate, judgement in matcher.judge(search.claim, matcher.rank(search.claim, search.hits))
        if judgement.features
    ]


def fit(checker: Checker, for_ranking: Sequence[Search], for_gate: Sequence[Search]) -> Weights:
    """Fit the cascade, each model on what the one before lets through."""
    # A gate that passes everything shows every candidate's features.
    weights = load_weights().model_copy(update={"models": checker.models.names, "gate": Linear(bias=9, weights={})})
    shortlist = fit_ranker([_marked(s, ranking.candidates(s.claim, s.hits)) for s in for_ranking])
    weights = weights.model_copy(update={"shortlist": shortlist})
    matcher = _matcher(checker, weights)
    ranked = ((search, matcher.rank(search.claim, search.hits)) for search in track(for_ranking, "Reranking"))
    rank = fit_ranker([_marked(search, (c for c in found if c.reranked)) for search, found in ranked])
    weights = weights.model_copy(update={"rank": rank})
    examples = gate_examples(checker, weights, for_gate)
    gate = fit_logistic(examples)
    logits = np.quantile([gate(features) for features, _ in examples], np.linspace(0, 1, 200))
    return weights.model_copy(update={"gate": gate, "logits": logits.round(2).tolist()})


def losses(checker: Checker, weights: Weights, found: Iterable[Search]) -> list[Losses]:
    """For each search, whether the checks taken for the same claim are anything but its own."""
    matcher = _matcher(checker, weights)
    outcomes: list[Losses] = []
    for search in track(found, "Comparing"):
        judged = matcher.judge(search.claim, matcher.rank(search.claim, search.hits))
        same = {c.entry.id for c, each in judged if each.relation == "same" and each.confidence >= matcher.threshold}
        outcomes.append(
            {"matched wrongly or missed": float(bool(same - search.expected or (search.expected and not same)))}
        )
    return outcomes
