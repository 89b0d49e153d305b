"""Fitting the matcher's ranking and its decisions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from dubito.checker import Checker
from dubito.lab.training.comparing import Losses
from dubito.lab.training.fitting import Example
from dubito.lab.training.pairs import Pair, teaching_pairs
from dubito.lab.training.queries import Query
from dubito.lab.training.sameness import Lesson, fit_careful, fit_quick
from dubito.match import Matcher, ranking
from dubito.match.pairing import Pairing
from dubito.match.relation import ADAPTER, worth_reading
from dubito.match.weights import Weights
from dubito.match.wording import Wording
from dubito.models.linear import Linear
from dubito.progress import track
from dubito.records import Claim, Entry, Hit
from dubito.triage import triage


@dataclass(frozen=True)
class Search:
    """A claim with its candidates, and the ids of those that are right."""

    claim: Claim
    hits: list[Hit]
    expected: frozenset[str]

    def without_check(self) -> "Search":
        """The same claim, as if nobody had checked it."""
        return Search(self.claim, [hit for hit in self.hits if hit.entry.id not in self.expected], frozenset())


def searches(checker: Checker, queries: Iterable[Query]) -> list[Search]:
    """Look each query up in the checker's archive."""
    claims = ((checker.prepare(query.given), query.expected) for query in track(queries, "Searching"))
    return [Search(claim, checker.lookup.hits(claim), expected) for claim, expected in claims]


def pair_search(checker: Checker, pair: Pair) -> Search:
    """The pair as a search that found one entry."""
    claim, entry = checker.prepare(pair.given), pair.entry()
    own, *views = checker.models.embedder.embed([entry.claim, *checker.profile.matcher.queries(claim)])
    hit = Hit(entry=entry, cosine=max(float(view @ own) for view in views))
    return Search(claim, [hit], frozenset([str(entry.id)] if pair.is_same else []))


def fit_ranker(lists: Sequence[Sequence[Example]]) -> Linear:
    """Weights that put each list's right candidates first, then scaled to be the logit of being right."""
    names = list(lists[0][0][0])
    table = np.array([[features[name] for name in names] for found in lists for features, _ in found], float)
    right, scale = np.array([is_right for found in lists for _, is_right in found]), table.std(axis=0) + 1e-9
    starts = np.cumsum([0, *map(len, lists[:-1])])
    winnable = np.add.reduceat(right, starts) > 0

    def loss(weights: np.ndarray) -> float:
        scores = table / scale @ weights
        among_right = np.logaddexp.reduceat(np.where(right, scores, -1e9), starts)
        return float((np.logaddexp.reduceat(scores, starts) - among_right)[winnable].sum() + weights @ weights)

    weights = minimize(loss, np.zeros(len(names)), bounds=[(0, None)] * len(names)).x / scale
    platt = LogisticRegression(C=100).fit((table @ weights)[:, None], right)
    scaled = (weights * platt.coef_[0, 0]).round(4).tolist()
    return Linear(bias=round(float(platt.intercept_[0]), 4), weights=dict(zip(names, scaled, strict=True)))


def _marked(search: Search, found: Iterable[ranking.RankedEntry]) -> list[Example]:
    return [(candidate.features, candidate.entry.id in search.expected) for candidate in found]


def matcher_with(checker: Checker, weights: Weights) -> Matcher:
    """The checker's matcher, had it these weights."""
    sorter = partial(triage, embedder=checker.models.spotting)
    return Matcher(checker.models, checker.settings.match, sorter, weights, checker.profile.model)


def weighed(matcher: Matcher, search: Search) -> dict[Entry, Pairing]:
    """The candidates that reach the decision."""
    claim = Wording.of(search.claim)
    pairings = matcher.pairings(claim, matcher.rank(claim, search.hits))
    return {entry: pair for entry, pair in pairings.items() if not pair.vetoes}


def fit_ranking(checker: Checker, weights: Weights, found: Sequence[Search]) -> Weights:
    """Each of the two models is fitted on what reaches it."""
    shortlist = fit_ranker([_marked(s, ranking.candidates(Wording.of(s.claim), s.hits)) for s in found])
    weights = weights.model_copy(update={"models": checker.models.names, "shortlist": shortlist})
    matcher = matcher_with(checker, weights)
    ranked = ((search, matcher.rank(Wording.of(search.claim), search.hits)) for search in track(found, "Reranking"))
    rank = fit_ranker([_marked(search, (c for c in each if c.reranked)) for search, each in ranked])
    return weights.model_copy(update={"rank": rank})


def lessons(checker: Checker, weights: Weights, found: Sequence[Search]) -> list[Lesson]:
    """The teaching pairs, and the candidates of real searches with their check present and absent."""
    matcher = matcher_with(checker, weights)
    written = [
        Lesson(pairing, kind)
        for pair, kind in track(teaching_pairs(), "Ranking")
        for pairing in weighed(matcher, pair_search(checker, pair)).values()
    ]
    real = {
        (entry.claim, search.claim.text): Lesson(pairing, "same" if entry.id in search.expected else "unrelated")
        for search in track([*found, *(each.without_check() for each in found)], "Ranking")
        for entry, pairing in weighed(matcher, search).items()
    }
    return [*written, *(real[key] for key in sorted(real))]


def fit_decisions(checker: Checker, weights: Weights, taught: Sequence[Lesson]) -> Weights:
    """The quick one, and the careful one if the checker's language model is the one that was taught."""
    fitted, model = {"quick": fit_quick(taught)}, checker.profile.model
    if model and model.fingerprint == ADAPTER.model:
        unseen = [each for each in taught if each.set_aside and worth_reading(each.pair, fitted["quick"])]
        fitted["careful"] = fit_careful(fitted["quick"], unseen, model)
    return weights.model_copy(update=fitted)


def losses(checker: Checker, weights: Weights, found: Iterable[Search]) -> list[Losses]:
    """For each search, whether the checks taken for the same claim are anything but its own."""
    matcher, outcomes = matcher_with(checker, weights), list[Losses]()
    for search in track(found, "Comparing"):
        same = {match.id for match in matcher.match(search.claim, search.hits) if match.relation == "same"}
        wrong = same - search.expected or (search.expected and not same)
        outcomes.append({"matched wrongly or missed": float(bool(wrong))})
    return outcomes
