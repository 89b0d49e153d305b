"""The verdict probe of Chen, Sriram, Choi and Durrett 2022."""

from collections.abc import Sequence
from statistics import fmean

from dubito.lexicon import say
from dubito.records import Label, Question, Verdict


def share_of_yeses(questions: Sequence[Question], language: str) -> Verdict:
    """The share of answered questions that got a yes, cut into six equal bands. At least one must be answered."""
    answered = [question for question in questions if question.answer != "unknown"]
    yes = sum(question.answer == "yes" for question in answered)
    return Verdict(
        label=list(Label)[min(len(Label) * yes // len(answered), len(Label) - 1)],
        basis="evidence",
        confidence=round(fmean(question.confidence for question in answered), 3),
        reason=say("verdict", language, "share", yes=yes, total=len(answered)),
    )
