"""The generators of Chen, Sriram, Choi and Durrett 2022, with nothing chosen or filtered."""

from collections.abc import Sequence

from dubito.check.questions.overlap import adding
from dubito.check.questions.plain import PlainWriter
from dubito.check.questions.protocol import Context
from dubito.check.questions.wording import from_text
from dubito.errors import InputError
from dubito.lexicon import say
from dubito.models.generator import Generator
from dubito.papers.prompts import prompt, read_list, write_list
from dubito.records import Claim, Kind, Question
from dubito.settings.questions import Variant

_USUAL_COUNT = 3
_LONGEST_LIST = 6
_ROUNDS = 3
_FOLLOW_UPS = 2
_PASSAGES = 3


class GeneratorWriter:
    """*Multiple* writes the whole list. *Nucleus* samples one question at a time. *Justify* also reads context."""

    def __init__(self, generator: Generator, variant: Variant) -> None:
        self._generator, self._variant = generator, variant
        self._reads = variant.endswith("justify")

    def _list(self, asked: str, count: int | None) -> list[tuple[Kind, str]]:
        written = read_list(self._generator.greedy(asked, count or _LONGEST_LIST))
        for _ in range((count or 0) - len(written)):  # The list has ended too soon: it is made to go on.
            more = self._generator.greedy(asked, 1, f"{write_list(written)} implied:", stop="?")
            written += read_list(f"implied: {more}")
        kinds = {text: kind for kind, text in written[:count]}
        if count and len(kinds) < count:  # It has repeated itself.
            kinds |= {text: kind for kind, text in self._samples(asked, count) if text not in kinds}
        return [(kind, text) for text, kind in kinds.items()][:count]

    def _samples(self, asked: str, count: int) -> list[tuple[Kind, str]]:
        written: dict[str, Kind] = {}
        for _ in range(_ROUNDS):
            if len(written) < count:
                samples = self._generator.sample(asked, count - len(written))
                written |= {text: kind for sample in samples for kind, text in read_list(sample)}
        return [(kind, text) for text, kind in written.items()]

    def first(self, claim: Claim, context: Context) -> list[Question]:
        """The generator's questions. If it finishes none, or the claim is not English, its own wording stands in."""
        if claim.language != "en":
            return PlainWriter().first(claim, context)
        if self._variant not in self._generator.recipe.variants:
            raise InputError(
                f"This adapter was not trained as {self._variant}. "
                f"Choose {' or '.join(self._generator.recipe.variants)}, or train with --variant {self._variant}."
            )
        asked = prompt(claim, self._variant, context()[:_PASSAGES] if self._reads else ())
        sampled = self._variant.startswith("nucleus")
        written = self._samples(asked, claim.count or _USUAL_COUNT) if sampled else self._list(asked, claim.count)
        return [from_text(claim, text) for _, text in written] or PlainWriter().first(claim, context)

    def more(self, claim: Claim, asked: Sequence[Question], context: Context) -> list[Question]:
        """A justify variant reads the new context. The others have nothing new to go on."""
        more = self.first(claim, context) if self._reads else []
        return adding(more, claim.language, asked)[:_FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """Says so if the generator cannot write the claim's language."""
        return None if claim.language == "en" else say("questions", claim.language, "english_only")
