"""The desk's own documents, as evidence."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import sqlalchemy as sa

from dubito.models.protocols import Embedder, Floats
from dubito.progress import track
from dubito.records import Paragraph
from dubito.records.tables import Table
from dubito.store.batching import batched
from dubito.store.databases.columns import storable
from dubito.store.databases.database import Database
from dubito.store.library.windows import windows
from dubito.store.schema import Row, documents, figures, library_index, paragraphs, roots
from dubito.store.search.index import Index, IndexWriter, Item

_WINDOWS_A_CALL = 512
# How many of the best items a table must be among to count as found by its words.
_AMONG = 50
_WITH_FIGURES = sa.select(paragraphs, figures.c.number.is_not(None).label("is_table")).outerjoin(figures)


class Library:
    """A paragraph is indexed in windows and comes back whole."""

    def __init__(self, database: Database, embedder: Embedder) -> None:
        self._database, self._rows = database, database.rows
        self.index = Index(database, library_index, embedder, "`dubito library remove` its files and add them again")

    def add(self, source: str, digest: str, read: Callable[[], list[Paragraph]], title: str | None = None) -> bool:
        """Index a document in place of its earlier version. False, without reading it, if its digest is the same.

        `title` is for its tables, and stays with later versions.
        """
        source = storable(source)
        self.index.require_embedder(self.index.state())
        earlier = self._rows(sa.select(documents.c.digest, documents.c.title).where(documents.c.source == source))
        title = storable(title) if title else next((row.title for row in earlier), None)
        if (digest, title) in earlier:
            return False
        titled = (each.titled(title) if isinstance(each, Table) else each for each in read())
        found = [(paragraph, parts) for paragraph in titled if (parts := windows(storable(paragraph.text)))]
        vectors = self._embed(source, [part for _, parts in found for part in parts])
        with self._database.write() as connection, self.index.writing(connection) as writer:
            self.index.claim_for_embedder(writer.state)
            _delete(connection, writer, source)
            connection.execute(documents.insert(), {"source": source, "digest": digest, "title": title})
            for batch in batched(found):
                rows, tables, items = [], [], []
                for paragraph, parts in batch:
                    first = writer.take_numbers(len(parts))
                    place = {"number": first, "windows": len(parts), "source": source, "text": storable(paragraph.text)}
                    rows.append(paragraph.model_dump(include=set(Paragraph.model_fields)) | place)
                    items += [Item(number, part, vectors[part]) for number, part in enumerate(parts, first)]
                    if isinstance(paragraph, Table):
                        record = paragraph.model_dump(mode="json", exclude={"cells", *Paragraph.model_fields})
                        tables.append({"number": first, "record": json.dumps(record), "cells": paragraph.cells})
                connection.execute(paragraphs.insert(), rows)
                if tables:
                    connection.execute(figures.insert(), tables)
                writer.put(items)
        return True

    def remove(self, source: str) -> bool:
        """Whether there was such a document."""
        source = storable(source)
        if not self._rows(sa.select(documents).where(documents.c.source == source)):
            return False
        with self._database.write() as connection, self.index.writing(connection) as writer:
            _delete(connection, writer, source)
        return True

    def sources(self) -> dict[str, int]:
        """Every document's name, in order, with its number of paragraphs."""
        source = documents.c.source
        query = sa.select(source, sa.func.count(paragraphs.c.number)).select_from(documents.outerjoin(paragraphs))
        return {row[0]: row[1] for row in self._rows(query.group_by(source).order_by(source))}

    def zims(self) -> list[str]:
        """The ZIM files, which have no paragraphs here: they are searched in place."""
        named = sa.func.lower(documents.c.source).like("%.zim")
        return [row.source for row in self._rows(sa.select(documents.c.source).where(named).order_by("source"))]

    @property
    def empty(self) -> bool:
        """Whether a search is sure to find nothing, so that no query need be embedded."""
        return not self.index.state().size

    def paragraphs(self, source: str) -> list[Paragraph]:
        """One document's paragraphs, in order."""
        return [_paragraph(row) for row in self._rows(_paragraphs_of(storable(source)))]

    def search(
        self, text: str, vector: Floats, k: int, excluded: Callable[[str], bool] = lambda _: False
    ) -> list[Paragraph]:
        """The best by words with the best by vector, nearest first: `k` to `2 * k`, if the library has as many."""
        if not self._database.exists():
            return []
        at_or_before = paragraphs.c.number <= sa.bindparam("window")
        holder = _WITH_FIGURES.where(at_or_before).order_by(paragraphs.c.number.desc()).limit(1)
        with self._database.read() as connection:
            wanted = k
            while True:
                numbers = self.index.search(connection, text, vector, wanted)
                held = dict.fromkeys(connection.execute(holder, {"window": number}).one() for number in numbers)
                barred = set(filter(excluded, {row.source for row in held}))
                rows = [row for row in held if row.source not in barred and not row.is_table]
                if len(rows) >= k or len(numbers) < wanted:
                    return [_paragraph(row) for row in rows][: 2 * k]
                wanted *= 2  # Several windows were of one paragraph, of tables, or of excluded sources.

    @property
    def has_tables(self) -> bool:
        """Whether it holds any table of figures."""
        return bool(self._rows(sa.select(figures.c.number).limit(1)))

    def tables(
        self, text: str, vector: Floats, k: int, excluded: Callable[[str], bool] = lambda _: False
    ) -> list[Table]:
        """The `k` nearest tables, and up to `k` more that have the text's words. Prose never crowds them out."""
        places = sa.select(paragraphs.c.number, paragraphs.c.windows, paragraphs.c.source).join(figures)
        rows = [row for row in self._rows(places) if not excluded(row.source)]
        if not rows:
            return []
        owners = {window: row.number for row in rows for window in range(row.number, row.number + row.windows)}
        with self._database.read() as connection:
            worded = [owners[n] for n in self.index.search(connection, text, vector, _AMONG) if n in owners]
            vectors = self.index.vectors(connection, owners)
            near = [owners[n] for n in sorted(vectors, key=lambda n: -float(vectors[n] @ vector))]
            chosen = {number for listed in (near, worded) for number in list(dict.fromkeys(listed))[:k]}
            whole = sa.select(paragraphs, figures.c.record, figures.c.cells).join(figures)
            found = connection.execute(whole.where(figures.c.number.in_(chosen)).order_by(figures.c.number))
            return [Table.model_validate(row._asdict() | json.loads(row.record)) for row in found]

    def roots(self) -> list[str]:
        """The files and folders that a refresh walks."""
        return [row.path for row in self._rows(sa.select(roots).order_by(roots.c.path))]

    def change_roots(self, *, add: Sequence[str] = (), remove: Sequence[str] = ()) -> None:
        """Say which files and folders a refresh is to walk, or walk no more."""
        forget = roots.delete().where(roots.c.path.in_([*add, *remove]))
        self._database.execute(forget, *(roots.insert().values(path=path) for path in add))

    def _embed(self, source: str, parts: list[str]) -> dict[str, Floats]:
        """A vector for each part. Those that the earlier version of the document had are not embedded again."""
        vectors: dict[str, Floats] = {}
        if self._database.exists():
            with self._database.read() as connection:
                earlier = {
                    number: part
                    for row in connection.execute(_paragraphs_of(source))
                    if len(old := windows(row.text)) == row.windows
                    for number, part in enumerate(old, row.number)
                }
                vectors = {earlier[n]: vector for n, vector in self.index.vectors(connection, earlier).items()}
        new = [part for part in dict.fromkeys(parts) if part not in vectors]
        for batch in batched(track(new, "Embedding"), _WINDOWS_A_CALL):
            vectors.update(zip(batch, self.index.embedder.embed(batch), strict=True))
        return vectors


def _paragraphs_of(source: str) -> sa.Select[*tuple[Any, ...]]:
    return sa.select(paragraphs).where(paragraphs.c.source == source).order_by(paragraphs.c.number)


def _paragraph(row: Row) -> Paragraph:
    return Paragraph.model_validate(row._asdict())


def _delete(connection: sa.Connection, writer: IndexWriter, source: str) -> None:
    places = sa.select(paragraphs.c.number, paragraphs.c.windows).where(paragraphs.c.source == source)
    writer.drop([number for first, count in connection.execute(places) for number in range(first, first + count)])
    connection.execute(figures.delete().where(figures.c.number.in_(places.with_only_columns(paragraphs.c.number))))
    connection.execute(paragraphs.delete().where(paragraphs.c.source == source))
    connection.execute(documents.delete().where(documents.c.source == source))
