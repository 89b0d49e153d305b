"""What a desk has told Dubito about its sheets, kept so that it is asked only once."""

import json
from collections.abc import Mapping

import sqlalchemy as sa

from dubito.store.databases.database import Database
from dubito.store.schema import notes


class Notes:
    """Small tables of text, each under a name."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> dict[str, str]:
        """The table, which is empty until it is written."""
        if not self._database.exists():
            return {}
        with self._database.read() as connection:
            return _read(connection, name)

    def update(self, name: str, values: Mapping[str, str]) -> None:
        """Add to a table, or correct it."""
        with self._database.write() as connection:
            write_note(connection, name, _read(connection, name) | dict(values))


def write_note(connection: sa.Connection, name: str, values: Mapping[str, str]) -> None:
    """Replace a table, within a transaction."""
    connection.execute(notes.delete().where(notes.c.name == name))
    connection.execute(notes.insert(), {"name": name, "value": json.dumps(dict(values))})


def _read(connection: sa.Connection, name: str) -> dict[str, str]:
    return dict(json.loads(connection.scalar(sa.select(notes.c.value).where(notes.c.name == name)) or "{}"))
