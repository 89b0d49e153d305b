"""The tables as they are today. Any change needs a migration, and a test compares the two."""

from dataclasses import dataclass

import sqlalchemy as sa

from dubito.store.databases.columns import Key, Vector

metadata = sa.MetaData()

LENGTH_LIMIT = 2**15  # An item has fewer terms than this. No claim comes near it.


def _number() -> sa.Column[int]:
    # Handed out by `collections.last_number`, and never used again for something else.
    return sa.Column("number", sa.Integer, primary_key=True, autoincrement=False)


collections = sa.Table(
    "collections",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("embedder", sa.Text, nullable=False),
    sa.Column("dimensions", sa.Integer, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("total_length", sa.BigInteger, nullable=False),
    sa.Column("last_number", sa.Integer, nullable=False),
    # Counts the writes that did more than append. A reader's copy of the vectors is good while it stands still.
    sa.Column("rewrites", sa.Integer, nullable=False),
    # Random, and new with every write.
    sa.Column("revision", sa.Text, nullable=False),
)

entries = sa.Table(
    "entries",
    metadata,
    _number(),
    sa.Column("id", Key, nullable=False, unique=True),
    sa.Column("claim", sa.Text, nullable=False),
    sa.Column("rating", sa.Text),
    sa.Column("title", sa.Text),
    sa.Column("url", sa.Text),
    sa.Column("publisher", sa.Text),
    sa.Column("speaker", sa.Text),
    sa.Column("claim_date", sa.Date),
    sa.Column("review_date", sa.Date),
    sa.Column("language", sa.Text),
    sa.Column("label", sa.Text),
)

# Each write to the archive is a revision: an import, a person's edit or an undo.
revisions = sa.Table(
    "archive_revisions",
    metadata,
    _number(),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
)

# What a revision replaced, as JSON. It is null for an entry that the revision added.
entry_changes = sa.Table(
    "archive_changes",
    metadata,
    sa.Column("revision", sa.Integer, sa.ForeignKey("archive_revisions.number"), primary_key=True, autoincrement=False),
    sa.Column("id", Key, primary_key=True, index=True),
    sa.Column("before", sa.Text),
)

# What the desk has told Dubito about its sheets, as JSON.
notes = sa.Table(
    "notes", metadata, sa.Column("name", Key, primary_key=True), sa.Column("value", sa.Text, nullable=False)
)

# The files and folders that the user named, which a refresh walks again.
roots = sa.Table("library_roots", metadata, sa.Column("path", Key, primary_key=True))

documents = sa.Table(
    "library_documents",
    metadata,
    sa.Column("source", Key, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    # What its user calls its tables.
    sa.Column("title", sa.Text),
)

# A paragraph is indexed as `windows` items, numbered from its own number up.
paragraphs = sa.Table(
    "library_paragraphs",
    metadata,
    _number(),
    sa.Column("windows", sa.Integer, nullable=False),
    sa.Column("source", Key, sa.ForeignKey("library_documents.source"), nullable=False, index=True),
    sa.Column("paragraph", sa.Integer, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("page", sa.Integer),
    sa.Column("date", sa.Date),
    sa.Column("recognised", sa.Boolean, nullable=False, server_default=sa.false()),
)

# A table of figures is a paragraph that has a row here too: the rest of its record as JSON, and its cells as Parquet.
figures = sa.Table(
    "library_figures",
    metadata,
    sa.Column("number", sa.Integer, sa.ForeignKey("library_paragraphs.number"), primary_key=True, autoincrement=False),
    sa.Column("record", sa.Text, nullable=False),
    sa.Column("cells", sa.LargeBinary, nullable=False),
)


@dataclass(frozen=True)
class IndexTables:
    """What makes one collection searchable."""

    collection: str
    items: sa.Table
    terms: sa.Table
    postings: sa.Table

    @property
    def all(self) -> tuple[sa.Table, ...]:
        """The three tables."""
        return self.items, self.terms, self.postings


def _index_tables(collection: str) -> IndexTables:
    return IndexTables(
        collection,
        items=sa.Table(
            f"{collection}_items",
            metadata,
            _number(),
            sa.Column("terms", sa.Text, nullable=False),
            sa.Column("vector", Vector, nullable=False),
        ),
        terms=sa.Table(
            f"{collection}_terms",
            metadata,
            sa.Column("term", Key, primary_key=True),
            sa.Column("holders", sa.Integer, nullable=False),
            sqlite_with_rowid=False,
        ),
        # All in the key, so that scoring reads one range of one tree for each term.
        postings=sa.Table(
            f"{collection}_postings",
            metadata,
            sa.Column("term", Key, primary_key=True),
            sa.Column("number", sa.Integer, primary_key=True),
            sa.Column("repeats", sa.Integer, primary_key=True),
            sa.Column("length", sa.Integer, primary_key=True),
            sqlite_with_rowid=False,
        ),
    )


archive_index = _index_tables("archive")
library_index = _index_tables("library")
