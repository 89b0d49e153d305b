"""The language model: one interface, in this process or behind a server."""

from dubito.models.language.model import LanguageModel, Replied
from dubito.models.language.prompt import Demonstration, Prompt, fenced

__all__ = ["Demonstration", "LanguageModel", "Prompt", "Replied", "fenced"]
