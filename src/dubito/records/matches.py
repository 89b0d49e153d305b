"""An earlier check set beside a new claim."""

import datetime as dt
from typing import Literal

from pydantic import Field

from dubito.records.base import Label, Record, Span

Relation = Literal["same", "opposite", "related"]

WORTH_SHOWING = 0.2
"""A match with a lower score is listed in the JSON, and kept out of a reader's way."""


class Difference(Record):
    """One way in which the two claims part, such as "18% there, 4% here"."""

    kind: str
    text: str
    here: Span | None = Field(None, description="The words in the new claim.")
    there: Span | None = Field(None, description="The words in the checked claim.")


class Match(Record):
    """An archive entry and how it relates to the claim."""

    id: str | None
    claim: str
    rating: str | None = None
    label: Label | None = None
    url: str | None = None
    score: float = Field(description="Ranks the matches of one claim, best first.")
    relation: Relation
    confidence: float = Field(0.0, description="The chance that it is the same claim (or the opposite, if so marked).")
    differences: list[Difference] = []
    caveat: str | None = Field(None, description="Why the rating cannot be lent as it stands.")
    part: str | None = Field(default=None, description="The words of the claim that it checks, if not all of it.")
    title: str | None = None
    publisher: str | None = None
    speaker: str | None = None
    claim_date: dt.date | None = None
    review_date: dt.date | None = None
