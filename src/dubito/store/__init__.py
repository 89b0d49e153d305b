"""Everything that Dubito keeps, in one SQLite file or one PostgreSQL database."""

from contextlib import AbstractContextManager
from pathlib import Path

import sqlalchemy as sa

from dubito.models.protocols import Embedder
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import ImportCounts
from dubito.store.databases.database import Database
from dubito.store.databases.locations import open_database
from dubito.store.library.documents import Library

__all__ = ["Archive", "ImportCounts", "Library", "Store"]


class Store:
    """Opens on first use. One that does not exist reads as empty, and only a write creates it.

    Any number of threads may share a `Store`, and any number of processes its location.
    """

    def __init__(self, location: str | Path | Database, embedder: Embedder) -> None:
        self.database = location if isinstance(location, Database) else open_database(location)
        self.archive = Archive(self.database, embedder)
        self.library = Library(self.database, embedder)

    @property
    def name(self) -> str:
        """The location, fit to show: it holds no password."""
        return self.database.name

    @property
    def exists(self) -> bool:
        """Whether anything was ever written here. Raises `ArchiveError` if something else is in the way."""
        return self.database.exists()

    @property
    def engine(self) -> sa.Engine:
        """The engine of the store, which is created and migrated if need be."""
        self.database.create()
        return self.database.engine

    def read(self) -> AbstractContextManager[sa.Connection]:
        """One snapshot of a store that exists. It never waits for a writer."""
        return self.database.read()

    def write(self) -> AbstractContextManager[sa.Connection]:
        """One transaction, on disk when the block ends. Writers take turns."""
        return self.database.write()

    def close(self) -> None:
        """Close the connections. Using the store again reopens them."""
        self.database.close()
