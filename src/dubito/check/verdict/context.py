"""The second step: a claim is accurate as worded, but does the context change the impression?"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from dubito.models.language import LanguageModel, Prompt
from dubito.records import Claim
from dubito.text.cues import cues
from dubito.text.language import language_name
from dubito.text.numbers.vocabulary import Vocabulary
from dubito.text.passages import Passage, attributed
from dubito.text.words import stems

Effect = Literal["fair", "misleading", "superseded", "unproven"]

_AMISS: tuple[Effect, ...] = ("misleading", "superseded", "unproven")
# Passages that add no more words than this to the claim's own hold no context.
_FEW_WORDS = 3
_HEADING_WORDS = 6
_QUOTATION_MARKS = set('"“«')
_QUOTED = re.compile(r'["“«]([^"“”«»]+)["”»]')


@dataclass(frozen=True)
class Impression:
    """What the context makes of the claim, the chance of that, and what the claim leaves out."""

    effect: Effect = "fair"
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


def _may_bear_on(passage: Passage, claim: Claim, backing: Sequence[Passage]) -> bool:
    """A sentence that shares a word with the claim or its backing, denies something, or goes on with a quotation."""
    subject = {stem for each in backing for stem in each.stems} | set(stems(claim.text, claim.language))
    quoting = any(each.paragraph == passage.paragraph and _QUOTATION_MARKS & set(each.text) for each in backing)
    related = subject & set(stems(passage.text, passage.language)) or cues(passage.tokens, "negations")
    heading = len(passage.text.split()) <= _HEADING_WORDS and not set(".!?:") & set(passage.paragraph.text)
    return bool(quoting or related) and not heading


def _is_clipped(claim: Claim, backing: Sequence[Passage]) -> bool:
    """Whether a source's sentence goes on where a quotation in the claim ends."""
    endings = [rf"{re.escape(said.rstrip('.,!'))},? \w" for said in _QUOTED.findall(claim.text)]
    return any(re.search(ending, passage.text, re.IGNORECASE) for ending in endings for passage in backing)


class QuickContext:
    """The small models cannot weigh context, so they pass only a claim whose evidence has none."""

    def impression(
        self, claim: Claim, parts: Sequence[str], backing: Sequence[Passage], rest: Sequence[Passage]
    ) -> Impression | None:
        """Fair, or None."""
        passages = [*backing, *(passage for passage in rest if _may_bear_on(passage, claim, backing))]
        bare = len(passages) <= len(parts) or _is_bare(claim, passages)
        return Impression() if bare and not _is_clipped(claim, backing) else None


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
        chances = reply.chances["claim"]
        # A later fact speaks against the message too. A doubt about the backing says nothing of it either way.
        against = chances["misleading"] + chances["superseded"]
        effect = "fair" if chances["fair"] > max(against, chances["unproven"]) else max(_AMISS, key=chances.__getitem__)
        sided = {"fair": chances["fair"], "misleading": against}
        chance = sided[effect] / sum(sided.values()) if effect in sided else chances[effect]
        return Impression(effect, chance, left_out)

    def supersedes(self, claim: Claim, part: str, backing: Sequence[Passage], rest: Sequence[Passage]) -> bool:
        """Whether a correction or a later event among the rest has made the part untrue."""
        return self.impression(claim, [part], backing, rest).effect == "superseded"
