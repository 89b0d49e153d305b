"""Turns answered questions into one of six labels, or an abstention that says what is missing."""

from dubito.verdict.aggregation import aggregate
from dubito.verdict.weights import weigh

__all__ = ["aggregate", "weigh"]
