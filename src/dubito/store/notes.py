"""What a desk has told Dubito about its sheets, kept so that it is asked only once."""

import json
from collections.abc import Mapping

import sqlalchemy as sa

from dubito.store.databases.database import Database
from dubito.store.schema import Execute, notes


class Notes:
    """Small tables of text, each under a name."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> dict[str, str]:
        """The table, which is empty until it is written."""
        return _read(self._database.rows, name)

    def update(self, name: str, values: Mapping[str, str]) -> None:
        """Add to a table, or correct it."""
        with self._database.write() as connection:
            update_note(connection, name, values)


def update_note(connection: sa.Connection, name: str, values: Mapping[str, str]) -> None:
    """The same, within a transaction."""
    merged = _read(connection.execute, name) | dict(values)
    connection.execute(notes.delete().filter_by(name=name))
    connection.execute(notes.insert(), {"name": name, "value": json.dumps(merged)})


def _read(execute: Execute, name: str) -> dict[str, str]:
    return next((json.loads(row.value) for row in execute(notes.select().filter_by(name=name))), {})
