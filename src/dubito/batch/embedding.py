"""Embedding for an import, here or on a Ray cluster. Either way only this process writes to the store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

import numpy as np

from dubito.batch.cluster import Cluster
from dubito.models import Models
from dubito.models.protocols import Embedder, Floats
from dubito.settings.models import ModelSettings
from dubito.store.pages import pages

_TASKS_A_WORKER = 2


class ClusterEmbedder:
    """Shares each call out among the workers."""

    def __init__(self, name: str, cluster: Cluster) -> None:
        self.name = name
        self._tasks = _TASKS_A_WORKER * cluster.workers
        self._submit = cluster.job(partial(_load, cluster.models))

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit-length row a text."""
        waits = [self._submit(share) for share in pages(texts, len(texts) // self._tasks + 1)]
        return np.concatenate([wait() for wait in waits]) if waits else np.zeros((0, 0), np.float32)


def _load(settings: ModelSettings) -> Callable[[Sequence[str]], Floats]:
    return Models(settings).embedder.embed


@contextmanager
def embedder(settings: ModelSettings, ray: str | None = None) -> Iterator[Embedder]:
    """The embedder of `settings`, run on the cluster at `ray` if one is given."""
    local = Models(settings).embedder
    if not ray:
        yield local
        return
    with closing(Cluster(ray, settings)) as cluster:
        yield ClusterEmbedder(local.name, cluster)
