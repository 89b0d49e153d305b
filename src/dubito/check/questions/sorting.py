"""Whether a part of a claim is a fact that stands alone, a mere remark, or a piece cut from its sentence."""

from collections.abc import Callable, Sequence
from typing import Literal

from dubito.errors import ReplyError
from dubito.models.language import LanguageModel, Prompt
from dubito.text.numbers.quantities import quantities

Sort = Literal["fact", "remark", "incomplete"]
Spotter = Callable[[Sequence[str], str], list[float]]
"""The chance that each sentence, in a language, is a factual claim."""

# The spotter's chance from which the language model is not asked.
_PLAINLY_A_FACT = 0.55
# A part that is left out is not checked, so the model has to be sure.
_SURELY_A_REMARK = 0.8
_HARDLY_A_FACT = 0.25


def is_plainly_a_fact(statement: str, language: str, spotter: Spotter) -> bool:
    """By the spotter alone."""
    return spotter([statement], language)[0] >= _PLAINLY_A_FACT


def sort_of(statement: str, language: str, model: LanguageModel, spotter: Spotter) -> Sort:
    """A fact if it has a figure, and in doubt."""
    if quantities(statement, language) or is_plainly_a_fact(statement, language, spotter):
        return "fact"
    try:
        chances = model.ask(Prompt.load(__package__, "sorting"), {"Sentence": statement}).chances["kind"]
    except ReplyError:
        return "fact"
    if chances["remark"] >= _SURELY_A_REMARK:
        return "remark"
    return "incomplete" if chances["fact"] < _HARDLY_A_FACT else "fact"
