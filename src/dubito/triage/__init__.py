"""Whether a claim can be checked as worded, by the five classes of Valer, Ramponi and Tonelli 2023."""

from dubito.triage.classify import triage
from dubito.triage.spotting import spot

__all__ = ["spot", "triage"]
