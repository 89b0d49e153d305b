"""Who has checked the claim already, and whether their rating may be lent."""

from dubito.match.lending import after_evidence, lend
from dubito.match.matcher import Matcher

__all__ = ["Matcher", "after_evidence", "lend"]
