"""Fitting the matcher's three linear models, and recalibrating them on a desk's decisions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit
from sklearn.linear_model import LogisticRegression

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.lab.training.logistic import Example, fit_logistic
from dubito.lab.training.pairs import Pair
from dubito.lab.training.queries import Query
from dubito.match import Matcher, ranking
from dubito.match.weights import Weights, load_weights
from dubito.match.wording import Wording
from dubito.models.linear import Features, Linear
from dubito.progress import track
from dubito.records import ClaimInput, Hit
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
    return [Search(Wording.of(claim), checker.shelves.hits(claim), expected) for claim, expected in claims]


def pair_searches(checker: Checker, pairs: Iterable[Pair]) -> Iterator[Search]:
    """Each pair as a search that found one entry."""
    for pair in pairs:
        claim, entry = checker.prepare(ClaimInput(claim=pair.claim)), pair.entry()
        own, *views = checker.models.embedder.embed([entry.claim, *ranking.views(Wording.of(claim))])
        hit = Hit(entry=entry, cosine=max(float(view @ own) for view in views))
        yield Search(Wording.of(claim), [hit], frozenset([str(entry.id)] if pair.is_same else []))


def _table(examples: Sequence[Features]) -> tuple[list[str], np.ndarray]:
    names = list(examples[0])
    return names, np.array([[features[name] for name in names] for features in examples], float)


def _linear(bias: float, names: Sequence[str], weights: Iterable[float]) -> Linear:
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
    return _linear(platt.intercept_[0], names, weights * platt.coef_[0, 0])


def _marked(search: Search, found: Iterable[ranking.Candidate]) -> list[Example]:
    return [(candidate.features, candidate.entry.id in search.expected) for candidate in found]


def gate_examples(checker: Checker, weights: Weights, found: Iterable[Search]) -> list[Example]:
    """The candidates that reach the gate."""
    matcher = Matcher(checker.models, checker.settings.match, triage, weights)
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
    matcher = Matcher(checker.models, checker.settings.match, triage, weights)
    ranked = ((search, matcher.rank(search.claim, search.hits)) for search in track(for_ranking, "Reranking"))
    rank = fit_ranker([_marked(search, (c for c in found if c.reranked)) for search, found in ranked])
    weights = weights.model_copy(update={"rank": rank})
    examples = gate_examples(checker, weights, for_gate)
    gate = fit_logistic(examples)
    logits = np.quantile([gate(features) for features, _ in examples], np.linspace(0, 1, 200))
    return weights.model_copy(update={"gate": gate, "logits": logits.round(2).tolist()})


def recalibrate(checker: Checker, pairs: Sequence[Pair]) -> tuple[Weights, int]:
    """Shift and scale the gate to fit a desk's decisions, and say how many of them reached it.

    The fit is drawn towards the shipped gate, so that a handful of decisions moves it only a little.
    """
    shipped = load_weights()
    open_gate = shipped.model_copy(update={"gate": Linear(bias=9, weights={})})
    examples = gate_examples(checker, open_gate, pair_searches(checker, pairs))
    if not examples:
        raise InputError("Every one of these pairs differs plainly, so none bears on confidence. Add closer pairs.")
    logits = np.array([shipped.gate(features) for features, _ in examples])
    signs = np.array([1 if same else -1 for _, same in examples])

    def loss(line: np.ndarray) -> float:
        return float(-log_expit(signs * (line[0] * logits + line[1])).sum() + 4 * (line[0] - 1) ** 2 + line[1] ** 2 / 2)

    slope, shift = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x
    gate = _linear(
        slope * shipped.gate.bias + shift,
        list(shipped.gate.weights),
        slope * np.array(list(shipped.gate.weights.values())),
    )
    moved = (slope * np.array(shipped.logits) + shift).round(2).tolist()
    return shipped.model_copy(update={"models": checker.models.names, "gate": gate, "logits": moved}), len(examples)
