"""Whether a claim can be checked as worded (Valer, Ramponi and Tonelli 2023)."""

from enum import StrEnum

from pydantic import Field

from dubito.records.base import Record, Span


class Category(StrEnum):
    """The five classes, most severe first."""

    MISSING_INFORMATION = "missing-information"
    LACK_OF_CONTEXT = "lack-of-context"
    DISCORDANT_LABEL = "discordant-label"
    CLAIM_AS_QUESTION = "claim-as-question"
    NONE = "none"


class Ambiguity(Record):
    """The outcome of triage."""

    category: Category
    reasons: list[str] = Field(default_factory=list)
    spans: list[Span] = Field(default_factory=list, description="The words that the reasons point at.")
    underlying_claim: str | None = Field(
        default=None, description="What a question asks about, or what a debunking headline denies."
    )
    checkable: bool = Field(default=True, description="False only when the text surely holds nothing to check.")
