"""What kind of text this is, by the language model with the adapter that is taught to tell."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from dubito.models.language import LanguageModel, Prompt
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.runtime import softmax
from dubito.triage.kinds import Kind
from dubito.triage.reading import Sentence

ADAPTER = Adapter(Path(__file__).with_name("adapter"))

Sort = Literal[Kind, "speaker", "time", "debunk", "question"]
"""The small model's kinds, with its claims parted further. `speaker` and `time` need to know who spoke, or when."""
SORTS: tuple[Sort, ...] = get_args(Sort)


def is_taught(model: LanguageModel) -> bool:
    """Whether the adapter fits the model."""
    return model.is_open and model.fingerprint == ADAPTER.model


def request(sentences: Sequence[Sentence]) -> Request:
    """What the adapter scores."""
    return Request.of(_prompt(), _given(sentences))


def sorts(model: LanguageModel, sentences: Sequence[Sentence]) -> dict[Sort, float]:
    """The chance of each of `SORTS`, for the sentences as one text."""
    logits = model.scores(_prompt(), _given(sentences), ADAPTER)[0]
    return dict(zip(SORTS, softmax(logits[None])[0].tolist(), strict=True))


def _prompt() -> Prompt:
    return Prompt.load(__package__, "sorting")


def _given(sentences: Sequence[Sentence]) -> dict[str, str]:
    """Attention looks only back, so a question follows, whose words see the whole text."""
    return {"Text": " ".join(each.text for each in sentences), "Question": _prompt().tasks["sort"]}
