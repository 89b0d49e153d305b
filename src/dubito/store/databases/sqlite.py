"""A store in one file."""

import os
import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.models.protocols import Floats
from dubito.private import create_private
from dubito.store.databases.database import Database
from dubito.store.schema import IndexTables, State
from dubito.store.search.matrix import Matrix

WRITE_WAIT_SECONDS = 300
SCRUB_WAIT_SECONDS = 20
SMALLEST_DATABASE = 512  # SQLite takes some shorter files for empty databases, and would write over them

_REMEDIES = {
    sqlite3.SQLITE_BUSY: "Another program is writing to it: try again when that is done.",
    sqlite3.SQLITE_FULL: "Free some disk space and try again.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or import your files into a new archive.",
    sqlite3.SQLITE_ERROR: "Restore it from a backup, or import your files into a new archive.",
}
_CHECK_ACCESS = "Check that the file and its folder are yours to read and write, and that the disk has room."


class Sqlite(Database):
    """Write-ahead logging lets readers go on during a write. Vectors are searched exactly, in memory."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self.path = path
        self._matrices: defaultdict[str, Matrix] = defaultdict(Matrix)

    def append(self, connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
        """Hand the rows straight to the driver, which stores an array as its bytes."""
        if values := [tuple(row) for row in rows]:
            connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({','.join('?' * len(table.c))})", values)

    def nearest(self, connection: sa.Connection, items: sa.Table, state: State, vector: Floats, k: int) -> list[int]:
        """Compare with every vector."""
        return self._matrices[items.name].nearest(connection, items, state, vector, k)

    def tune(self, connection: sa.Connection, tables: IndexTables, state: State, written: int) -> None:
        """Nothing: every query follows a primary key."""

    def last_issued(self, connection: sa.Connection, table: sa.Table) -> int:
        """From SQLite's own table of counters."""
        return connection.scalar(sa.text("SELECT seq FROM sqlite_sequence WHERE name = :t"), {"t": table.name}) or 0

    def skip_to(self, connection: sa.Connection, table: sa.Table, issued: int) -> None:
        """In SQLite's own table of counters."""
        connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table.name,))
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table.name, issued))

    def scrub(self, tables: Sequence[sa.Table]) -> None:
        """The whole file is rebuilt, since earlier versions of a row may lie in any free space, and the log emptied."""
        try:
            with closing(self._connect()) as connection:
                connection.execute("VACUUM")
                connection.execute(f"PRAGMA busy_timeout={SCRUB_WAIT_SECONDS * 1000}")
                busy = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.Error as error:
            raise self._explain(error) from None
        if busy:
            raise ArchiveError(
                "It is erased, but its text stays in the store's file while another program is reading that. "
                "When that program has ended, erase any case, or restart Dubito."
            )

    def _copy(self, connection: sa.Connection, path: Path) -> Database:
        try:
            with closing(sqlite3.connect(path)) as copy:
                connection.connection.backup(copy)
        except sqlite3.Error as error:
            raise ArchiveError(
                f"Cannot copy {self.name} to read it ({error}). Set TMPDIR to a disk with room."
            ) from None
        return Sqlite(path)

    def _make_engine(self) -> sa.Engine:
        return sa.create_engine("sqlite://", creator=self._connect, poolclass=sa.QueuePool, max_overflow=-1)

    def _connect(self) -> sqlite3.Connection:
        # Reading a logged database takes two side files. A reader that may not write could not make them, or would
        # leave them behind read-only. With none there, nobody is writing.
        # Absence is asked first: asked second, a file that a rival created in between would pass for read-only.
        writable = os.access(self.path.parent, os.W_OK) and (not self.path.exists() or os.access(self.path, os.W_OK))
        frozen = not writable and not Path(f"{self.path}-wal").exists()
        connection = sqlite3.connect(
            self.path.as_uri() + ("?immutable=1" if frozen else ""),
            uri=True,
            timeout=WRITE_WAIT_SECONDS,
            isolation_level="IMMEDIATE",
            check_same_thread=False,
        )
        for setting in ("foreign_keys=ON", "synchronous=FULL", "journal_size_limit=8000000", "cache_size=-32000"):
            connection.execute(f"PRAGMA {setting}")
        return connection

    def _absent(self) -> bool:
        try:
            size = self.path.stat().st_size
        except FileNotFoundError:
            return True
        except (OSError, ValueError) as error:
            raise self._unreachable(error) from None
        if self.path.is_dir():
            raise ArchiveError(f"{self.name} is a folder, not an archive. Name a file, such as {self.path / 'a.db'}.")
        if 0 < size < SMALLEST_DATABASE or not self.path.is_file():
            raise self._foreign()
        return False

    def _prepare(self) -> None:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            create_private(self.path)
        except OSError as error:
            raise self._unreachable(error) from None

    def _begin_reading(self, connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def _begin_writing(self, connection: sa.Connection) -> None:
        # Every time, since a backup comes back without its log mode. The switch does not wait for locks by itself.
        deadline = time.monotonic() + WRITE_WAIT_SECONDS
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                break
            except sa.exc.OperationalError as error:
                if _code(error.orig) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _foreign(self) -> ArchiveError:
        return ArchiveError(
            f"{self.name} is not a Dubito archive. Give another path; a file of checks goes to `dubito archive import`."
        )

    def _unreachable(self, error: Exception) -> ArchiveError:
        cause = error.strerror if isinstance(error, OSError) else error
        return ArchiveError(f"Cannot use the archive {self.name} ({cause}). Give a path in a folder of yours.")

    def _explain(self, error: BaseException) -> ArchiveError:
        if _code(error) == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        remedy = _REMEDIES.get(_code(error), _CHECK_ACCESS)
        return ArchiveError(f"Cannot use the archive {self.name} ({error}). {remedy}")


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
