"""The default: the generator's questions and the rules', chosen together."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from dubito.decompose.details import detail_questions
from dubito.decompose.guard import Source, is_pointed, stands_alone, well_formed
from dubito.decompose.implied import implied_questions
from dubito.decompose.literal import from_text
from dubito.decompose.overlap import keys, share_within
from dubito.decompose.parts import parts
from dubito.decompose.prompts import prompt, read_list, write_list
from dubito.decompose.references import known_text, resolve
from dubito.decompose.rules import FOLLOW_UPS, filled_up
from dubito.decompose.selection import choose, covering, distinct
from dubito.lexicon import lexicon
from dubito.models.generator import Generator
from dubito.models.protocols import Embedder
from dubito.records import Claim, Question
from dubito.text.quantities import quantities

_BRANCHES = 6
_ROUNDS = 4
_IN_PLACE = 0.8
_PARAPHRASE = 0.83


def admitted(claim: Claim, texts: Iterable[str], context: Sequence[str] = ()) -> list[Question]:
    """The texts that are whole and pointed questions, make sense alone, and bring in no name or number."""
    source = Source(" ".join([known_text(claim), *context]), claim.language)
    resolved = dict.fromkeys(resolve(text.strip(), claim) for text in texts)
    return [
        from_text(claim, text)
        for text in resolved
        if well_formed(text, "en") and stands_alone(text) and is_pointed(text, claim) and not source.invented(text)
        if _keeps_figures_in_place(text, claim, context)
    ]


def _keeps_figures_in_place(text: str, claim: Claim, context: Sequence[str]) -> bool:
    """A figure moved to another subject is as wrong as an invented one: "Did the speaker earn $12.75?"."""
    sources = [*(part.text for part in parts(claim)), *context]
    return not quantities(text, "en") or any(share_within(text, source) >= _IN_PLACE for source in sources)


class MixedDecomposer:
    """English questions, from a generator that is made to go on until it has written implied ones."""

    needs_context = False

    def __init__(self, generator: Generator, embedder: Embedder) -> None:
        self._generator, self._embedder = generator, embedder
        self._pointers = lexicon("questions", "en")["pointers"]

    def _written(self, claim: Claim) -> list[str]:
        asked = prompt(claim, "multiple")
        listed = read_list(self._generator.greedy(asked, 2, avoid=self._pointers, stop="implied"))
        literal = [*dict.fromkeys(question for question in listed if question[0] == "literal")]
        more = self._generator.branches(asked, f"{write_list(literal[:2])} implied:", _BRANCHES, self._pointers)
        return [text for _, text in literal] + more

    def _more(self, claim: Claim, missing: int, attempt: int) -> list[str]:
        """Questions from a fresh start: first by branching, which is repeatable, and then by sampling."""
        alone = "nucleus" in self._generator.recipe.variants
        asked = prompt(claim, "nucleus" if alone else "multiple")
        if attempt == 0:
            return self._generator.branches(asked, "implied:", _BRANCHES, self._pointers)
        return self._generator.sample(asked, 3 * missing, "implied:", self._pointers)

    def _varied(self, written: Sequence[Question], taken: Sequence[Question]) -> list[Question]:
        """The written questions, less those that put a taken or an earlier one in other words."""
        questions = [*taken, *written]
        vectors = self._embedder.embed([question.text for question in questions])
        kept = list(range(len(taken)))
        for place in range(len(taken), len(questions)):
            if all(vectors[place] @ vectors[other] < _PARAPHRASE for other in kept):
                kept.append(place)
        return [questions[place] for place in kept[len(taken) :]]

    def _chosen(self, claim: Claim, written: Sequence[Question]) -> list[Question]:
        core = covering(claim, [question for question in written if question.kind == "literal"])
        patterns = implied_questions(claim)
        # A question that keeps close to the claim's matter is the likeliest to be one worth asking.
        ranked = sorted(written, key=lambda question: abs(share_within(question.text, claim.text) - 0.55))
        details = detail_questions(claim)
        others = zip_longest(patterns, self._varied(ranked, [*core, *details, *patterns[:2]]))
        return choose(claim, core, [*details, *filter(None, chain(*others))])

    def decompose(self, claim: Claim, context: Sequence[str] = ()) -> list[Question]:
        """The claim's questions."""
        worded = len(keys(claim.text)) >= 2
        written = admitted(claim, self._written(claim)) if worded else []
        chosen = self._chosen(claim, written)
        for attempt in range(_ROUNDS * worded):
            if (missing := (claim.count or 0) - len(chosen)) <= 0:
                break
            written += admitted(claim, self._more(claim, missing, attempt))
            chosen = self._chosen(claim, written)
        return filled_up(claim, chosen)

    def follow_up(self, claim: Claim, asked: Sequence[Question], context: Sequence[str]) -> list[Question]:
        """Questions that the evidence found so far suggests, then patterns that there was no room for."""
        written: list[Question] = []
        if context and "multiple-justify" in self._generator.recipe.variants:
            start = f"{write_list((question.kind, question.text) for question in asked[:2])} implied:"
            texts = self._generator.branches(
                prompt(claim, "multiple-justify", context), start, _BRANCHES, self._pointers
            )
            written = [question for question in admitted(claim, texts, context) if question.kind == "implied"]
        return distinct([*self._varied(written, asked), *implied_questions(claim)], "en", asked)[:FOLLOW_UPS]

    def warning(self, claim: Claim) -> str | None:
        """There is nothing to add for English."""
        return None
