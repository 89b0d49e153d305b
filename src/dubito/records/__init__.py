"""The data that passes between the stages."""

from dubito.records.ambiguity import Ambiguity, Category
from dubito.records.base import Label, Method, ProfileName, Record, Span, explain
from dubito.records.claims import MAX_CLAIM_LENGTH, Claim, ClaimInput, Failure, Repeat
from dubito.records.entries import Entry, Hit
from dubito.records.evidence import Evidence, Paragraph, Stance, Standing
from dubito.records.matches import Difference, Match, Relation
from dubito.records.questions import Answer, Kind, Question
from dubito.records.results import Finding, Result, Verdict

__all__ = [
    "MAX_CLAIM_LENGTH",
    "Ambiguity",
    "Answer",
    "Category",
    "Claim",
    "ClaimInput",
    "Difference",
    "Entry",
    "Evidence",
    "Failure",
    "Finding",
    "Hit",
    "Kind",
    "Label",
    "Match",
    "Method",
    "Paragraph",
    "ProfileName",
    "Question",
    "Record",
    "Relation",
    "Repeat",
    "Result",
    "Span",
    "Stance",
    "Standing",
    "Verdict",
    "explain",
]
