"""Running the matching benchmarks: Valer et al.'s sets, CheckThat!, near-miss pairs and a desk's own file."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from dubito.checker import Checker
from dubito.lab.evaluation.matching import sets
from dubito.lab.evaluation.matching.measures import Matched
from dubito.lab.evaluation.statistics import risk_coverage
from dubito.lab.training.matcher import pair_search
from dubito.lab.training.pairs import Pair
from dubito.lab.training.queries import Query, scratch_checker
from dubito.models import Models
from dubito.papers import matching as paper
from dubito.progress import track
from dubito.records import Claim, Method, Verdict
from dubito.settings import Settings

Runs = Mapping[str, Sequence[Matched]]

NEAR_MISSES = Path(__file__).with_name("near_misses.jsonl")
"""Claims that add a motive, drop a limit or keep one point of several. Model-labelled, and never fitted on."""


def run(checker: Checker, queries: Sequence[Query], method: Method = "default") -> list[Matched]:
    """Match each query with `method`, on the checker's archive."""
    using = Checker(method=method, settings=checker.settings, models=checker.models, store=checker.store)
    results = ((query, using.match(query.given)) for query in track(queries, "Matching"))
    return [Matched(query, result.matches, result.verdict) for query, result in results if result.verdict]


def italian_runs(
    folder: Path,
    settings: Settings,
    models: Models,
    method: Method,
    domains: Sequence[str],
    dated: bool,
    limit: int | None = None,
) -> Iterator[tuple[str, list[Matched]]]:
    """The sets of `domains`, controlled and then non-controlled. Undated claims count as made today."""
    for archive in [*domains, None]:
        with scratch_checker(sets.italian_archive(folder, archive), settings, models) as checker:
            for domain in [archive] if archive else domains:
                for genre in sets.GENRES:
                    queries = sets.italian_queries(folder, domain, genre)[:limit]
                    if not archive:
                        queries = [replace(query, expected=frozenset()) for query in queries]
                    if not dated:
                        queries = [replace(q, given=q.given.model_copy(update={"date": None})) for q in queries]
                    yield (
                        f"{domain} {genre}, {'controlled' if archive else 'non-controlled'}",
                        run(checker, queries, method),
                    )


def pair_figures(pairs: Sequence[Pair], checker: Checker) -> dict[str, Any]:
    """Each claim beside its check alone: how often the rating is lent, and which pairs go wrong."""
    matcher, lent, mistakes = checker.profile.matcher, Counter[bool](), []
    for pair in track(pairs, "Matching"):
        search = pair_search(checker, pair)
        (match,) = matcher.match(search.claim, search.hits)
        # A near miss must get no verdict at all, not even that of an opposite claim.
        misjudged = pair.relation == "related" and matcher.lend(search.claim, [match]).label is not None
        lent[pair.is_same] += match.relation == "same" or misjudged
        if match.relation != pair.relation if pair.relation else (match.relation == "same") != pair.same:
            mistakes.append({"claim": pair.claim, "checked": pair.checked, "found": match.relation})
    same = sum(pair.is_same for pair in pairs)
    return {
        "same": same,
        "same_lent": lent[True],
        "others": len(pairs) - same,
        "others_lent": lent[False],
        "mistakes": mistakes,
    }


def _at(outcome: Matched, threshold: float, settings: Settings, method: Method) -> Matched:
    """The outcome had the threshold been this."""
    if method == "paper":
        kept = [
            match.model_copy(update={"relation": "same" if match.score > threshold else "related"})
            for match in outcome.matches[: settings.match.paper_n]
        ]
        return replace(outcome, verdict=paper.vote(Claim(text=outcome.query.given.claim), kept))
    return outcome if outcome.verdict.confidence >= threshold else replace(outcome, verdict=Verdict(reason=""))


def draw(runs: Runs, settings: Settings, method: Method, folder: Path) -> None:
    """Write the correct, wrong and abstained curves over the threshold, and risk against coverage."""
    from dubito.lab.evaluation.plots import plot

    thresholds = np.linspace(0.3, 0.95, 27) if method == "paper" else np.linspace(0.5, 0.99, 27)
    shares, risks = {}, {}
    for name, outcomes in runs.items():
        swept = [[_at(outcome, threshold, settings, method) for outcome in outcomes] for threshold in thresholds]
        right, wrong = (
            np.array([fmean(getattr(o, key) for o in rows) for rows in swept]) for key in ("right", "wrong")
        )
        shares[name] = {
            "correct": (thresholds, right),
            "wrong": (thresholds, wrong),
            "abstained": (thresholds, 1 - right - wrong),
        }
        if answered := [outcome for outcome in swept[0] if outcome.said]:
            curve = risk_coverage([o.verdict.confidence for o in answered], [o.wrong for o in answered], len(outcomes))
            risks[name] = {str(method): curve}
    plot(
        folder / f"matching-{method}.png", shares, "τ" if method == "paper" else "confidence needed", "share of claims"
    )
    if risks:
        plot(folder / f"matching-{method}-risk.png", risks, "share answered", "share of answers wrong")
