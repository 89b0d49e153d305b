from contextlib import closing

import pytest

from dubito.store import Store


class Watched:
    """The real embedder, with a record of what it was asked for."""

    def __init__(self, embedder):
        self._embedder, self.name, self.texts = embedder, embedder.name, []

    def embed(self, texts):
        self.texts += texts
        return self._embedder.embed(texts)


@pytest.fixture
def embedder(models):
    return Watched(models.embedder)


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """Where no store is yet, on each database."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else str(tmp_path / "new" / "a #1%?.db")


@pytest.fixture
def store(location, embedder):
    with closing(Store(location, embedder)) as store:
        yield store
