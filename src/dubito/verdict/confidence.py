"""The chance that a verdict is right, from what the models and the code checks made of its parts."""

import math
from collections.abc import Sequence
from pathlib import Path

from dubito.errors import ReplyError
from dubito.models.language import LanguageModel, Prompt
from dubito.models.linear import Features, Linear, load_fitted, sigmoid
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, Entailer
from dubito.numbers.change import ratios
from dubito.numbers.statement import Statement
from dubito.records import Claim, Finding, Question
from dubito.text.passages import quoted_passages
from dubito.verdict.parts import Part

_SUREST = 0.999
# Where the entailment model agrees this far, the language model is not asked.
_AGREED = 0.9


def _logit(chance: float) -> float:
    bounded = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


class Confidence:
    """Each profile has weights of its own, since their readers err differently. The quick one has no `model`."""

    def __init__(self, entailer: Entailer, model: LanguageModel | None, own: Path | None) -> None:
        self._entailer, self._model, self._own = entailer, model, own

    def __call__(self, features: Features) -> float:
        """The chance that the finding is right."""
        shipped = "verdicts" if self._model else "quick_verdicts"
        return sigmoid(load_fitted(Linear, __package__, shipped, self._own)(features))

    def features(self, claim: Claim, finding: Finding, parts: Sequence[Part], context: float) -> Features:
        """`parts` are those that the finding rests on, and `context` is how sure the second step was."""
        read = [part.question for part in parts if not part.certain]
        unsummed = [question for question in read if not _is_computed(claim, question)]
        agreed = [self._agreement(_quoted(each), each) for each in unsummed]
        seconded = [self._second(each) for each, chance in zip(unsummed, agreed, strict=True) if chance < _AGREED]
        return {
            "reader": _logit(min((question.confidence for question in read), default=1.0)),
            "context": _logit(context),
            "agreement": min(agreed, default=1.0),
            "second": min(seconded, default=1.0),
            "consistency": min((self._agreement(each.note or _quoted(each), each) for each in unsummed), default=1.0),
            "invented": float(any(each.note is None for each in unsummed)),
            "refuted": float(finding == "refuted"),
            "qualified": float(finding in ("misleading", "partly-supported")),
        }

    def _agreement(self, premise: str, question: Question) -> float:
        """The entailment model's chance that a premise gives the question's answer. It cannot do sums."""
        [chances] = self._entailer.entail([(premise, question.statement)])
        return float(chances[ENTAILMENT if question.answer == "yes" else CONTRADICTION])

    def _second(self, question: Question) -> float:
        """The language model's chance of the same, from the quotes alone. It can join two facts."""
        if self._model is None:
            return 0.0
        given = {"Text": _quoted(question), "Statement": question.statement}
        try:
            chances = self._model.ask(Prompt.load(__package__, "comparing"), given).chances["relation"]
        except ReplyError:
            return 0.0
        return chances["same" if question.answer == "yes" else "opposite"]


def _quoted(question: Question) -> str:
    return " ".join(quote.words for quote in question.evidence)


def _is_computed(claim: Claim, question: Question) -> bool:
    statement = Statement(question.statement, claim.language, claim.date)
    outcomes = {ratio.outcome for ratio in ratios(statement, quoted_passages(question.evidence))}
    return outcomes == {"holds" if question.answer == "yes" else "fails"}
