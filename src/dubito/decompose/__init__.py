"""From a claim to the yes/no questions that settle it."""

from functools import partial
from importlib.resources import files
from pathlib import Path

from dubito.decompose.chat import ChatDecomposer
from dubito.decompose.examples import Example, parse_examples
from dubito.decompose.literal import from_texts
from dubito.decompose.mixed import MixedDecomposer
from dubito.decompose.paper import PaperDecomposer
from dubito.decompose.protocol import Decomposer
from dubito.decompose.routing import ByLanguage
from dubito.decompose.rules import RuleDecomposer
from dubito.errors import InputError
from dubito.ingest.files import decode, read_bytes
from dubito.models import Models
from dubito.models.chat import ChatClient
from dubito.records import Method
from dubito.settings import Settings
from dubito.settings.questions import QuestionSettings

__all__ = ["Decomposer", "build_decomposer", "from_texts", "read_examples"]


def read_examples(path: Path) -> list[Example]:
    """The claims and questions in a JSON Lines file."""
    return parse_examples(decode(read_bytes(path), str(path)), str(path))


def _chat(settings: QuestionSettings, models: Models) -> ChatDecomposer:
    if not settings.chat_url:
        raise InputError("The chat decomposer has no server. Set DUBITO_QUESTIONS__CHAT_URL or questions.chat_url.")
    key = settings.chat_key.get_secret_value() if settings.chat_key else None
    client = ChatClient(settings.chat_url, settings.chat_model, key)
    examples = settings.chat_examples or Path(str(files(__name__) / "demonstrations.jsonl"))
    return ChatDecomposer(client, models.embedder, partial(read_examples, examples))


def build_decomposer(settings: Settings, models: Models, method: Method = "default") -> Decomposer:
    """The decomposer that the settings name. The paper's method is its best generator, *multiple*."""
    own = settings.questions
    name = "multiple" if method == "paper" and own.decomposer == "default" else own.decomposer
    if name == "rules":
        return RuleDecomposer()
    if name == "chat":
        return _chat(own, models)
    generator = models.generator(own.adapter)
    english: Decomposer = (
        MixedDecomposer(generator, models.embedder) if name == "default" else PaperDecomposer(generator, name)
    )
    return ByLanguage(english, _chat(own, models) if own.chat_url else RuleDecomposer(), name != "default")
