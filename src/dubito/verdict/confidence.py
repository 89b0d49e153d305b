"""The chance that a verdict is right, from what the models and the code checks made of its parts."""

import math
from collections.abc import Sequence

from dubito.models.linear import Features
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, Entailer
from dubito.numbers.change import ratios
from dubito.numbers.statement import Statement
from dubito.records import Claim, Finding, Question
from dubito.text.passages import quoted_passages
from dubito.verdict.parts import Part

_SUREST = 0.995


def _logit(chance: float) -> float:
    bounded = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


def features(claim: Claim, finding: Finding, parts: Sequence[Part], context: float, entailer: Entailer) -> Features:
    """`parts` are those that the finding rests on, and `context` is how sure the second step was."""
    read = [part.question for part in parts if not part.certain]
    quoted = [" ".join(quote.words for quote in question.evidence) for question in read]
    noted = [question.note or words for question, words in zip(read, quoted, strict=True)]
    return {
        "reader": _logit(min((question.confidence for question in read), default=1.0)),
        "context": _logit(context),
        "agreement": _agreement(claim, quoted, read, entailer),
        "consistency": _agreement(claim, noted, read, entailer),
        "refuted": float(finding == "refuted"),
        "qualified": float(finding in ("misleading", "partly-supported")),
    }


def _agreement(claim: Claim, premises: Sequence[str], read: Sequence[Question], entailer: Entailer) -> float:
    """The entailment model's least chance that a premise gives its question's answer. It cannot do sums."""
    chances = entailer.entail([(premise, each.statement) for premise, each in zip(premises, read, strict=True)])
    sides = [ENTAILMENT if each.answer == "yes" else CONTRADICTION for each in read]
    judged = zip(read, chances, sides, strict=True)
    return min((float(row[side]) for each, row, side in judged if not _is_computed(claim, each)), default=1.0)


def _is_computed(claim: Claim, question: Question) -> bool:
    statement = Statement(question.statement, claim.language, claim.date)
    outcomes = {ratio.outcome for ratio in ratios(statement, quoted_passages(question.evidence))}
    return outcomes == {"holds" if question.answer == "yes" else "fails"}
