"""Answers each question from the passages that retrieval found, with the words that decide it."""

from dubito.check.reading.careful import CarefulReader
from dubito.check.reading.protocol import Material, Reader
from dubito.check.reading.quick.reader import QuickReader

__all__ = ["CarefulReader", "Material", "QuickReader", "Reader"]
