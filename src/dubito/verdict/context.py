"""The second step: a claim is accurate as worded, but does the context change the impression?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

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
    """What the context makes of the claim, the chance of that, and what the claim leaves out."""

    effect: Literal["fair", "misleading", "superseded", "unproven"] = "fair"
    chance: float = 1.0
    left_out: str | None = None


class ContextCheck(Protocol):
    """Weighs the passages around an accurate claim."""

    def impression(
        self, claim: Claim, parts: Sequence[str], backing: Sequence[Passage], rest: Sequence[Passage]
    ) -> Impression | None:
        """`parts` are the claim's statements, and `backing` the passages that show them. None if it cannot be told."""


def _is_bare(claim: Claim, passages: Sequence[Passage]) -> bool:
    added = {stem for passage in passages for stem in passage.stems} - set(stems(claim.text, claim.language))
    return len(added) <= _FEW_WORDS


class QuickContext:
    """The small models cannot weigh context, so they pass only a claim whose evidence has none."""

    def impression(
        self, claim: Claim, parts: Sequence[str], backing: Sequence[Passage], rest: Sequence[Passage]
    ) -> Impression | None:
        """Fair, or None."""
        passages = [*backing, *rest]
        return Impression() if len(passages) <= len(parts) or _is_bare(claim, passages) else None


class CarefulContext:
    """The language model says what the claim leaves out, and only then whether that matters."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model

    def impression(
        self, claim: Claim, parts: Sequence[str], backing: Sequence[Passage], rest: Sequence[Passage]
    ) -> Impression:
        """The model's probability, and its sentence if code finds nothing invented in it.

        The backing is shown apart from the rest. Mixed in, it is all that the model sees.
        """
        if _is_bare(claim, [*backing, *rest]):
            return Impression()
        shown, also = " ".join(attributed(backing if rest else [])), " ".join(attributed(rest or backing))
        given = {"Claim": " ".join(parts), "Backing": shown, "Also": also, "Language": language_name(claim.language)}
        reply = self._model.ask(Prompt.load(__package__, "context"), given)
        left_out = Vocabulary(" ".join([shown, also, *parts]), claim.language).vetted(reply["context"], [shown, also])
        return Impression(reply["claim"], reply.chances["claim"][reply["claim"]], left_out)

    def supersedes(self, claim: Claim, part: str, backing: Sequence[Passage], rest: Sequence[Passage]) -> bool:
        """Whether a correction or a later event among the rest has made the part untrue."""
        return self.impression(claim, [part], backing, rest).effect == "superseded"
