"""The chance that a verdict is right, from what the models and the code checks made of its parts."""

import math
from collections.abc import Sequence
from pathlib import Path

from dubito.check.verdict.parts import Part
from dubito.errors import ReplyError
from dubito.models.language import LanguageModel, Prompt
from dubito.models.linear import Features, Linear, load_fitted, sigmoid
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, Entailer
from dubito.records import Claim, Finding, Question
from dubito.text.numbers.arithmetic import rewordings
from dubito.text.numbers.change import ratios
from dubito.text.numbers.statement import Statement
from dubito.text.passages import quoted_passages

_SUREST = 0.999
# Where the entailment model agrees this far, the language model is not asked.
_AGREED = 0.9


def _logit(chance: float) -> float:
    bounded = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


class Confidence:
    """`own` is a desk's file of weights. The quick profile has no `model`."""

    def __init__(self, entailer: Entailer, model: LanguageModel | None, own: Path | None) -> None:
        self._entailer, self._model, self._own = entailer, model, own

    def __call__(self, features: Features) -> float:
        """The chance that the finding is right."""
        return sigmoid(load_fitted(Linear, __package__, "verdicts", self._own)(features))

    def features(self, claim: Claim, finding: Finding, parts: Sequence[Part]) -> Features:
        """`parts` are those that the finding rests on."""
        read = [part.question for part in parts if not part.certain]
        return {
            "reader": _logit(min((question.confidence for question in read), default=1.0)),
            "agreement": min((self._agreement(claim, each) for each in read), default=1.0),
            "corrected": float(any(question.standing == "corrected" for question in read)),
            "qualified": float(finding in ("misleading", "partly-supported")),
        }

    def _agreement(self, claim: Claim, question: Question) -> float:
        """The chance that the quotes alone give the answer. The reader's own sentence is no witness: it may invent.

        The entailment model cannot do sums or join two facts, so where it has doubts the language model has half a say.
        """
        yes, given = question.answer == "yes", {"Text": _quoted(question), "Statement": question.statement}
        statement, quoted = (
            Statement(question.statement, claim.language, claim.date),
            quoted_passages(question.evidence),
        )
        if {ratio.outcome for ratio in ratios(statement, quoted)} == {"holds" if yes else "fails"}:
            return 1.0
        # With the source's figure in place of a bound that it meets, there is no sum left to do.
        met = [each.text for passage in quoted for each in rewordings(statement, passage) if each.outcome == "holds"]
        pairs = [(given["Text"], text) for text in (question.statement, *met[: int(yes)])]
        entailed = float(self._entailer.entail(pairs)[:, ENTAILMENT if yes else CONTRADICTION].max())
        if self._model is None or entailed >= _AGREED:
            return entailed
        try:
            compared = self._model.ask(Prompt.load(__package__, "comparing"), given).chances["relation"]
        except ReplyError:
            return entailed
        return (entailed + compared["same" if yes else "opposite"]) / 2


def _quoted(question: Question) -> str:
    return " ".join(quote.words for quote in question.evidence)
