"""Opening, transactions and errors, as far as they are the same on SQLite and PostgreSQL."""

import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.models.protocols import Floats
from dubito.store import migrations
from dubito.store.schema import IndexTables, Row, State


class Database(ABC):
    """One place where a store is, or will be. Its `name` is fit to show: it holds no password."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._engine: sa.Engine | None = None
        self._current = False
        self._stand_in: Database | None = None
        self._opening = threading.RLock()

    @property
    def engine(self) -> sa.Engine:
        """Connects on first use."""
        with self._opening:
            if self._engine is None:
                self._engine = self._make_engine()
                # Also at exit, so that SQLite folds its log into the file and the file alone is the archive.
                weakref.finalize(self, self._engine.dispose)
            return self._engine

    def exists(self) -> bool:
        """Whether a store is here, of this release or an earlier one."""
        with self._opening:
            version = None if self._current else self._version()
            self._current = self._current or version == migrations.versions()[-1]
            return self._current or version is not None

    def create(self) -> None:
        """Make the store, or migrate one of an earlier release."""
        with self._opening, self._explaining():
            if not (self.exists() and self._current):
                self._migrate()
                self._current = True

    def readable(self) -> "Database":
        """This database or, until a write migrates it, a migrated temporary copy. So reading changes nothing."""
        with self._opening, self._explaining():
            if not self.exists() or self._current:
                return self
            if self._stand_in is None:
                folder = TemporaryDirectory(prefix="dubito-")
                weakref.finalize(self, folder.cleanup)
                with self._snapshot() as connection:
                    copy = self._copy(connection, Path(folder.name, "copy.db"))
                copy.create()
                self._stand_in = copy
            return self._stand_in

    def read(self) -> AbstractContextManager[sa.Connection]:
        """One snapshot of a store that exists. It never waits for a writer."""
        return self.readable()._snapshot()

    def rows(self, query: sa.Executable) -> Sequence[Row]:
        """What a query finds. A store that does not exist has nothing."""
        if not self.exists():
            return []
        with self.read() as connection:
            return connection.execute(query).all()

    def execute(self, *statements: sa.Executable) -> None:
        """Write, in one transaction."""
        with self.write() as connection:
            for statement in statements:
                connection.execute(statement)

    @contextmanager
    def _snapshot(self) -> Iterator[sa.Connection]:
        with self._explaining(), self.engine.connect() as connection:
            self._begin_reading(connection)
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction that holds the store's only write lock. Creates the store."""
        self.create()
        with self._explaining(), self.engine.connect() as connection:
            self._begin_writing(connection)
            yield connection
            connection.commit()

    def close(self) -> None:
        """Close the connections that are not in use."""
        if self._engine:
            self._engine.dispose()
        if self._stand_in:
            self._stand_in.close()

    def _version(self) -> str | None:
        if self._absent():
            return None
        with self._snapshot() as connection:
            tables = sa.inspect(connection).get_table_names()
            if not tables:
                return None
            if migrations.VERSION_TABLE not in tables:
                raise self._foreign()
            version = migrations.version(connection)
        if version not in migrations.versions():
            raise ArchiveError(f"{self.name} was written by a newer Dubito (schema {version}). Upgrade Dubito.")
        return version

    def _migrate(self) -> None:
        self._prepare()
        with self.engine.connect() as connection:
            # Alembic reads the version again under the lock, so of two racing processes one finds nothing to do.
            self._begin_writing(connection)
            migrations.upgrade(connection)
            connection.commit()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError:
            raise  # The caller's to handle: it knows which rule was broken.
        except sa.exc.DBAPIError as error:
            # Without its cause, whose text holds the statement and the user's data.
            raise self._explain(error.orig or error) from None

    @abstractmethod
    def append(self, connection: sa.Connection, table: sa.Table, rows: Iterable[Sequence[Any]]) -> None:
        """Insert many rows of whole numbers, text and vectors, in the order of the table's columns."""

    @abstractmethod
    def nearest(self, connection: sa.Connection, items: sa.Table, state: State, vector: Floats, k: int) -> list[int]:
        """The numbers of `k` or more items, among them the `k` nearest to `vector`."""

    @abstractmethod
    def tune(self, connection: sa.Connection, tables: IndexTables, state: State, written: int) -> None:
        """Ready an index's tables for search, after `written` items were put in."""

    @abstractmethod
    def last_issued(self, connection: sa.Connection, table: sa.Table) -> int:
        """The highest id that a table with automatic ids ever gave out, or 0."""

    @abstractmethod
    def skip_to(self, connection: sa.Connection, table: sa.Table, issued: int) -> None:
        """Make a table's automatic ids go on after `issued`."""

    @abstractmethod
    def scrub(self, tables: Sequence[sa.Table]) -> None:
        """Rewrite the files, so that nothing is left in them of the rows that were deleted from these tables."""

    @abstractmethod
    def _copy(self, connection: sa.Connection, path: Path) -> "Database":
        """The connection's snapshot in a new SQLite file, with the schema that it has here."""

    @abstractmethod
    def _make_engine(self) -> sa.Engine: ...

    @abstractmethod
    def _absent(self) -> bool:
        """Whether it is plain without connecting that nothing is here."""

    @abstractmethod
    def _prepare(self) -> None:
        """Do what a migration needs and a transaction cannot hold."""

    @abstractmethod
    def _begin_reading(self, connection: sa.Connection) -> None: ...

    @abstractmethod
    def _begin_writing(self, connection: sa.Connection) -> None: ...

    @abstractmethod
    def _foreign(self) -> ArchiveError:
        """The error for something that is no store."""

    @abstractmethod
    def _explain(self, error: BaseException) -> ArchiveError:
        """The driver's error as one line with a remedy."""
