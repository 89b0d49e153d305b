"""The neural models. None is loaded before it is needed."""

from dubito.models.encoders import CrossEncoder, NliEntailer, SentenceEmbedder
from dubito.models.network import Network
from dubito.models.scores import ScoreCache
from dubito.settings.models import ModelSettings


class Models:
    """The encoders that the stages share. Safe to use from several threads."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        cache = ScoreCache(settings.score_cache)
        self.embedder = SentenceEmbedder(Network(settings.embedder, "embed", settings, cache))
        self.entailer = NliEntailer(Network(settings.entailer, "classify", settings, cache))
        self.reranker = CrossEncoder(Network(settings.reranker, "classify", settings, cache))

    @property
    def names(self) -> list[str]:
        """The three models with their revisions. Loads nothing."""
        return [encoder.network.identity for encoder in (self.embedder, self.entailer, self.reranker)]
