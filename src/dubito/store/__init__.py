"""Everything that Dubito keeps, in one SQLite file or one PostgreSQL database."""

import os
import re
from pathlib import Path

from dubito.errors import ArchiveError
from dubito.models.protocols import Embedder
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import ImportCounts
from dubito.store.databases.database import Database
from dubito.store.databases.postgres import Postgres
from dubito.store.databases.sqlite import Sqlite
from dubito.store.library.documents import Library

__all__ = ["Archive", "ImportCounts", "Store", "open_database"]

# One slash is enough: a mistyped URL must not become a file with the password in its name.
_SCHEME = re.compile(r"([a-z][a-z0-9+]+)://?", re.IGNORECASE)


def open_database(location: str | Path) -> Database:
    """The database at a path or PostgreSQL URL. Nothing is touched yet."""
    url = _SCHEME.match(str(location))
    if not url:
        return Sqlite(Path(os.path.expanduser(location)).absolute())  # noqa: PTH111 (pathlib raises on an unknown ~name)
    if url[1].lower().partition("+")[0] not in ("postgres", "postgresql"):
        raise ArchiveError(f"An archive cannot be a {url[0]} address. Give a file's path or a postgresql:// URL.")
    return Postgres(str(location))


class Store:
    """Opens on first use. One that does not exist reads as empty, and only a write creates it.

    Any number of threads may share a `Store`, and any number of processes its location.
    """

    def __init__(self, location: str | Path | Database, embedder: Embedder) -> None:
        self.database = location if isinstance(location, Database) else open_database(location)
        self.name = self.database.name
        self.archive = Archive(self.database, embedder)
        self.library = Library(self.database, embedder)

    @property
    def exists(self) -> bool:
        """Whether anything was ever written here. Raises `ArchiveError` if something else is in the way."""
        return self.database.exists()

    def close(self) -> None:
        """Close the connections. Using the store again reopens them."""
        self.database.close()
