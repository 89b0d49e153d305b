"""What the pipeline asks of a way to write questions."""

from collections.abc import Callable, Sequence
from typing import Protocol

from dubito.records import Claim, Question

Context = Callable[[], Sequence[str]]
"""The passages nearest the claim. They are retrieved only if a writer asks for them."""


class QuestionWriter(Protocol):
    """Writes a claim's questions."""

    @property
    def rounds(self) -> int:
        """How often `more` must follow `first` to make a whole list."""

    def first(self, claim: Claim, context: Context) -> list[Question]:
        """The questions to begin with: `claim.count` at most."""

    def more(self, claim: Claim, asked: Sequence[Question], context: Context) -> list[Question]:
        """Questions that the evidence raises: with `claim.count`, as many as are still wanted."""

    def warning(self, claim: Claim) -> str | None:
        """What the user should know about how this claim's questions are made."""
