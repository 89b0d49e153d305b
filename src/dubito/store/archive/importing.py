"""An import in three steps: read everything, embed what is new, write once.

The first two work in a scratch file. So memory stays flat, a bad file fails before any embedding,
and other writers wait only for the last step.
"""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, field

import sqlalchemy as sa

from dubito.errors import ArchiveError, InputError
from dubito.progress import track
from dubito.records import Entry
from dubito.records.entries import Revision
from dubito.store.archive.revisions import Recorder
from dubito.store.archive.scratch import Scratch
from dubito.store.batching import batched
from dubito.store.databases.columns import storable
from dubito.store.schema import Execute, Row, entry_changes
from dubito.store.schema import entries as table
from dubito.store.search.index import Index, IndexWriter, Item


@dataclass(frozen=True)
class ImportCounts:
    """The first three add up to the entries given.

    Of entries given twice the last is kept. The others count as `unchanged`, and as `repeated` too.
    """

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    repeated: int = 0


@dataclass(frozen=True)
class _Change:
    new: Entry
    old: Entry | None = None
    number: int = 0

    @property
    def needs_vector(self) -> bool:
        return self.old is None or self.old.claim != self.new.claim

    @property
    def needs_indexing(self) -> bool:
        return self.old is None or _searchable(self.old) != _searchable(self.new)


@dataclass(frozen=True)
class Write:
    """What goes with the entries into one transaction.

    `removed` is read after the entries. `also` runs first under the write lock, and can refuse it all by raising.
    `planned_at` is the revision that the entries were worked out from: none may replace a later change.
    """

    revision: Revision = field(default_factory=Revision)
    removed: Collection[str] = ()
    also: Callable[[sa.Connection], object] | None = None
    planned_at: int | None = None


def import_entries(index: Index, entries: Iterable[Entry], dry_run: bool, write: Write) -> ImportCounts:
    """Add and correct `entries` in one transaction."""
    if entries:
        index.require_embedder(index.state())
    try:
        with closing(Scratch()) as scratch:
            given = scratch.fill(map(as_stored, entries))
            tally = _plan(index, scratch)
            if not dry_run and (tally["added"] + tally["updated"] or write.removed or write.also):
                scratch.embed(index.embedder)
                tally = _write(index, scratch, tally.total(), write)
    except sqlite3.OperationalError as error:
        raise ArchiveError(
            f"Cannot write the import's scratch file ({error}). Set TMPDIR to a disk with room."
        ) from None
    added, updated = tally["added"], tally["updated"]
    return ImportCounts(added, updated, given - added - updated, given - tally.total())


def _plan(index: Index, scratch: Scratch) -> Counter[str]:
    tally: Counter[str] = Counter()
    for batch in batched(scratch.entries()):
        changes = _compare(index.database.rows, batch)
        scratch.want(change.new.claim for change in changes if change.needs_vector)
        tally.update(map(_kind, changes))
    return tally


def _write(index: Index, scratch: Scratch, total: int, write: Write) -> Counter[str]:
    tally: Counter[str] = Counter()
    with index.database.write() as connection, index.writing(connection) as writer:
        if write.also:
            write.also(connection)
        if total:
            index.claim_for_embedder(writer.state)
        since = set[str]()
        if write.planned_at is not None:
            later = entry_changes.c.revision > write.planned_at
            since.update(connection.scalars(sa.select(entry_changes.c.id).where(later)))
        log = Recorder(connection, write.revision)
        for ids in batched(write.removed):
            _spare(since, ids)
            rows = connection.execute(table.delete().where(table.c.id.in_(ids)).returning(table)).all()
            writer.drop(row.number for row in rows)
            log.note([(to_entry(row), None) for row in rows])
        for batch in batched(track(scratch.entries(), "Writing", total)):
            # Compared again: another process may have written meanwhile.
            changes = _compare(connection.execute, batch)
            tally.update(map(_kind, changes))
            changes = [change for change in changes if change.new != change.old]
            _spare(since, (change.new.identity for change in changes))
            _apply(index, connection, writer, scratch, changes)
            log.note([(change.old, change.new) for change in changes])
    return tally


def _spare(changed: set[str], ids: Iterable[str]) -> None:
    if not changed.isdisjoint(ids):
        raise InputError("Someone changed some of these entries in the meantime, so nothing was written. Try again.")


def _apply(
    index: Index, connection: sa.Connection, writer: IndexWriter, scratch: Scratch, changes: list[_Change]
) -> None:
    replaced = [change for change in changes if change.old]
    kept = index.vectors(connection, (c.number for c in replaced if c.needs_indexing and not c.needs_vector))
    writer.drop(change.number for change in replaced if change.needs_indexing)
    connection.execute(table.delete().where(table.c.number.in_([change.number for change in replaced])))
    rows, items = [], []
    for change in changes:
        number = change.number or writer.take_numbers()
        rows.append({"number": number, **change.new.model_dump()})
        if change.needs_indexing:
            vector = kept[number] if number in kept else scratch.vector(change.new.claim)
            if vector is None:
                vector = index.embedder.embed([change.new.claim])[0]
            items.append(Item(number, _searchable(change.new), vector))
    if rows:
        connection.execute(table.insert(), rows)
    writer.put(items)


def _compare(execute: Execute, batch: list[Entry]) -> list[_Change]:
    rows = execute(table.select().where(table.c.id.in_([entry.id for entry in batch])))
    stored = {row.id: (to_entry(row), row.number) for row in rows}
    return [_Change(entry, *stored.get(entry.id, (None, 0))) for entry in batch]


def _kind(change: _Change) -> str:
    return "added" if change.old is None else "unchanged" if change.old == change.new else "updated"


def _searchable(entry: Entry) -> str:
    return f"{entry.claim}\n{entry.title or ''}"


def as_stored(entry: Entry) -> Entry:
    """The entry with its id, and with no character that a database refuses."""
    cleaned = entry.model_copy(update={field: storable(value) for field, value in entry if type(value) is str})
    return cleaned.model_copy(update={"id": cleaned.identity})


def to_entry(row: Row) -> Entry:
    """The record for a row of `entries`."""
    return Entry.model_validate(row._asdict())
