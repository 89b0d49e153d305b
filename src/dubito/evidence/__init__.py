"""Finds the passages that bear on each question, and answers it from them."""

from dubito.evidence.reader import Reader

__all__ = ["Reader"]
