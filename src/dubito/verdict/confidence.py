"""The chance that a verdict is right, from what the models and the code checks made of its parts."""

import math
from collections.abc import Sequence

from dubito.models.linear import Features
from dubito.models.protocols import CONTRADICTION, ENTAILMENT, Entailer
from dubito.numbers.vocabulary import Vocabulary
from dubito.records import Claim, Finding
from dubito.verdict.parts import Part

_SUREST = 0.995


def _logit(chance: float) -> float:
    bounded = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))


def features(claim: Claim, finding: Finding, parts: Sequence[Part], context: float, entailer: Entailer) -> Features:
    """`parts` are those that the finding rests on, and `context` is how sure the second step was."""
    read = [part for part in parts if not part.certain]
    quoted = [" ".join(quote.words for quote in part.question.evidence) for part in read]
    chances = entailer.entail([(words, part.question.statement) for words, part in zip(quoted, read, strict=True)])
    sides = [(ENTAILMENT, CONTRADICTION)[:: 1 if part.question.answer == "yes" else -1] for part in read]
    unquoted = [
        Vocabulary(words, claim.language).invented(part.question.statement)
        for words, part in zip(quoted, read, strict=True)
        if part.question.answer == "yes"
    ]
    return {
        "reader": _logit(min((part.question.confidence for part in read), default=1.0)),
        "context": _logit(context),
        "agreement": min((float(row[own]) for row, (own, _) in zip(chances, sides, strict=True)), default=1.0),
        "opposition": max((float(row[other]) for row, (_, other) in zip(chances, sides, strict=True)), default=0.0),
        "unquoted": float(any(unquoted)),
        "refuted": float(finding == "refuted"),
    }
