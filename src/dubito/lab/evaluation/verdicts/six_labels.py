"""The whole pipeline on ClaimDecomp, against PolitiFact's six labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dubito.checker import Checker
from dubito.lab.evaluation.claimdecomp import GoldClaim
from dubito.lab.evaluation.plots import plot
from dubito.lab.evaluation.statistics import estimate, mean, risk_coverage
from dubito.progress import track
from dubito.records import ClaimInput, Label, Verdict
from dubito.text.statements import is_open

_FAR = 3


@dataclass(frozen=True)
class Ruled:
    """PolitiFact's label and Dubito's verdict."""

    gold: Label
    verdict: Verdict


def inputs(examples: Sequence[GoldClaim], gold_questions: bool, other_article: bool) -> list[ClaimInput]:
    """Each claim with its own article, or with that of the claim half the set further on."""
    shift = len(examples) // 2 if other_article else 0
    return [
        example.given.model_copy(
            update={
                "evidence": examples[(at + shift) % len(examples)].given.evidence,
                "questions": [q.text for q in example.questions if gold_questions and not is_open(q.text, "en")],
            }
        )
        for at, example in enumerate(examples)
    ]


def run(
    checker: Checker, examples: Sequence[GoldClaim], given: Sequence[ClaimInput], *, questions: bool = True
) -> list[Ruled]:
    """Check each claim that has a label, or without `questions` take its first verdict."""
    labelled = [(example.label, each) for example, each in zip(examples, given, strict=True) if example.label]
    verdicts = [
        (label, checker.check(each).verdict if questions else checker.first_verdict(each))
        for label, each in track(labelled, "Checking")
    ]
    return [Ruled(label, verdict) for label, verdict in verdicts if verdict]


def errors(ruled: Sequence[Ruled], instead: Label | None = None) -> list[int]:
    """Steps off on each answered claim, or those of a constant label on the same claims."""
    return [abs((instead or each.verdict.label).step - each.gold.step) for each in ruled if each.verdict.label]


def summarise(ruled: Sequence[Ruled]) -> dict[str, Any]:
    """Every figure for one run."""
    return {
        "claims": len(ruled),
        "answered": estimate(ruled, lambda rows: mean(row.verdict.label is not None for row in rows)),
        "mean_error": estimate(ruled, lambda rows: mean(errors(rows))),
        "three_or_more_off": estimate(ruled, lambda rows: mean(error >= _FAR for error in errors(rows))),
        "half_true_mean_error": estimate(ruled, lambda rows: mean(errors(rows, Label.HALF_TRUE))),
        "labels": dict(Counter(str(each.verdict.label) for each in ruled if each.verdict.label)),
    }


def draw(ruled: Sequence[Ruled], path: Path) -> None:
    """Mean error against coverage, surest verdicts first."""
    confidence = [each.verdict.confidence for each in ruled if each.verdict.label]
    systems = {"Dubito": None, "always half-true": Label.HALF_TRUE}
    curves = {name: risk_coverage(confidence, errors(ruled, label), len(ruled)) for name, label in systems.items()}
    plot(path, {"Verdicts": curves}, x="share answered", y="mean error in steps")
