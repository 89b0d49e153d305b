"""Fitting the confidence of verdicts to claims whose truth is known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from dubito.checker import Checker
from dubito.models.linear import Linear
from dubito.progress import track
from dubito.records import Claim, ClaimInput, Finding, Question
from dubito.training.logistic import Example, fit_logistic
from dubito.verdict import CarefulContext, TwoStepJudge
from dubito.verdict.judge import Draft, Passages

Truth = Literal["true", "false", "misleading", "cannot-tell"]

WRITTEN = Path(__file__).with_name("verdict_cases.jsonl")
"""Hard claims in English and Italian: invented, model-written and model-labelled."""

_TRUTHS: dict[Finding | None, Truth] = {
    "supported": "true",
    "refuted": "false",
    "misleading": "misleading",
    "partly-supported": "misleading",
}


class Known(ClaimInput):
    """A claim with its evidence, and what a fact-checker would make of them."""

    expected: Truth

    @property
    def given(self) -> ClaimInput:
        """The input, without the answer."""
        return ClaimInput(**self.model_dump(exclude={"expected"}))


def truth(finding: Finding | None) -> Truth:
    """A finding in the words of the cases."""
    return _TRUTHS.get(finding, "cannot-tell")


class _Drafts(TwoStepJudge):
    """Keeps the finding as it was before its confidence was known."""

    last: Draft | None = None

    def draft(self, claim: Claim, questions: Sequence[Question], passages: Passages) -> Draft:
        self.last = super().draft(claim, questions, passages)
        return self.last


def examples(checker: Checker, cases: Sequence[Known]) -> Iterator[Example]:
    """The features of each verdict that the checker would give if it took any risk, and whether it is right."""
    for case in track(cases, "Reading"):
        drafts = _Drafts(checker.models.entailer, CarefulContext(checker.models.language), checker.settings.evidence)
        checker.profile = replace(checker.profile, judge=drafts)
        checker.run("check", [case.given])
        if drafts.last and drafts.last.features:
            yield drafts.last.features, truth(drafts.last.finding) == case.expected


def fit(checker: Checker, cases: Sequence[Known]) -> Linear:
    """The chance that a finding is right."""
    return fit_logistic(list(examples(checker, cases)))
