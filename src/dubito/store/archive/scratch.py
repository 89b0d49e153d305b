"""Where an import keeps its entries and vectors until it writes."""

import sqlite3
from collections.abc import Iterable, Iterator

import numpy as np

from dubito.models.protocols import Embedder, Floats
from dubito.progress import track
from dubito.records import Entry
from dubito.store.batching import BATCH

_FIRST_CHUNK = 256  # The progress bar appears only after it.


class Scratch:
    """A nameless temporary file, so even a kill leaves nothing behind."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("")
        self._file.executescript(
            "CREATE TABLE entries (id TEXT UNIQUE, entry TEXT);"
            "CREATE TABLE claims (number INTEGER PRIMARY KEY, claim TEXT UNIQUE);"
            "CREATE TABLE vectors (number INTEGER PRIMARY KEY, vector BLOB)"
        )

    def fill(self, entries: Iterable[Entry]) -> int:
        """Take in entries, keeping the last of each id. Returns how many were given."""
        keep_last = "INSERT INTO entries VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET entry = excluded.entry"
        return max(self._file.executemany(keep_last, ((e.id, e.model_dump_json()) for e in entries)).rowcount, 0)

    def entries(self) -> Iterator[Entry]:
        """In the order in which their ids first came."""
        rows = self._file.execute("SELECT entry FROM entries ORDER BY rowid")
        return (Entry.model_validate_json(row[0]) for row in rows)

    def want(self, claims: Iterable[str]) -> None:
        """Note claims that need a vector."""
        self._file.executemany("INSERT OR IGNORE INTO claims (claim) VALUES (?)", zip(claims))

    def embed(self, embedder: Embedder) -> None:
        """Embed each claim noted, once."""
        total = self._file.execute("SELECT count(*) FROM claims").fetchone()[0]
        self._file.executemany("INSERT INTO vectors VALUES (?, ?)", track(self._embedded(embedder), "Embedding", total))

    def vector(self, claim: str) -> Floats | None:
        """The vector of a claim that was noted."""
        query = "SELECT vector FROM claims JOIN vectors USING (number) WHERE claim = ?"
        row = self._file.execute(query, (claim,)).fetchone()
        return np.frombuffer(row[0], np.float32) if row else None

    def close(self) -> None:
        """Delete the file."""
        self._file.close()

    def _embedded(self, embedder: Embedder) -> Iterator[tuple[int, bytes]]:
        rows, size = self._file.execute("SELECT number, claim FROM claims ORDER BY number"), _FIRST_CHUNK
        while chunk := rows.fetchmany(size):
            numbers, claims = zip(*chunk, strict=True)
            yield from zip(numbers, (row.tobytes() for row in embedder.embed(claims).astype(np.float32)), strict=True)
            size = BATCH
