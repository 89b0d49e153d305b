"""Numbered texts, found by words and by meaning. The archive has one index and the library another."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.models.protocols import Embedder, Floats
from dubito.store.batching import batched
from dubito.store.databases.database import Database
from dubito.store.schema import LENGTH_LIMIT, IndexTables, State
from dubito.store.search.words import best, terms

_MOST_PENDING_TERMS = 200_000


class Item(NamedTuple):
    """What is indexed under one number."""

    number: int
    text: str
    vector: Floats


class IndexWriter:
    """Keeps an index's items, postings and counts in step, for one write transaction."""

    def __init__(self, database: Database, connection: sa.Connection, tables: IndexTables) -> None:
        self.state = State.load(connection.execute, tables.collection)
        self._database = database
        self._connection = connection
        self._tables = tables
        self._holders: Counter[str] = Counter()
        self._written = 0

    def take_numbers(self, count: int = 1) -> int:
        """The first of `count` fresh numbers in a row."""
        self.state.last_number += count
        return self.state.last_number - count + 1

    def put(self, items: Sequence[Item]) -> None:
        """Index items whose numbers are not in use."""
        rows, postings = [], []
        for number, text, vector in items:
            held = terms(text)[: LENGTH_LIMIT - 1]
            repeats = Counter(held)
            rows.append((number, " ".join(held), np.ascontiguousarray(vector, "<f4")))
            postings += [(term, number, count, len(held)) for term, count in repeats.items()]
            self._holders.update(repeats.keys())
            self.state.total_length += len(held)
            self.state.dimensions = len(vector)
        self._database.append(self._connection, self._tables.items, rows)
        self._database.append(self._connection, self._tables.postings, sorted(postings, key=itemgetter(0)))
        self.state.size += len(items)
        self._written += len(items)
        if len(self._holders) > _MOST_PENDING_TERMS:
            self._save_holders()

    def drop(self, numbers: Iterable[int]) -> None:
        """Take items out."""
        items, postings = self._tables.items, self._tables.postings
        one_posting = sa.and_(postings.c.term == sa.bindparam("t"), postings.c.number == sa.bindparam("n"))
        for batch in batched(numbers):
            rows = self._connection.execute(sa.select(items.c.number, items.c.terms).where(items.c.number.in_(batch)))
            held = {row.number: row.terms.split() for row in rows}
            if pairs := [{"t": term, "n": number} for number in held for term in set(held[number])]:
                self._connection.execute(postings.delete().where(one_posting), pairs)
            self._connection.execute(items.delete().where(items.c.number.in_(batch)))
            self._holders.subtract(pair["t"] for pair in pairs)
            self.state.total_length -= sum(map(len, held.values()))
            self.state.size -= len(held)
            self.state.rewrites += 1

    def finish(self) -> None:
        """Write the counts."""
        self._save_holders()
        self.state.revision = secrets.token_hex(8)
        self.state.save(self._connection)
        self._database.tune(self._connection, self._tables, self.state, self._written)

    def _save_holders(self) -> None:
        table = self._tables.terms
        for batch in batched(sorted(term for term, change in self._holders.items() if change)):
            these = table.c.term.in_(batch)
            before = {row.term: row.holders for row in self._connection.execute(sa.select(table).where(these))}
            self._connection.execute(table.delete().where(these))
            after = [(term, before.get(term, 0) + self._holders[term]) for term in batch]
            self._database.append(self._connection, table, [row for row in after if row[1]])
        self._holders.clear()


class Index:
    """Refuses to mix the vectors of two embedding models."""

    def __init__(self, database: Database, tables: IndexTables, embedder: Embedder, remedy: str) -> None:
        self.database = database
        self.tables = tables
        self.embedder = embedder
        self._remedy = remedy

    def state(self) -> State:
        """The state as of now."""
        return State.load(self.database.rows, self.tables.collection)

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
            for batch in batched(numbers)
            for row in connection.execute(sa.select(item.number, item.vector).where(item.number.in_(batch)))
        }

    def search(self, connection: sa.Connection, text: str, vector: Floats, k: int) -> dict[int, float]:
        """The cosine of each of the `k` best items by words and the `k` best by vector, highest first."""
        state = State.load(connection.execute, self.tables.collection)
        if not state.size or k < 1:
            return {}
        self.require_embedder(state)
        vector, k = np.asarray(vector, np.float32), min(k, state.size)
        by_words = best(connection, self.tables, state, text, k) if text else []
        near = self.database.readable().nearest(connection, self.tables.items, state, vector, k)
        cosines = {n: float(stored @ vector) for n, stored in self.vectors(connection, {*by_words, *near}).items()}
        ranked = sorted(cosines, key=lambda number: (-cosines[number], number))
        kept = {*ranked[:k], *by_words}
        return {number: cosines[number] for number in ranked if number in kept}
