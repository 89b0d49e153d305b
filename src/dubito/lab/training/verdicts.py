"""Fitting the confidence of verdicts to claims whose truth is known."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from dubito.check.verdict import TwoStepJudge
from dubito.check.verdict.judge import Draft, Passages
from dubito.checker import Checker
from dubito.errors import InputError
from dubito.lab.training.logistic import Example, fit_logistic
from dubito.models.linear import Linear
from dubito.progress import track
from dubito.records import Claim, ClaimInput, Finding, Question, Verdict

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


class _Drafts:
    """Keeps each finding as it is before its confidence is known."""

    def __init__(self, judge: TwoStepJudge) -> None:
        self._judge, self.needs_whole, self.kept = judge, judge.needs_whole, list[Draft]()

    def judge(self, claim: Claim, questions: Sequence[Question], passages: Passages) -> Verdict:
        self.kept.append(self._judge.draft(claim, questions, passages))
        return Verdict(reason=self.kept[-1].reason)


def examples(checker: Checker, cases: Sequence[Known]) -> Iterator[Example]:
    """The features of each verdict that the checker would give if it took any risk, and whether it is right."""
    profile = checker.profile
    if not isinstance(profile.judge, TwoStepJudge):
        raise InputError("The paper's method has no confidence to fit. Use the default method.")
    for case in track(cases, "Reading"):
        drafts = _Drafts(profile.judge)
        checker.profile = replace(profile, judge=drafts)
        checker.run("check", [case.given])
        checker.profile = profile
        yield from ((each.features, truth(each.finding) == case.expected) for each in drafts.kept if each.features)


def fit(checker: Checker, cases: Sequence[Known]) -> Linear:
    """The chance that a finding is right."""
    return fit_logistic(list(examples(checker, cases)), strength=1)
