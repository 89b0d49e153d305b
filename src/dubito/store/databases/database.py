"""Opening, transactions and errors, as far as they are the same on SQLite and PostgreSQL."""

import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.models.protocols import Floats
from dubito.store import migrations
from dubito.store.schema import IndexTables
from dubito.store.state import State


class Database(ABC):
    """One place where a store is, or will be."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._engine: sa.Engine | None = None
        self._current = False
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
        """Whether a store is here. One from an earlier release is migrated."""
        with self._opening, self._explaining():
            if not self._current and (version := self._version()):
                if version != migrations.versions()[-1]:
                    self._migrate()
                self._current = True
            return self._current

    def create(self) -> None:
        """Make the store unless it exists."""
        with self._opening, self._explaining():
            if not self.exists():
                self._migrate()
                self._current = True

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """One snapshot of a store that exists."""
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

    def _version(self) -> str | None:
        if self._absent():
            return None
        with self.read() as connection:
            tables = sa.inspect(connection).get_table_names()
            if not tables:
                return None
            if migrations.VERSION_TABLE not in tables:
                raise self._foreign()
            version = str(connection.scalar(sa.text(f"SELECT version_num FROM {migrations.VERSION_TABLE}")))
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
