"""The answers as parts of the claim that hold, fail or stay open."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from dubito.models import Models
from dubito.records import Claim, Question
from dubito.text.words import stem, stems, stop_words, words
from dubito.verdict.weights import CENTRAL, asserted

State = Literal["holds", "fails", "open"]

_NEGLIGIBLE = 0.1


@dataclass(frozen=True)
class Part:
    """A weighed question, seen from the claim."""

    question: Question

    @property
    def size(self) -> float:
        """How much it counts, 0 to 1."""
        size = abs(self.question.weight or 0.0)
        return size if size >= _NEGLIGIBLE else 0.0

    @property
    def central(self) -> bool:
        """Whether the claim itself asserts it."""
        return self.size >= CENTRAL

    @property
    def state(self) -> State:
        """It holds if the answer is the one that the claim needs."""
        if self.question.answer == "unknown":
            return "open"
        return "holds" if (self.question.answer == "yes") == self._wants_yes else "fails"

    @property
    def text(self) -> str:
        """What the claim needs to be so."""
        return self.question.statement if self._wants_yes else self.question.negation

    @property
    def _wants_yes(self) -> bool:
        return (self.question.weight or 0.0) >= 0


def deciding(parts: Sequence[Part]) -> list[Part]:
    """The parts that the label is drawn from.

    What a claim merely implies ("there is a library") can sink it by failing. By holding it does not rescue a claim
    whose own words fail, and by staying open it does not hold up one whose own words are confirmed.
    """
    if not any(part.central and part.question.kind == "literal" for part in parts):
        return list(parts)
    return [part for part in parts if part.question.kind == "literal" or part.state == "fails"]


def unchecked(claim: Claim, parts: Sequence[Part], models: Models) -> tuple[float, list[str]]:
    """The share of the claim's content words that no answered part has, and those words.

    "Did rents rise?" answered yes does not make "rents doubled" true. Parts that entail the claim leave nothing out.
    """
    text, language = asserted(claim), claim.language
    settled = " ".join(part.text for part in parts if part.size and part.state != "open")
    seen = set(stems(settled, language))
    content = list(dict.fromkeys(word for word in words(text) if word not in stop_words(language)))
    missing = [word for word in content if stem(word, language) not in seen]
    if not missing or (settled and models.entailer.entail([(settled, text)])[0, 0] > 0.5):
        return 0.0, []
    return len(missing) / len(content), missing
