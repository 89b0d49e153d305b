"""A copy of a SQLite store for another machine to search. Locks cannot be trusted on a shared folder."""

import sqlite3
from contextlib import closing
from pathlib import Path

from dubito.errors import ArchiveError
from dubito.store import migrations, schema
from dubito.store.databases.database import Database
from dubito.store.databases.postgres import Postgres
from dubito.store.databases.sqlite import Sqlite

MAX_SNAPSHOT_BYTES = 1_000_000_000

_SEARCHED = (
    schema.collections.name,
    schema.entries.name,
    migrations.VERSION_TABLE,
    schema.archive_index.collection,
    schema.library_index.collection,
)


def portable(database: Database) -> str | bytes:
    """A server's URL, or the bytes of a `Snapshot`. Cases and users stay behind."""
    if not database.exists():
        return b""
    if isinstance(database, Postgres):
        return database.location
    with database.read() as connection, closing(sqlite3.connect(":memory:")) as copy:
        size = connection.exec_driver_sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        if size.scalar_one() > MAX_SNAPSHOT_BYTES:
            raise ArchiveError(
                f"{database.name} is over {MAX_SNAPSHOT_BYTES // 10**6:,} MB, too much to send to every worker. "
                "Put it on a PostgreSQL server with `dubito archive move`."
            )
        connection.connection.backup(copy)
        for (table,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if not table.startswith((*_SEARCHED, "sqlite_")):
                copy.execute(f'DROP TABLE "{table}"')
        copy.execute("VACUUM")  # Wipes what was dropped, and ends log mode, which memory cannot have.
        return copy.serialize()


class Snapshot(Sqlite):
    """Read-only and in memory, so nothing is left on the machine. No bytes make a store that does not exist."""

    def __init__(self, image: bytes) -> None:
        super().__init__(Path("the driver's store"))
        self._image = image

    def _absent(self) -> bool:
        return not self._image

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        connection.deserialize(self._image)
        connection.execute("PRAGMA query_only=ON")
        return connection
