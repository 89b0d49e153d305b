"""Answers each question from the passages that retrieval found, with the words that decide it."""

from dubito.reading.careful import CarefulReader
from dubito.reading.protocol import Material, Reader
from dubito.reading.quick.reader import QuickReader

__all__ = ["CarefulReader", "Material", "QuickReader", "Reader"]
