"""Exact vector search over a copy in memory, kept in step with the file."""

import threading
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from dubito.models.protocols import Floats
from dubito.store.schema import State

_BLOCK_ROWS = 4096


class _Block(NamedTuple):
    numbers: NDArray[np.int64]
    vectors: Floats


class Matrix:
    """The vectors of one collection. After an append only the last block and the new rows are read."""

    def __init__(self) -> None:
        self._blocks: list[_Block] = []
        self._state: State | None = None
        self._lock = threading.Lock()

    def nearest(self, connection: sa.Connection, items: sa.Table, state: State, vector: Floats, k: int) -> list[int]:
        """The numbers of the `k` nearest items in the connection's snapshot. The lower number wins a tie."""
        with self._lock:
            blocks = self._catch_up(connection, items, state)
        numbers = np.concatenate([block.numbers for block in blocks])
        # Not BLAS: its threads spin on after the product and slow the model that runs next.
        cosines = np.concatenate([np.einsum("ij,j->i", block.vectors, vector) for block in blocks])
        return list(numbers[top(cosines, k)].tolist())

    def _catch_up(self, connection: sa.Connection, items: sa.Table, state: State) -> list[_Block]:
        known = self._state
        if known == state:
            return self._blocks
        appended = known is not None and known.rewrites == state.rewrites and known.last_number <= state.last_number
        blocks = self._blocks[:-1] if appended else []
        self._blocks, self._state = [], None  # Frees the old copy before the new one is read.
        after = int(blocks[-1].numbers[-1]) if blocks else 0
        rows = connection.exec_driver_sql(
            f"SELECT number, vector FROM {items.name} WHERE number > ? ORDER BY number", (after,)
        )
        for page in rows.partitions(_BLOCK_ROWS):
            numbers, vectors = zip(*page, strict=True)
            blocks.append(_Block(np.array(numbers), np.frombuffer(b"".join(vectors), "<f4").reshape(len(page), -1)))
        self._blocks, self._state = blocks, state
        return blocks


def top(scores: NDArray[Any], k: int) -> NDArray[np.intp]:
    """The places of the `k` highest scores, highest first. The earlier place wins a tie, so results repeat."""
    cut = max(len(scores) - k, 0)
    best = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return best[np.argsort(-scores[best], kind="stable")[:k]]
