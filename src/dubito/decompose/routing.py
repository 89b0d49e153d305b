"""Sending each claim to the best decomposer for its language."""

from collections.abc import Sequence
from dataclasses import dataclass

from dubito.decompose.protocol import Decomposer
from dubito.decompose.rules import RuleDecomposer
from dubito.lexicon import say
from dubito.records import Claim, Question


@dataclass(frozen=True)
class ByLanguage:
    """The generator writes only English. Italian goes to the rules, and other languages to `other`."""

    english: Decomposer
    other: Decomposer
    chosen_by_user: bool

    @property
    def needs_context(self) -> bool:
        """Whether the generator reads context."""
        return self.english.needs_context

    def _for(self, claim: Claim) -> Decomposer:
        return {"en": self.english, "it": RuleDecomposer()}.get(claim.language, self.other)

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The claim's questions."""
        return self._for(claim).decompose(claim, context)

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """A few more questions."""
        return self._for(claim).follow_up(claim, asked, context)

    def warning(self, claim: Claim) -> str | None:
        """Also says so if the user named a generator that cannot write the claim's language."""
        passed_over = self.chosen_by_user and claim.language == "it"
        return self._for(claim).warning(claim) or (say("questions", "it", "english_only") if passed_over else None)
