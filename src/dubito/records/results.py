"""What Dubito says about a claim."""

import datetime as dt
from typing import Literal

from pydantic import Field

from dubito.records.ambiguity import Ambiguity
from dubito.records.base import Label, Record
from dubito.records.claims import Repeat
from dubito.records.evidence import Evidence
from dubito.records.matches import Match
from dubito.records.questions import Question
from dubito.records.research import Lead, Spread

Finding = Literal["supported", "misleading", "partly-supported", "refuted", "conflicting", "not-enough-evidence"]
Conclusion = Finding | Literal["alleged"]
"""What a reading can come to: a finding, or that the sources only pass the claim on."""
Chance = Literal["supported", "refuted", "misleading", "not-enough-evidence"]


class Verdict(Record):
    """A label and what it rests on. A null label is an abstention, and the reason says what is missing."""

    label: Label | None = None
    basis: Literal["archive", "evidence"] | None = None
    confidence: float = 0.0
    reason: str
    finding: Finding | None = Field(default=None, description="What the evidence shows. Null if none was weighed.")
    chances: dict[Chance, float] | None = Field(
        default=None, description="They add up to 1, and `misleading` includes partly true. Null if nothing was read."
    )


class Result(Record):
    """The answer to one input. Each verb fills its own part."""

    id: str | int | None = None
    claim: str
    original: str | None = Field(default=None, description="The words as spoken, if `claim` was made to stand alone.")
    worth: float | None = Field(default=None, description="How worth checking it is, if it came from a speech.")
    repeats: list[Repeat] = Field(default=[], description="Where else in that speech it is made.")
    recognised: bool = Field(default=False, description="Its words were recognised in a recording or a picture.")
    speaker: str | None = None
    date: dt.date | None = None
    language: str
    ambiguity: Ambiguity | None = None
    matches: list[Match] = []
    questions: list[Question] = []
    evidence: list[Evidence] = []
    verdict: Verdict | None = None
    spread: list[Spread] = Field(default=[], description="Where a search found the claim itself. It is no evidence.")
    plan: list[Lead] = Field(default=[], description="With no verdict, suggestions for settling what is open.")
    warnings: list[str] = Field([], description="What limited this result, such as an empty archive.")
