"""From what the user typed after `--archive` to a database."""

import os
import re
from pathlib import Path

from dubito.errors import ArchiveError
from dubito.store.databases.database import Database
from dubito.store.databases.postgres import Postgres
from dubito.store.databases.sqlite import Sqlite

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
