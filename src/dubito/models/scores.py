"""Model outputs kept by content, so that no text is scored twice."""

import sqlite3
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from dubito.errors import InputError
from dubito.private import create_private

_KEPT_IN_MEMORY = 20_000


class ScoreCache:
    """Outputs under a hash of model and text. In memory the newest are kept; in a file, all."""

    def __init__(self, path: Path | None) -> None:
        self._bounded = path is None
        self._lock = threading.Lock()
        try:
            if path:
                create_private(path)
            self._db = sqlite3.connect(path or ":memory:", timeout=60, check_same_thread=False)
            self._db.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
                "CREATE TABLE IF NOT EXISTS scores (key BLOB UNIQUE, value BLOB)"
            )
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"Cannot use {path} as a score cache ({error}). Set models.score_cache anew.") from error

    def find(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """Those of `keys` that are known."""
        with self._lock:
            query = "SELECT key, value FROM scores WHERE key = ?"
            return dict(row for key in keys for row in self._db.execute(query, (key,)))

    def keep(self, values: Mapping[bytes, bytes]) -> None:
        """Remember new outputs."""
        with self._lock, self._db:
            self._db.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", values.items())
            if self._bounded:
                self._db.execute(
                    "DELETE FROM scores WHERE rowid <= (SELECT max(rowid) FROM scores) - ?", (_KEPT_IN_MEMORY,)
                )
