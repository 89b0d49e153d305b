"""What the checker asks of a way to write questions."""

from collections.abc import Sequence
from typing import Protocol

from dubito.records import Claim, Question


class Decomposer(Protocol):
    """Writes a claim's questions."""

    @property
    def needs_context(self) -> bool:
        """Whether `decompose` wants passages about the claim."""

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The claim's questions: `claim.count` of them, or as many as it needs."""

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """A few more questions, now that some are answered and `context` has been found."""

    def warning(self, claim: Claim) -> str | None:
        """What the user should know about how this claim's questions are made."""
