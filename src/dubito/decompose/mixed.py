"""The default: the generator's questions and the rules', chosen together."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from dubito.decompose.guard import Source, stands_alone, well_formed
from dubito.decompose.implied import implied_questions
from dubito.decompose.literal import from_text, literal_questions
from dubito.decompose.overlap import keys
from dubito.decompose.prompts import prompt, read_list, write_list
from dubito.decompose.references import known_text, resolve
from dubito.decompose.rules import FOLLOW_UPS, filled_up
from dubito.decompose.selection import choose, distinct
from dubito.lexicon import lexicon
from dubito.models.generator import Generator
from dubito.records import Claim, Question

_BRANCHES = 6
_SAMPLING_ROUNDS = 4


def admitted(claim: Claim, texts: Iterable[str], context: Sequence[str] = ()) -> list[Question]:
    """The texts that are whole questions, make sense alone, and bring in no name or number."""
    source = Source(" ".join([known_text(claim), *context]), claim.language)
    resolved = dict.fromkeys(resolve(text.strip(), claim) for text in texts)
    return [
        from_text(claim, text)
        for text in resolved
        if well_formed(text, claim.language) and stands_alone(text) and not source.invented(text)
    ]


class MixedDecomposer:
    """English questions, from a generator that is made to go on until it has written implied ones."""

    needs_context = False

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._pointers = lexicon("questions", "en")["pointers"]

    def _written(self, claim: Claim) -> list[str]:
        asked = prompt(claim, "multiple")
        listed = read_list(self._generator.greedy(asked, 3, avoid=self._pointers, stop="implied"))
        literal = [question for question in listed if question[0] == "literal"]
        more = self._generator.branches(asked, f"{write_list(literal)} implied:", _BRANCHES, self._pointers)
        return [text for _, text in literal] + more

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The claim's questions."""
        worded = len(keys(claim.text)) >= 2
        written = admitted(claim, self._written(claim)) if worded else []
        implied = zip_longest(
            implied_questions(claim), (question for question in written if question.kind == "implied")
        )
        literal = [*literal_questions(claim), *(question for question in written if question.kind == "literal")]
        candidates = [*literal, *filter(None, chain(*implied))]
        chosen = choose(claim, candidates)
        for _ in range(_SAMPLING_ROUNDS * worded):
            if (missing := (claim.count or 0) - len(chosen)) <= 0:
                break
            start = f"{write_list((question.kind, question.text) for question in chosen[:2])} implied:"
            samples = self._generator.sample(prompt(claim, "multiple"), 3 * missing, start, self._pointers)
            candidates += admitted(claim, samples)
            chosen = choose(claim, candidates)
        return filled_up(claim, chosen)

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """Questions that the evidence found so far suggests, then patterns that there was no room for."""
        written: list[Question] = []
        if context and "multiple-justify" in self._generator.recipe.variants:
            start = f"{write_list((question.kind, question.text) for question in asked[:3])} implied:"
            texts = self._generator.branches(
                prompt(claim, "multiple-justify", context), start, _BRANCHES, self._pointers
            )
            written = [question for question in admitted(claim, texts, context) if question.kind == "implied"]
        return distinct([*written, *implied_questions(claim)], claim.language, asked)[:FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """There is nothing to add for English."""
        return None
