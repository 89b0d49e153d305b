"""Narrows the paragraphs at hand to the few passages that are worth reading."""

from dubito.retrieval.dossier import Dossier
from dubito.retrieval.merging import merge

__all__ = ["Dossier", "merge"]
