"""Answers a statement about figures from a table. Code finds and computes; the language model only picks."""

from dubito.reading.tables.merging import or_from_text, with_checks
from dubito.reading.tables.reader import TableReader, is_one_point

__all__ = ["TableReader", "is_one_point", "or_from_text", "with_checks"]
