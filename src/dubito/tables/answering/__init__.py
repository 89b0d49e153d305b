"""Answers a statement about figures from a table. Code finds and computes; the language model only picks."""

from dubito.tables.answering.merging import or_from_text, with_checks
from dubito.tables.answering.reader import TableReader, is_one_point
from dubito.tables.answering.showing import is_computed

__all__ = ["TableReader", "is_computed", "is_one_point", "or_from_text", "with_checks"]
