"""What kind of sentence this is: a softmax over its embedding and its wording, fitted on Dubito's own sentences."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, takewhile
from typing import Literal, get_args

import numpy as np
import regex

from dubito.models.linear import load_fitted
from dubito.models.protocols import Embedder
from dubito.models.runtime import softmax
from dubito.records import Record
from dubito.text.boundaries import is_verb
from dubito.text.words import fold, stop_words, word_set

Kind = Literal["claim", "minor", "leaning", "opinion", "pleasantry", "topic", "open_question", "commentary"]
"""A `minor` fact is an anecdote, a plan or housekeeping. A `leaning` one makes sense only after other words."""
KINDS: tuple[Kind, ...] = get_args(Kind)
Chances = dict[Kind, float]

_WORD = regex.compile(r"\p{L}+|\d[\d.,]*\d|\d|[:?]|--|—|…|\.\.\.")
_OPENING, _SHORT = 3, 5


class Kinds(Record):
    """What `dubito train kinds` writes. Each list of weights has one for each of `KINDS`."""

    bias: list[float]
    terms: dict[str, list[float]]
    meaning: list[list[float]]

    def chances(self, texts: Sequence[str], language: str, embedder: Embedder) -> list[Chances]:
        """For each sentence."""
        if not texts:
            return []
        start = np.array(self.bias)
        worded = [
            sum((weight * np.array(self.terms.get(term, 0.0)) for term, weight in terms(text, language).items()), start)
            for text in texts
        ]
        logits = embedder.embed(texts) @ np.array(self.meaning) + worded
        return [dict(zip(KINDS, row, strict=True)) for row in softmax(logits).tolist()]


@cache
def shipped() -> Kinds:
    """The weights go with the default embedder."""
    return load_fitted(Kinds, __package__, "kinds", None)


def _shape(typed: Sequence[str], at: int, language: str) -> str:
    """A word of grammar stands for itself, and any other for its class, so that no subject matter is learnt."""
    word = "è" if typed[at] in ("è", "È") else fold(typed[at])
    if word[0].isdigit():
        return "FIGURE"
    if word in stop_words(language) or word == "è" or not word.isalpha():
        return word
    if is_verb(word, language):
        return "VERB"
    if at and typed[at][0].isupper():
        return "NAME"
    return "-" + next((end for end in ("ing", "ed", "s", "ono", "ano", "re") if word.endswith(end)), "")


def terms(text: str, language: str) -> dict[str, float]:
    """An embedding blurs grammar: how a sentence opens and ends, its length, and its small words.

    The words of a long sentence count for less each, or their sum would drown its opening.
    """
    typed = _WORD.findall(text)
    shapes = [_shape(typed, at, language) for at in range(len(typed))]
    pronouns = word_set("triage", language, "pronouns")
    anywhere = [*shapes, *map(" ".join, pairwise(shapes)), *map(fold, typed)]
    whole = [f"opens {shapes[:count]}" for count in range(1, _OPENING + 1)]
    whole += [f"early {shape}" for shape in shapes[:_OPENING]]
    whole += [f"before any name {shape}" for shape in takewhile("NAME".__ne__, shapes) if shape in pronouns]
    whole += [f"ends {shapes[-1:]}", f"asks {'?' in typed} {shapes[:1]}", f"lower case {text[:1].islower()}"]
    whole += [f"length {min(round(2 * math.log2(len(typed) + 1)), 9)}"]
    return dict.fromkeys(anywhere, min(1.0, math.sqrt(_SHORT / max(len(typed), 1)))) | dict.fromkeys(whole, 1.0)
