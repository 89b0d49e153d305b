"""Copying a whole store from one database to another."""

import sqlalchemy as sa

from dubito.errors import ArchiveError
from dubito.progress import track
from dubito.store.batching import BATCH, batched
from dubito.store.databases.database import Database
from dubito.store.schema import State, archive_index, library_index, metadata


def copy_store(source: Database, target: Database) -> dict[str, int]:
    """Copy one snapshot of `source` into the empty `target`, all or nothing. Returns the rows of each table."""
    if not source.exists():
        raise ArchiveError(f"There is no archive at {source.name}. Name the one to copy with --archive.")
    source, tables = source.readable(), metadata.sorted_tables
    if target.exists():
        # Before the write, which would migrate a store that is in use.
        with target.read() as connection:
            _require_empty(target, connection)
    indexes = (archive_index, library_index)
    with source.read() as reading, target.write() as writing:
        _require_empty(target, writing)
        for table in tables:
            rows = track(reading.execute(sa.select(table).execution_options(yield_per=BATCH)), table.name)
            if any(table in index.all for index in indexes):
                for batch in batched(rows, 16 * BATCH):
                    target.append(writing, table, batch)
            else:
                for batch in batched(rows):
                    writing.execute(table.insert(), [row._asdict() for row in batch])
            if table.autoincrement_column is not None:
                target.skip_to(writing, table, source.last_issued(reading, table))
        for index in indexes:
            state = State.load(writing.execute, index.collection)
            target.tune(writing, index, state, state.size)
        return {table.name: writing.scalar(sa.select(sa.func.count()).select_from(table)) or 0 for table in tables}


def _require_empty(target: Database, connection: sa.Connection) -> None:
    if any(connection.scalar(sa.select(1).select_from(table).limit(1)) for table in metadata.sorted_tables):
        raise ArchiveError(f"{target.name} is in use already. Give a new file or an empty database.")
