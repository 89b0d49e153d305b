"""Answers a statement about figures from a table. Code finds and computes; the language model only picks."""

from dubito.reading.tables.reader import TableReader, with_checks

__all__ = ["TableReader", "with_checks"]
