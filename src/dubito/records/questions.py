"""The yes/no questions that settle a claim (Chen, Sriram, Choi and Durrett 2022)."""

from typing import Literal

from pydantic import Field

from dubito.records.base import Record, Span
from dubito.records.evidence import Evidence

Answer = Literal["yes", "no", "unknown"]
Kind = Literal["literal", "implied"]


class Question(Record):
    """A question, and its answer once evidence has been read."""

    text: str
    kind: Kind
    statement: str = Field(description="What a yes asserts, with references filled in.")
    negation: str = Field(description="What a no asserts.")
    span: Span | None = Field(default=None, description="The words of the claim that a literal question comes from.")
    answer: Answer = "unknown"
    confidence: float = 0.0
    evidence: list[Evidence] = []
    note: str | None = Field(default=None, description="What decided the answer, or why it is open.")
    weight: float | None = Field(
        default=None,
        description="-1 to 1. Positive if a yes speaks for the claim; the size is how central it is.",
    )
