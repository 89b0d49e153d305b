"""How often questions are answered, and how often rightly."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dubito.check.questions.wording import from_text
from dubito.checker import Checker
from dubito.lab.evaluation.claimdecomp import GoldClaim
from dubito.lab.evaluation.plots import plot
from dubito.lab.evaluation.statistics import calibration_error, estimate, mean, risk_coverage
from dubito.lab.teaching.labelled import KnownAnswer, paragraphs
from dubito.progress import track
from dubito.records import Answer, ClaimInput


@dataclass(frozen=True)
class Answered:
    """What a case got."""

    case: KnownAnswer
    answer: Answer
    confidence: float

    @property
    def right(self) -> bool:
        """An "unknown" is right where the case says so."""
        return self.answer == self.case.answer


def gold_cases(examples: Sequence[GoldClaim]) -> list[KnownAnswer]:
    """ClaimDecomp's questions that an annotator answered yes or no, each with its article less the ruling."""
    return [
        KnownAnswer(
            question=question.text, evidence=example.given.evidence, answer=question.answer, about=example.given
        )
        for example in examples
        for question in example.questions
        if question.answer in ("yes", "no")
    ]


def run(checker: Checker, cases: Sequence[KnownAnswer]) -> list[Answered]:
    """The checker's answers, with the weights that it has."""
    answered = []
    for case in track(cases, "Answering"):
        claim = checker.prepare(case.about or ClaimInput(claim=case.question))
        question, dossier = from_text(claim, case.question), checker.pipeline.dossier(claim, paragraphs(case.evidence))
        [got] = checker.profile.reader.read(claim, [question], dossier)
        answered.append(Answered(case, got.answer, got.confidence))
    return answered


def summarise(answered: Sequence[Answered]) -> dict[str, Any]:
    """Every figure for one set. Questions about one claim are resampled together."""
    grouped: dict[str, list[Answered]] = {}
    for each in answered:
        grouped.setdefault(each.case.group, []).append(each)
    groups, given = list(grouped.values()), _given(answered)
    return {
        "questions": len(answered),
        "answered": estimate(groups, lambda rows: mean(a.answer != "unknown" for group in rows for a in group)),
        "right_of_answered": estimate(groups, lambda rows: mean(a.right for group in rows for a in _given(group))),
        "right": estimate(groups, lambda rows: mean(a.right for group in rows for a in group)),
        "confidently_wrong": estimate(
            groups, lambda rows: mean(a.answer != "unknown" and not a.right for group in rows for a in group)
        ),
        "calibration_error": round(calibration_error([a.confidence for a in given], [a.right for a in given]), 3),
    }


def _given(answered: Sequence[Answered]) -> list[Answered]:
    return [each for each in answered if each.answer != "unknown"]


def draw(answered: Sequence[Answered], path: Path) -> None:
    """Risk against coverage, as the confidence asked for is lowered."""
    given = _given(answered)
    curve = risk_coverage([each.confidence for each in given], [not each.right for each in given], len(answered))
    plot(path, {"Answers": {"surest first": curve}}, x="share answered", y="share wrong")
