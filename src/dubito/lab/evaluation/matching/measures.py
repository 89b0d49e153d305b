"""Scoring the matcher's results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from dubito.lab.evaluation.statistics import calibration_error, estimate
from dubito.lab.training.queries import Query
from dubito.papers.matching import fold
from dubito.records import Label, Match, Verdict


@dataclass(frozen=True)
class Matched:
    """What a query got."""

    query: Query
    matches: Sequence[Match]
    verdict: Verdict

    @property
    def gold(self) -> Label | None:
        """The true label, folded into two classes as in the paper."""
        return fold(self.query.label) if self.query.label else None

    @property
    def said(self) -> Label | None:
        """The verdict, folded."""
        return fold(self.verdict.label) if self.verdict.label else None

    @property
    def forced(self) -> Label | None:
        """The best match's label, whatever its relation: the answer when abstaining is not allowed."""
        return next((fold(match.label) for match in self.matches if match.label), None)

    @property
    def known(self) -> bool:
        """Whether its own check was taken for the same claim, stale or not."""
        return any(m.relation == "same" and not m.part and m.id in self.query.expected for m in self.matches)

    @property
    def right(self) -> bool:
        """Answered, with the true label."""
        return self.said is not None and self.said is self.gold

    @property
    def wrong(self) -> bool:
        """Answered, with another label."""
        return self.said is not None and self.said is not self.gold


def macro_f1(pairs: Sequence[tuple[Label | None, Label | None]]) -> float:
    """Over (gold, said) in two classes. As in the paper, an abstention counts as the wrong class."""
    scores = []
    for label in (Label.TRUE, Label.FALSE):
        hits = sum(gold is label and said is label for gold, said in pairs)
        errors = sum(gold is not said for gold, said in pairs)
        scores.append(2 * hits / (2 * hits + errors) if hits else 0.0)
    return fmean(scores)


def average_precision(outcome: Matched) -> float:
    """As trec_eval computes it, over the first five matches."""
    places = [place for place, match in enumerate(outcome.matches[:5], 1) if match.id in outcome.query.expected]
    return sum(found / place for found, place in enumerate(places, 1)) / len(outcome.query.expected)


def _failure(outcome: Matched) -> str:
    if outcome.said is None:
        return "abstained"
    return "outranked" if any(match.id in outcome.query.expected for match in outcome.matches[1:5]) else "wrong_check"


def summarise(outcomes: Sequence[Matched]) -> dict[str, Any]:
    """Every figure for one set."""
    figures: dict[str, Any] = {
        "claims": len(outcomes),
        "right": estimate([each.right for each in outcomes], fmean),
        "wrong": estimate([each.wrong for each in outcomes], fmean),
        "answered": estimate([each.said is not None for each in outcomes], fmean),
    }
    if rated := [outcome for outcome in outcomes if outcome.gold]:
        figures["f1"] = estimate([(each.gold, each.said) for each in rated], macro_f1)
        figures["f1_always_answering"] = estimate([(each.gold, each.forced) for each in rated], macro_f1)
    if findable := [outcome for outcome in outcomes if outcome.query.expected]:
        figures["known"] = estimate([each.known for each in findable], fmean)
        figures["map_at_5"] = estimate(list(map(average_precision, findable)), fmean)
        figures["failures"] = dict(Counter(_failure(outcome) for outcome in findable if not outcome.right))
    return figures


def calibration(outcomes: Sequence[Matched]) -> float:
    """How far the best match's confidence is from the share of such matches that are the claim's own check."""
    best = [(o.matches[0], o.query) for o in outcomes if o.matches and o.matches[0].confidence > 0]
    return round(calibration_error([m.confidence for m, _ in best], [m.id in query.expected for m, query in best]), 3)
