"""The generators of Chen, Sriram, Choi and Durrett 2022, with nothing chosen or filtered."""

from collections.abc import Sequence

from dubito.decompose.literal import from_text, literal_questions
from dubito.decompose.prompts import prompt, read_list, write_list
from dubito.decompose.rules import FOLLOW_UPS
from dubito.decompose.selection import distinct
from dubito.errors import InputError
from dubito.models.generator import Generator
from dubito.records import Claim, Kind, Question
from dubito.settings.questions import Variant

_USUAL_COUNT = 3
_LONGEST_LIST = 6
_ROUNDS = 3


class PaperDecomposer:
    """*Multiple* writes the whole list. *Nucleus* samples one question at a time. *Justify* also reads context."""

    def __init__(self, generator: Generator, variant: Variant) -> None:
        self._generator, self._variant = generator, variant
        self.needs_context = variant.endswith("justify")

    def _list(self, asked: str, count: int | None) -> list[tuple[Kind, str]]:
        written = read_list(self._generator.greedy(asked, count or _LONGEST_LIST))
        for _ in range((count or 0) - len(written)):  # The list has ended too soon: it is made to go on.
            more = self._generator.greedy(asked, 1, f"{write_list(written)} implied:", stop="?")
            written += read_list(f"implied: {more}")
        return written[:count]

    def _samples(self, asked: str, count: int) -> list[tuple[Kind, str]]:
        written: dict[str, Kind] = {}
        for _ in range(_ROUNDS):
            if len(written) < count:
                samples = self._generator.sample(asked, count - len(written))
                written |= {text: kind for sample in samples for kind, text in read_list(sample)}
        return [(kind, text) for text, kind in written.items()]

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The generator's questions. Only if it finishes none does the claim's own wording stand in."""
        if self._variant not in self._generator.recipe.variants:
            raise InputError(
                f"This adapter was not trained as {self._variant}. "
                f"Choose {' or '.join(self._generator.recipe.variants)}, or train with --variant {self._variant}."
            )
        asked = prompt(claim, self._variant, context)
        sampled = self._variant.startswith("nucleus")
        written = self._samples(asked, claim.count or _USUAL_COUNT) if sampled else self._list(asked, claim.count)
        return [from_text(claim, text) for _, text in written] or literal_questions(claim)[: claim.count]

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """A justify variant reads the new context. The others have nothing new to go on."""
        more = self.decompose(claim, context) if self.needs_context else []
        return distinct(more, claim.language, asked)[:FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """There is nothing to add for English."""
        return None
