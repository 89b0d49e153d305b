"""The data that passes between the stages."""

from dubito.records.ambiguity import Ambiguity, Category
from dubito.records.base import Label, Method, Record, Span, explain
from dubito.records.claims import MAX_CLAIM_LENGTH, Claim, ClaimInput, Failure
from dubito.records.entries import Entry, Hit
from dubito.records.evidence import Evidence, Paragraph, Stance
from dubito.records.matches import Difference, Match, Relation
from dubito.records.questions import Answer, Kind, Question
from dubito.records.results import Result, Verdict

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
    "Hit",
    "Kind",
    "Label",
    "Match",
    "Method",
    "Paragraph",
    "Question",
    "Record",
    "Relation",
    "Result",
    "Span",
    "Stance",
    "Verdict",
    "explain",
]
