"""Narrows the paragraphs at hand to the few passages that are worth reading."""

from dubito.check.retrieval.dossier import Dossier
from dubito.check.retrieval.merging import led_by, merge

__all__ = ["Dossier", "led_by", "merge"]
