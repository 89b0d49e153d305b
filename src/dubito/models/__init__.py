"""The neural models. None is loaded before it is needed."""

from pathlib import Path

from pydantic import SecretStr

from dubito.models.encoders import CrossEncoder, NliEntailer, SentenceEmbedder
from dubito.models.generator import Generator
from dubito.models.language import LanguageModel
from dubito.models.language.local import LocalRuntime
from dubito.models.language.server import ServerRuntime
from dubito.models.network import Network
from dubito.models.scores import ScoreCache
from dubito.models.speech import Transcriber
from dubito.settings.models import ModelSettings


class Models:
    """The models that the stages share. Safe to use from several threads."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._cache = cache = ScoreCache(settings.score_cache)
        self.embedder = SentenceEmbedder(Network(settings.embedder, "embed", settings, cache))
        self.entailer = NliEntailer(Network(settings.entailer, "classify", settings, cache))
        self.reranker = CrossEncoder(Network(settings.reranker, "classify", settings, cache))
        # The spotter's weights go with the default embedder, whichever one the archive uses.
        default = ModelSettings().embedder
        own = settings.embedder == default
        self.spotting = self.embedder if own else SentenceEmbedder(Network(default, "embed", settings, cache))
        self.transcriber = Transcriber(settings)
        self._generators: dict[Path | None, Generator] = {}
        self.language = (
            self.served(settings.language, settings.language_name, settings.language_key)
            if "://" in settings.language
            else LanguageModel(LocalRuntime(settings.language, settings.threads), cache)
        )

    def served(self, url: str, name: str, key: SecretStr | None) -> LanguageModel:
        """The model of an OpenAI-compatible server."""
        return LanguageModel(ServerRuntime(url, name, key.get_secret_value() if key else None), self._cache)

    def generator(self, adapter: Path | None = None) -> Generator:
        """T5 with an adapter, by default the shipped one."""
        return self._generators.setdefault(adapter, Generator(adapter, self.settings))

    @property
    def names(self) -> list[str]:
        """The three encoders with their revisions. Loads nothing."""
        return [encoder.network.identity for encoder in (self.embedder, self.entailer, self.reranker)]
