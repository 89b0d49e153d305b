"""The archive's log: each write, with what it replaced."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from dubito.records import Entry
from dubito.records.entries import Revision
from dubito.store.batching import batched
from dubito.store.databases.database import Database
from dubito.store.schema import entry_changes as changes
from dubito.store.schema import revisions


class Past(NamedTuple):
    """A change to one entry. `before` is None if it added the entry."""

    revision: int
    kind: str
    before: Entry | None


def latest(connection: sa.Connection) -> int:
    """The number of the last revision, or 0."""
    return connection.scalar(sa.select(sa.func.max(revisions.c.number))) or 0


class Recorder:
    """Logs one revision within its transaction. One that changes nothing leaves no trace."""

    def __init__(self, connection: sa.Connection, revision: Revision) -> None:
        self._connection, self._counts = connection, Counter[str]()
        self._revision = revision.model_copy(update={"number": latest(connection) + 1, "at": dt.datetime.now(dt.UTC)})

    def note(self, changed: Sequence[tuple[Entry | None, Entry | None]]) -> None:
        """Entries as they were and as they are now."""
        if not changed:
            return
        number = self._revision.number
        if not self._counts:
            self._connection.execute(revisions.insert(), {"number": number, "kind": self._revision.kind, "record": ""})
        rows = [
            {"revision": number, "id": entry.id, "before": old and old.model_dump_json()}
            for old, new in changed
            if (entry := old or new)
        ]
        self._connection.execute(changes.insert(), rows)
        self._counts.update("updated" if old and new else "added" if new else "removed" for old, new in changed)
        record = self._revision.model_copy(update=self._counts).model_dump_json()
        self._connection.execute(revisions.update().where(revisions.c.number == number).values(record=record))


class Revisions:
    """Reads the log."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def recent(self, limit: int, id: str | None = None) -> list[Revision]:
        """The newest first: all, or those that changed one entry."""
        query = sa.select(revisions.c.record).order_by(revisions.c.number.desc()).limit(limit)
        found = self._database.rows(query if id is None else query.join(changes).where(changes.c.id == id))
        return [Revision.model_validate_json(row.record) for row in found]

    def latest(self) -> int:
        """The number of the last revision, or 0."""
        return next((revision.number for revision in self.recent(1)), 0)

    def changed(self, first: int, last: int) -> set[str]:
        """The ids of the entries that these revisions, both included, added, corrected or removed."""
        query = sa.select(changes.c.id).where(changes.c.revision.between(first, last))
        return {row.id for row in self._database.rows(query)}

    def past(self, ids: Iterable[str]) -> dict[str, list[Past]]:
        """The changes to each entry, oldest first."""
        found = defaultdict(list)
        query = sa.select(changes, revisions.c.kind).join(revisions).order_by(changes.c.revision)
        for row in (row for batch in batched(ids) for row in self._database.rows(query.where(changes.c.id.in_(batch)))):
            found[row.id].append(Past(row.revision, row.kind, row.before and Entry.model_validate_json(row.before)))
        return found

    def edited(self) -> list[Entry]:
        """Each entry that a person corrected or removed, as it was before."""
        query = sa.select(changes.c.before).join(revisions).where(revisions.c.kind == "edit")
        return [Entry.model_validate_json(row.before) for row in self._database.rows(query) if row.before]
