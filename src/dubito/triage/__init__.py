"""Whether a claim can be checked as worded, by the five classes of Valer, Ramponi and Tonelli 2023."""

from dubito.triage.classify import triage
from dubito.triage.speech import checkable_sentences

__all__ = ["checkable_sentences", "triage"]
