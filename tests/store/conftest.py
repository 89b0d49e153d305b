import os
import secrets
from contextlib import closing

import pytest
import sqlalchemy as sa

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


@pytest.fixture
def postgres():
    """The URL of a new, empty database."""
    server = os.environ.get("DUBITO_TEST_POSTGRES")
    if not server:
        pytest.skip("DUBITO_TEST_POSTGRES is not set: see .ci/postgres")
    import psycopg

    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield sa.make_url(server).set(database=name).render_as_string(hide_password=False)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    """Where no store is yet, on each database."""
    return request.getfixturevalue("postgres") if request.param == "postgres" else str(tmp_path / "new" / "a #1%?.db")


@pytest.fixture
def store(location, embedder):
    with closing(Store(location, embedder)) as store:
        yield store
