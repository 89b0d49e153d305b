"""What the pipeline asks of a way to write questions."""

from collections.abc import Callable, Sequence
from typing import Protocol

from dubito.records import Claim, Question

Context = Callable[[], Sequence[str]]
"""The passages nearest the claim. They are retrieved only if a writer asks for them."""


class QuestionWriter(Protocol):
    """Writes a claim's questions."""

    def first(self, claim: Claim, context: Context) -> list[Question]:
        """The whole list: `claim.count` at most."""

    def more(self, claim: Claim, asked: Sequence[Question], context: Context) -> list[Question]:
        """Further questions that the evidence raises, for the setting `evidence.rounds`."""

    def warning(self, claim: Claim) -> str | None:
        """What the user should know about how this claim's questions are made."""
