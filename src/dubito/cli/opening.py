"""What a command works with: the store, the models, or a checker. Each is imported only when it is asked for."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dubito.checker import Checker
    from dubito.models import Models
    from dubito.models.protocols import Embedder
    from dubito.records import Method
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


def configured_models() -> "Models":
    """The models that the settings name."""
    from dubito.models import Models
    from dubito.settings import load_settings

    return Models(load_settings().models)


def empty_checker(
    method: "Method" = "default", profile: str | None = None, implied: bool | None = None, **evidence: Any
) -> "AbstractContextManager[Checker]":
    """A checker with no archive and no outside source."""
    from dubito.lab.training.queries import scratch_checker
    from dubito.models import Models
    from dubito.settings import load_settings

    settings = load_settings(profile=profile, evidence=evidence, questions={"implied": implied}, sources={"use": []})
    return scratch_checker([], settings, Models(settings.models), method)
