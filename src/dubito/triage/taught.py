"""What sort of text this is, by the language model with the adapter that is taught to tell."""

from pathlib import Path
from typing import Literal, get_args

from dubito.lexicon import LANGUAGES
from dubito.models.language import LanguageModel, Prompt
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.runtime import softmax
from dubito.triage.kinds import Kind
from dubito.triage.reading import read

ADAPTER = Adapter(Path(__file__).with_name("adapter"))

Sort = Literal[Kind, "speaker", "time", "debunk", "question"]
"""The small model's kinds, with its claims parted further. `speaker` and `time` need to know who spoke, or when."""
SORTS: tuple[Sort, ...] = get_args(Sort)

_CHARACTERS = 400


def is_taught(model: LanguageModel, language: str) -> bool:
    """Whether the adapter fits the model, and knows the language."""
    return language in LANGUAGES and model.is_open and model.fingerprint == ADAPTER.model


def request(text: str, language: str) -> Request:
    """What the adapter scores."""
    return Request.of(_prompt(), _given(text, language))


def sorts(model: LanguageModel, text: str, language: str) -> dict[Sort, float]:
    """The chance of each of `SORTS`. The model must be one that `is_taught`."""
    logits = model.scores(_prompt(), _given(text, language), ADAPTER)[0]
    return dict(zip(SORTS, softmax(logits[None])[0].tolist(), strict=True))


def stands_alone(model: LanguageModel, text: str, language: str) -> bool:
    """Whether the adapter finds a claim that needs no other words, nor its speaker or date. False if it cannot tell."""
    return is_taught(model, language) and sorts(model, text, language)["claim"] > 1 / 2


def _prompt() -> Prompt:
    return Prompt.load(__package__, "sorting")


def _given(text: str, language: str) -> dict[str, str]:
    """Attention looks only back, so a question follows, whose words see the whole text."""
    cleaned = " ".join(each.text for each in read(text[:_CHARACTERS], language))
    return {"Text": cleaned or "-", "Question": _prompt().tasks["sort"]}
