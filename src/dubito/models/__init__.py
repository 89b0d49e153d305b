"""The neural models. None is loaded before it is needed."""

import sys
from pathlib import Path

import psutil

from dubito.models.encoders import CrossEncoder, Entailer, SentenceEmbedder
from dubito.models.generator import Generator
from dubito.models.language import LanguageModel
from dubito.models.language.gguf import GgufRuntime
from dubito.models.language.model import Runtime
from dubito.models.language.native.runtime import NativeRuntime
from dubito.models.language.server import ServerRuntime
from dubito.models.network import Network
from dubito.models.scores import ScoreCache
from dubito.models.speech import Transcriber
from dubito.settings.models import ModelSettings

_BRIEF, _LONG_BRIEF = 800, 2500
_LARGE_FILE = 4 * 10**9
# In tokens: the instructions, the demonstrations and the reply.
_BESIDE_THE_BRIEF = 2000


def _runtime(settings: ModelSettings, brief_tokens: int) -> Runtime:
    named, key = settings.language, settings.language_key
    if "://" in named:
        return ServerRuntime(named, settings.language_name, key.get_secret_value() if key else None)
    allowed = len(getattr(psutil.Process(), "cpu_affinity", list)()) or sys.maxsize
    threads = settings.threads or min(psutil.cpu_count(logical=False) or 1, allowed)
    if named.lower().endswith(".gguf"):
        # Italian takes half as many tokens again as the brief's size counts.
        return GgufRuntime(named, threads, brief_tokens * 3 // 2 + _BESIDE_THE_BRIEF)
    return NativeRuntime(named, threads)


class Models:
    """The models that the stages share. Safe to use from several threads."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._cache = cache = ScoreCache(settings.score_cache)
        self.embedder = SentenceEmbedder(Network(settings.embedder, "embed", settings, cache))
        self.entailer = Entailer(Network(settings.entailer, "classify", settings, cache))
        self.reranker = CrossEncoder(Network(settings.reranker, "classify", settings, cache))
        # The spotter's weights go with the default embedder, whichever one the archive uses.
        default = ModelSettings().embedder
        own = settings.embedder == default
        self.spotting = self.embedder if own else SentenceEmbedder(Network(default, "embed", settings, cache))
        self.transcriber = Transcriber(settings)
        self._generators: dict[Path | None, Generator] = {}
        self.language = LanguageModel(_runtime(settings, self.brief_tokens), cache)

    def generator(self, adapter: Path | None = None) -> Generator:
        """T5 with an adapter, by default the shipped one."""
        return self._generators.setdefault(adapter, Generator(adapter, self.settings))

    @property
    def brief_tokens(self) -> int:
        """How much evidence the language model reads for a claim. A server's still fits a context of 4,096 tokens."""
        named, file = self.settings.language, Path(self.settings.language).expanduser()
        large = "://" in named or (file.is_file() and file.stat().st_size > _LARGE_FILE)
        return self.settings.brief_tokens or (_LONG_BRIEF if large else _BRIEF)

    @property
    def names(self) -> list[str]:
        """The three encoders with their revisions. Loads nothing."""
        return [encoder.network.identity for encoder in (self.embedder, self.entailer, self.reranker)]
