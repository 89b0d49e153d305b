"""The second step: a claim is accurate as worded, but does the context change the impression?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dubito.models.language import LanguageModel, Prompt
from dubito.numbers.vocabulary import Vocabulary
from dubito.records import Claim
from dubito.text.language import language_name
from dubito.text.passages import Passage, attributed
from dubito.text.words import stems

# Passages that add no more words than this to the claim's own hold no context.
_FEW_WORDS = 3


@dataclass(frozen=True)
class Impression:
    """The chance that the claim misleads, what it leaves out, and whether that has made it untrue."""

    misleading: float
    left_out: str | None = None
    outdated: bool = False


class ContextCheck(Protocol):
    """Weighs the passages around an accurate claim."""

    def impression(self, claim: Claim, parts: Sequence[str], passages: Sequence[Passage]) -> Impression | None:
        """`parts` are the claim's statements. None if it cannot be told."""


def _is_bare(claim: Claim, passages: Sequence[Passage]) -> bool:
    added = {stem for passage in passages for stem in passage.stems} - set(stems(claim.text, claim.language))
    return len(added) <= _FEW_WORDS


class QuickContext:
    """The small models cannot weigh context, so they pass only a claim whose evidence has none."""

    def impression(self, claim: Claim, parts: Sequence[str], passages: Sequence[Passage]) -> Impression | None:
        """Fair, or None."""
        return Impression(0.0) if len(passages) <= len(parts) or _is_bare(claim, passages) else None


class CarefulContext:
    """The language model says what the claim leaves out, and only then whether that matters."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def impression(self, claim: Claim, parts: Sequence[str], passages: Sequence[Passage]) -> Impression | None:
        """The model's probability, and its sentence if code finds nothing invented in it."""
        if _is_bare(claim, passages):
            return Impression(0.0)
        sources = attributed(passages)
        given = {"Sources": sources, "Claim": " ".join(parts), "Language": language_name(claim.language)}
        reply = self._model.ask(Prompt.load(__package__, "context"), given)
        known = Vocabulary(" ".join([*sources, *parts]), claim.language)
        left_out = known.vetted(reply["adds"], sources)
        return Impression(1 - reply.chances["conclusion"]["stands"], left_out, reply["conclusion"] == "outdated")
