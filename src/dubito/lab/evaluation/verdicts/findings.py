"""How often a finding is right, and how often on the wrong side."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dubito.checker import Checker
from dubito.errors import InputError, ReplyError
from dubito.lab.evaluation.plots import plot
from dubito.lab.evaluation.statistics import calibration_error, estimate, mean, reliability
from dubito.lab.teaching.labelled import KnownClaim, Truth, truth
from dubito.progress import track
from dubito.records import Verdict

_SURE = 0.9
_SIDES = ("true", "false")


@dataclass(frozen=True)
class Found:
    """What a case should get, and what it got. `lead` is the chance of supported less that of refuted."""

    expected: Truth
    said: Truth
    confidence: float
    lead: float | None = None

    @property
    def right(self) -> bool:
        """An abstention is right where the evidence settles nothing."""
        return self.said == self.expected

    @property
    def wrong_side(self) -> bool:
        """True for what is not, or false for what is true or unproven."""
        return not self.right and (self.said == "true" or (self.said == "false" and self.expected != "misleading"))


def run(checker: Checker, cases: Sequence[KnownClaim], *, questions: bool = True) -> list[Found]:
    """Check each case, or without `questions` take its first verdict. One that fails counts as an abstention."""
    found = []
    for case in track(cases, "Checking"):
        verdict = Verdict(reason="")
        with suppress(InputError, ReplyError):
            verdict = (checker.check(case.given).verdict if questions else checker.first_verdict(case.given)) or verdict
        lead = verdict.chances["supported"] - verdict.chances["refuted"] if verdict.chances else 0.0
        found.append(Found(case.expected, truth(verdict.finding), verdict.confidence, lead))
    return found


def _given(found: Sequence[Found]) -> list[Found]:
    return [each for each in found if each.said != "cannot-tell"]


def summarise(found: Sequence[Found]) -> dict[str, Any]:
    """Every figure for one set."""
    given = _given(found)
    sure = [each for each in given if each.confidence >= _SURE]
    leaning = [(e.lead > 0) == (e.expected == "true") for e in found if e.lead is not None and e.expected in _SIDES]
    return {
        "claims": len(found),
        "right": estimate(found, lambda rows: mean(row.right for row in rows)),
        "wrong_side": estimate(found, lambda rows: mean(row.wrong_side for row in rows)),
        "answered": estimate(found, lambda rows: mean(row.said != "cannot-tell" for row in rows)),
        "true_upheld": estimate(found, lambda rows: mean(row.right for row in rows if row.expected == "true")),
        **({"right_by_the_lean": f"{sum(leaning)} of {len(leaning)}"} if leaning else {}),
        "right_at_0.9": f"{sum(each.right for each in sure)} of {len(sure)}",
        "calibration_error": round(calibration_error([e.confidence for e in given], [e.right for e in given]), 3),
        "mistakes": dict(Counter(f"{each.expected} as {each.said}" for each in found if not each.right)),
    }


def draw(found: Sequence[Found], path: Path) -> None:
    """The reliability curve: the share of verdicts that are right, against the confidence that they were given."""
    given = _given(found)
    curve = reliability([each.confidence for each in given], [each.right for each in given])
    panel = {f"{len(given)} verdicts": {"measured": curve, "perfect": ([0.5, 1], [0.5, 1])}}
    plot(path, panel, x="confidence", y="share right")
