"""The yes/no questions that settle a claim (Chen, Sriram, Choi and Durrett 2022)."""

from typing import Literal

from pydantic import Field

from dubito.records.base import Record, Span
from dubito.records.evidence import Evidence, Standing
from dubito.records.tables import Working

Answer = Literal["yes", "no", "unknown"]
Kind = Literal["literal", "implied"]

CENTRAL, IMPLIED = 0.6, 0.4
"""The weight from which a question carries a verdict, and that of an implied one, which colours it."""


class Question(Record):
    """A question, and its answer once evidence has been read."""

    text: str
    kind: Kind
    statement: str = Field(description="What a yes asserts, with references filled in. Empty for a who or a why.")
    negation: str = Field(description="What a no asserts.")
    span: Span | None = Field(default=None, description="The words of the claim that a literal question comes from.")
    answer: Answer = "unknown"
    confidence: float = 0.0
    evidence: list[Evidence] = []
    standing: Standing | None = Field(default=None, description="What the deciding words amount to.")
    reply: str | None = Field(default=None, description="For a who, when or how much: the source's words that answer.")
    answered_by_person: bool = False
    note: str | None = Field(default=None, description="What decided the answer, or why it is open.")
    working: Working | None = Field(default=None, description="The cells and sums, if a table was consulted.")
    weight: float | None = Field(
        default=None,
        description="-1 to 1. Positive if a yes speaks for the claim; the size is how central it is.",
    )

    @property
    def computed(self) -> bool:
        """Whether arithmetic on a table's cells gave the answer."""
        return bool(self.working and self.working.cells) and self.answer != "unknown"

    @property
    def unsettled(self) -> bool:
        """Whether it has no answer, as yes or no or in words."""
        return self.answer == "unknown" and not self.reply

    @property
    def central(self) -> bool:
        """Whether the claim itself asserts or denies the statement."""
        return abs(self.weight or 0.0) >= CENTRAL
