"""The answers as parts of the claim that hold, fail or stay open."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dubito.models.encoders import Entailer
from dubito.models.protocols import ENTAILMENT
from dubito.records import Claim, Question
from dubito.text.social import clean
from dubito.text.words import stems

State = Literal["holds", "fails", "open"]

_COVERED, _ENTAILED = 0.75, 0.5


@dataclass(frozen=True)
class Part:
    """A weighed question, seen from the claim."""

    question: Question

    @property
    def state(self) -> State:
        """It holds if the answer is the one that the claim needs."""
        if self.question.answer == "unknown":
            return "open"
        return "holds" if (self.question.answer == "yes") == self._wants_yes else "fails"

    @property
    def needed(self) -> str:
        """What the claim needs to be so."""
        return self.question.statement if self._wants_yes else self.question.negation

    @property
    def found(self) -> str:
        """What the answer asserts."""
        return self.question.statement if self.question.answer == "yes" else self.question.negation

    @property
    def certain(self) -> bool:
        """Whether a person or arithmetic answered it, so that no reader's doubt applies."""
        return self.question.answered_by_person or self.question.computed

    @property
    def _wants_yes(self) -> bool:
        return (self.question.weight or 0.0) >= 0


def central(questions: Sequence[Question]) -> list[Part]:
    """What the claim itself asserts.

    What it merely presupposes ("there is a library") can sink it by failing. By holding it does not rescue a claim
    whose own words fail, and by staying open it does not hold up one whose own words are confirmed.
    """
    parts = [Part(question) for question in questions if question.central]
    literal = any(part.question.kind == "literal" for part in parts)
    return [part for part in parts if not literal or part.question.kind == "literal" or part.state == "fails"]


def cover(claim: Claim, parts: Sequence[Part], entailer: Entailer) -> bool:
    """Whether the parts say all that the claim does. "Did rents rise?" answered yes does not show that they doubled."""
    if not parts:
        return False
    text, needed = clean(claim.text), " ".join(part.needed for part in parts)
    wanted = set(stems(text, claim.language))
    if len(wanted & set(stems(needed, claim.language))) >= _COVERED * len(wanted):
        return True
    return bool(entailer.entail([(needed, text)])[0, ENTAILMENT] > _ENTAILED)
