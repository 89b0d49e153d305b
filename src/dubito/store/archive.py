"""Earlier fact-checks."""

from collections.abc import Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from dubito.models.protocols import Embedder, Floats
from dubito.records import Entry, Hit, Label
from dubito.store.columns import storable
from dubito.store.database import Database
from dubito.store.importing import ImportCounts, import_entries
from dubito.store.index import Index
from dubito.store.pages import PAGE, pages
from dubito.store.schema import archive_index
from dubito.store.schema import entries as table
from dubito.store.terms import terms

_MOST_BROWSE_TERMS = 32
_LAST_CHARACTER = "\U0010ffff"


class Archive:
    """Only `add`, `search` and `nearest` need the embedding model that made the vectors."""

    def __init__(self, database: Database, embedder: Embedder) -> None:
        self._database = database
        remedy = "run `dubito archive export` and import the file into a new archive"
        self.index = Index(database, archive_index, embedder, remedy)

    def add(self, entries: Iterable[Entry], dry_run: bool = False) -> ImportCounts:
        """Add entries and correct those already here, all or none. Only new wording is embedded."""
        return import_entries(self.index, entries, dry_run)

    def remove(self, id: str) -> bool:
        """Whether there was such an entry."""
        if self.get(id) is None:
            return False
        with self._database.write() as connection, self.index.writing(connection) as writer:
            numbers = connection.scalars(sa.select(table.c.number).where(table.c.id == storable(id))).all()
            connection.execute(table.delete().where(table.c.number.in_(numbers)))
            writer.drop(numbers)
        return bool(numbers)

    def get(self, id: str) -> Entry | None:
        """The entry with this id."""
        found = list(self._select(sa.select(table).where(table.c.id == storable(id))))
        return found[0] if found else None

    def entries(self) -> Iterator[Entry]:
        """Stream one snapshot of all entries, in the order in which they were first added."""
        return self._select(sa.select(table).order_by(table.c.number).execution_options(yield_per=PAGE))

    def count(self) -> int:
        """The number of entries."""
        return self.index.state().size

    def browse(self, words: str = "", offset: int = 0, limit: int = 50) -> list[Entry]:
        """Entries whose claim or title has every word, or a longer one that starts so. The last added come first."""
        query = sa.select(table).order_by(table.c.number.desc())
        posting = archive_index.postings.c
        for term in list(dict.fromkeys(terms(words)))[:_MOST_BROWSE_TERMS]:
            holders = sa.select(posting.number).where(posting.term >= term, posting.term < term + _LAST_CHARACTER)
            query = query.where(table.c.number.in_(holders))
        size = self.count()
        return list(self._select(query.offset(min(max(offset, 0), size)).limit(min(max(limit, 0), size))))

    def search(self, text: str, vector: Floats, k: int) -> list[Hit]:
        """The `k` best by words (BM25 over claim and title) with the `k` best by vector, nearest first."""
        if not self._database.exists():
            return []
        with self._database.read() as connection:
            cosines = self.index.search(connection, text, vector, k)
            found = {
                row.number: _entry(row)
                for page in pages(cosines)
                for row in connection.execute(sa.select(table).where(table.c.number.in_(page)))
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
        if not self._database.exists():
            return {}
        query = sa.select(column, sa.func.count()).where(column.is_not(None), *conditions).group_by(column)
        with self._database.read() as connection:
            rows = sorted(connection.execute(query), key=lambda row: (-row[1], row[0]))
        return {row[0]: row[1] for row in rows}

    def _select(self, query: sa.Select[*tuple[Any, ...]]) -> Iterator[Entry]:
        if self._database.exists():
            with self._database.read() as connection:
                yield from map(_entry, connection.execute(query))


def _entry(row: sa.Row[*tuple[Any, ...]]) -> Entry:
    return Entry.model_validate(row._asdict())
