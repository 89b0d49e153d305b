"""Earlier fact-checks."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import Field

from dubito.errors import InputError
from dubito.models.protocols import Embedder, Floats
from dubito.records import Entry, Hit, Label, Record
from dubito.records.entries import Revision
from dubito.store.archive.importing import ImportCounts, Write, import_entries, to_entry
from dubito.store.archive.revisions import Revisions
from dubito.store.batching import BATCH, batched
from dubito.store.databases.columns import storable
from dubito.store.databases.database import Database
from dubito.store.notes import Notes
from dubito.store.schema import archive_index
from dubito.store.schema import entries as table
from dubito.store.search.index import Index
from dubito.store.search.words import terms

_MOST_BROWSE_TERMS = 32
_LAST_CHARACTER = "\U0010ffff"


class Filter(Record):
    """Narrows a search of the archive."""

    speaker: str | None = Field(default=None, max_length=200, description="Part of the name, in any case.")
    label: Label | None = None
    since: dt.date | None = Field(default=None, description="Of the check or, if it has no date, of the claim.")
    until: dt.date | None = None

    def conditions(self) -> Iterator[sa.ColumnElement[bool]]:
        """As SQL."""
        day = sa.func.coalesce(table.c.review_date, table.c.claim_date)
        if name := storable(self.speaker or "").strip():
            # SQLite knows the case of ASCII letters only.
            spellings = {name, name.lower(), name.upper(), name.title()}
            yield sa.or_(*(table.c.speaker.icontains(each, autoescape=True) for each in spellings))
        if self.label:
            yield table.c.label == self.label.value
        if self.since:
            yield day >= self.since
        if self.until:
            yield day <= self.until


class Archive:
    """Only `add`, `search` and `nearest` need the embedding model that made the vectors."""

    def __init__(self, database: Database, embedder: Embedder) -> None:
        self._database = database
        remedy = "run `dubito archive export` and import the file into a new archive"
        self.index = Index(database, archive_index, embedder, remedy)
        self.revisions, self.notes = Revisions(database), Notes(database)

    def add(self, entries: Iterable[Entry], dry_run: bool = False, write: Write | None = None) -> ImportCounts:
        """Add entries and correct those already here, all or none. Only new wording is embedded."""
        return import_entries(self.index, entries, dry_run, write or Write())

    def remove(self, *ids: str, by: str | None = None) -> bool:
        """Remove all of the entries or, if one is not here, none. Returns which it was."""
        wanted = set(map(storable, ids))
        if known := len(self.several(wanted)) == len(wanted):
            self.add([], write=Write(Revision(by=by), wanted))
        return known

    def undo(self, number: int, by: str | None = None) -> tuple[int, list[str]]:
        """Take a revision back. Returns how many entries were restored, and the ids of those changed again since."""
        seen = self.revisions.latest()
        if not 0 < number <= seen:
            raise InputError(f"The archive has no revision {number}. `dubito archive history` lists them.")
        past = self.revisions.past(self.revisions.changed(number, number))
        before = {id: next(each.before for each in own if each.revision == number) for id, own in past.items()}
        left = {id: next((each for each in own if each.revision > number), None) for id, own in past.items()}
        now = self.several(past)
        # What a later revision found there is what this one left.
        since = {id for id, later in left.items() if later and later.before != now.get(id)}
        due = {id: entry for id, entry in before.items() if id not in since and entry != now.get(id)}

        revision = Revision(kind="undo", by=by, subject=str(number))
        added = [id for id, entry in due.items() if entry is None]
        self.add(list(filter(None, due.values())), write=Write(revision, added, planned_at=seen))
        return len(due), sorted(id for id in since if before[id] != now.get(id))

    def several(self, ids: Iterable[str]) -> dict[str, Entry]:
        """Those of the entries that are here, by id."""
        return {entry.identity: entry for batch in batched(ids) for entry in self._where(table.c.id.in_(batch))}

    def worded(self, claims: Sequence[str]) -> list[Entry]:
        """The entries with exactly one of these claims."""
        return self._where(table.c.claim.in_(claims))

    def get(self, id: str) -> Entry | None:
        """The entry with this id."""
        return next(iter(self._where(table.c.id == storable(id))), None)

    def entries(self) -> Iterator[Entry]:
        """Stream one snapshot of all entries, in the order in which they were first added."""
        if self._database.exists():
            with self._database.read() as connection:
                query = table.select().order_by(table.c.number).execution_options(yield_per=BATCH)
                yield from map(to_entry, connection.execute(query))

    def count(self) -> int:
        """The number of entries."""
        return self.index.state().size

    def browse(self, words: str = "", offset: int = 0, limit: int = 50, only: Filter | None = None) -> list[Entry]:
        """Entries whose claim or title has every word, or a longer one that starts so. The last added come first."""
        query = sa.select(table).where(*(only or Filter()).conditions()).order_by(table.c.number.desc())
        posting = archive_index.postings.c
        for term in list(dict.fromkeys(terms(words)))[:_MOST_BROWSE_TERMS]:
            holders = sa.select(posting.number).where(posting.term >= term, posting.term < term + _LAST_CHARACTER)
            query = query.where(table.c.number.in_(holders))
        size = self.count()
        query = query.offset(min(max(offset, 0), size)).limit(min(max(limit, 0), size))
        return list(map(to_entry, self._database.rows(query)))

    def search(self, text: str, vector: Floats, k: int) -> list[Hit]:
        """The `k` best by words (BM25 over claim and title) with the `k` best by vector, nearest first."""
        if not self._database.exists():
            return []
        with self._database.read() as connection:
            cosines = self.index.search(connection, text, vector, k)
            found = {
                row.number: to_entry(row)
                for batch in batched(cosines)
                for row in connection.execute(sa.select(table).where(table.c.number.in_(batch)))
            }
        return [Hit(entry=found[number], cosine=cosine) for number, cosine in cosines.items()]

    def nearest(self, vector: Floats, k: int) -> list[Hit]:
        """The `k` best by vector, nearest first."""
        return self.search("", vector, k)

    def stats(self) -> dict[str, Any]:
        """What the archive holds, ready for JSON. Each tally is commonest first; labels are in the scale's order."""
        state = self.index.state()
        labels = self._tally(table.c.label)
        return {
            "entries": state.size,
            "embedder": state.embedder if state.size else None,
            "labels": {label.value: labels[label] for label in Label if label in labels},
            "unmapped_ratings": self._tally(table.c.rating, table.c.label.is_(None)),
            "publishers": self._tally(table.c.publisher),
            "languages": self._tally(table.c.language),
        }

    def _tally(self, column: sa.ColumnElement[str], *conditions: sa.ColumnElement[bool]) -> dict[str, int]:
        query = sa.select(column, sa.func.count()).where(column.is_not(None), *conditions).group_by(column)
        return {row[0]: row[1] for row in sorted(self._database.rows(query), key=lambda row: (-row[1], row[0]))}

    def _where(self, condition: sa.ColumnElement[bool]) -> list[Entry]:
        return list(map(to_entry, self._database.rows(table.select().where(condition))))
