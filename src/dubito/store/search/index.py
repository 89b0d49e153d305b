"""Numbered texts, found by words and by meaning. The archive has one index and the library another."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.models.protocols import Embedder, Floats
from dubito.store.databases.database import Database
from dubito.store.pages import pages
from dubito.store.schema import IndexTables
from dubito.store.search import bm25
from dubito.store.search.index_writer import IndexWriter
from dubito.store.state import State


class Index:
    """Refuses to mix the vectors of two embedding models."""

    def __init__(self, database: Database, tables: IndexTables, embedder: Embedder, remedy: str) -> None:
        self.database = database
        self.tables = tables
        self.embedder = embedder
        self._remedy = remedy

    def state(self) -> State:
        """The state as of now."""
        if not self.database.exists():
            return State(self.tables.collection)
        with self.database.read() as connection:
            return State.load(connection, self.tables.collection)

    def require_embedder(self, state: State) -> None:
        """Raise `ArchiveError` if the vectors here are another model's."""
        if state.size and state.embedder != self.embedder.name:
            raise ArchiveError(
                f"The {state.name} in {self.database.name} was embedded with {state.embedder}, not "
                f"{self.embedder.name}. Set DUBITO_MODELS__EMBEDDER to the former, or {self._remedy}."
            )

    @contextmanager
    def writing(self, connection: sa.Connection) -> Iterator[IndexWriter]:
        """Change the index within a write transaction."""
        writer = IndexWriter(self.database, connection, self.tables)
        yield writer
        writer.finish()

    def claim_for_embedder(self, state: State) -> None:
        """Record the model whose vectors are about to be put in."""
        self.require_embedder(state)
        state.embedder = self.embedder.name

    def vectors(self, connection: sa.Connection, numbers: Iterable[int]) -> dict[int, Floats]:
        """The stored vectors of these items."""
        item = self.tables.items.c
        return {
            row.number: row.vector
            for page in pages(numbers)
            for row in connection.execute(sa.select(item.number, item.vector).where(item.number.in_(page)))
        }

    def search(self, connection: sa.Connection, text: str, vector: Floats, k: int) -> dict[int, float]:
        """The cosine of each of the `k` best items by words and the `k` best by vector, highest first."""
        state = State.load(connection, self.tables.collection)
        if not state.size or k < 1:
            return {}
        self.require_embedder(state)
        vector, k = np.asarray(vector, np.float32), min(k, state.size)
        by_words = bm25.best(connection, self.tables, state, text, k) if text else []
        near = self.database.readable().nearest(connection, self.tables.items, state, vector, k)
        cosines = {n: float(stored @ vector) for n, stored in self.vectors(connection, {*by_words, *near}).items()}
        ranked = sorted(cosines, key=lambda number: (-cosines[number], number))
        kept = {*ranked[:k], *by_words}
        return {number: cosines[number] for number in ranked if number in kept}
