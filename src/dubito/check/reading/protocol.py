"""What the pipeline asks of a reader, and what a reader asks of retrieval."""

from collections.abc import Sequence
from typing import Protocol

from dubito.records import Claim, Paragraph, Question
from dubito.text.passages import Candidate, Passage


class Material(Protocol):
    """The evidence on one claim."""

    paragraphs: list[Paragraph]

    @property
    def passages(self) -> list[Passage]:
        """All that may be read."""

    @property
    def brief(self) -> list[Passage]:
        """The few passages to read first."""

    def further(self, question: Question) -> list[Passage]:
        """Other passages, for a question that the brief left open."""

    def search(self, query: str) -> list[Candidate]:
        """The passages, nearest first."""

    def is_trusted(self, source: str) -> bool:
        """Whether the desk prefers this source to others."""


class Reader(Protocol):
    """Answers questions."""

    def read(self, claim: Claim, questions: Sequence[Question], material: Material) -> list[Question]:
        """The questions, each with its answer and the paragraphs that it rests on."""
