"""The store, for the commands that need no checker."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dubito.models.protocols import Embedder
    from dubito.settings import Settings
    from dubito.store import Store


@contextmanager
def opened(
    archive: str | None, *, reading: bool = False, device: str | None = None, ray: str | None = None
) -> Iterator[tuple["Settings", "Store"]]:
    """The settings and the store, which embeds on the cluster at `ray` if one is given."""
    from dubito.models import Models
    from dubito.settings import load_settings
    from dubito.store import Store

    settings = load_settings(archive=archive, models={"device": device})
    with ExitStack() as stack:
        embedder: Embedder = Models(settings.models).embedder
        if ray:
            from dubito.batch.cluster import Cluster, ClusterEmbedder

            embedder = ClusterEmbedder(embedder.name, stack.enter_context(closing(Cluster(ray, settings.models))))
        store = stack.enter_context(closing(Store(settings.archive, embedder)))
        if not store.exists and reading:
            print(f"There is no archive at {store.name} yet, so it counts as empty.", file=sys.stderr)
        yield settings, store
