"""A claim on its way in."""

import datetime as dt
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from dubito.records.base import Record

MAX_CLAIM_LENGTH = 20_000
MAX_QUESTIONS = 50


def _checkable_length(text: str) -> str:
    if len(text) > MAX_CLAIM_LENGTH:
        raise ValueError(
            f"The claim has {len(text):,} characters and the limit is {MAX_CLAIM_LENGTH:,}. "
            "Give only the passage to check."
        )
    if not text.strip():
        raise ValueError("The claim is empty. Give the text to check.")
    return text


ClaimText = Annotated[str, AfterValidator(_checkable_length)]


class Repeat(Record):
    """Another place in a speech where the same claim is made."""

    id: str
    claim: str
    speaker: str | None = None
    time: str | None = None

    @property
    def place(self) -> str:
        """Who made it, and when or else where."""
        return " ".join(filter(None, [self.speaker, self.time or self.id]))


class ClaimInput(Record):
    """A claim as the user gives it. Only `claim` is required."""

    id: str | int | None = None
    claim: ClaimText
    speaker: str | None = None
    date: str | None = Field(None, description="When it was said, such as 2024-03-31.")
    venue: str | None = None
    language: str | None = Field(None, description="ISO 639-1 code. Detected when absent.")
    count: int | None = Field(None, ge=1, le=MAX_QUESTIONS, description="Number of questions.")
    evidence: list[str] = Field([], description="One paragraph each.")
    questions: list[str] = Field([], max_length=MAX_QUESTIONS, description="Skips decomposition.")
    context: str | None = Field(None, max_length=MAX_CLAIM_LENGTH, description="What was said just before it.")
    worth: float | None = Field(None, ge=0, le=1, description="How worth checking it is, if it came from a speech.")
    repeats: list[Repeat] = Field([], description="Where else in that speech it is made.")
    recognised: bool = Field(False, description="Its words were recognised in a recording or a picture.")

    @field_validator("date", mode="before")
    @classmethod
    def _date_as_text(cls, value: Any) -> Any:
        return value.isoformat() if isinstance(value, dt.date) else value

    @field_validator("evidence", "questions", mode="before")
    @classmethod
    def _null_is_empty(cls, value: Any) -> Any:
        return [] if value is None else value


class Claim(Record):
    """What the stages work on: the text as typed, its language known and its date read."""

    text: str
    language: str = "en"
    speaker: str | None = None
    date: dt.date | None = None
    venue: str | None = None
    count: int | None = None
    worth: float | None = None
    context: str | None = Field(default=None, description="What was said before it, until it stands alone.")
    original: str | None = Field(default=None, description="The words as spoken, if `text` was made to stand alone.")


class Failure(Record):
    """A row of a batch that could not be handled."""

    id: str | int | None = None
    error: str
