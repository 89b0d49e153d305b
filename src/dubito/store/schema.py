"""The tables as they are today. Any change needs a migration, and a test compares the two."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from dubito.store.databases.columns import Key, Vector

metadata = sa.MetaData()
Row = sa.Row[*tuple[Any, ...]]
Execute = Callable[[sa.Executable], Iterable[Row]]
"""`Database.rows`, or the `execute` of a connection in a transaction."""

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


# The workbench's records are stored as JSON text, which both databases keep byte for byte.
cases = sa.Table(
    "cases",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("claim", sa.Text, nullable=False),
    sa.Column("origin", sa.Text),
    # Written by people's edits.
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("decision", sa.Text, nullable=False),
    sa.Column("finished", sa.Boolean, nullable=False),
    sa.Column("urgent", sa.Boolean, nullable=False),
    # Written by the worker. A case is in the work queue while `computed` is behind `version`.
    sa.Column("computed", sa.Integer, nullable=False),
    sa.Column("suggestion", sa.Text, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("vector", sa.LargeBinary),
    sa.Column("repeat_of", sa.Integer),
    # The archive's last revision that the case has caught up with.
    sa.Column("archive_at", sa.Integer, nullable=False, server_default="0"),
    # Set by the worker when a check that the case borrowed changes, and cleared by a person.
    sa.Column("flagged", sa.Boolean, nullable=False, server_default=sa.false()),
    # When it was deleted. It can be restored until it is purged.
    sa.Column("removed", sa.Double),
    # A link to a removed case must not lead to a later one.
    sqlite_autoincrement=True,
)

case_events = sa.Table(
    "case_events",
    metadata,
    sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), primary_key=True),
    sa.Column("place", sa.Integer, primary_key=True),
    sa.Column("event", sa.Text, nullable=False),
)

case_documents = sa.Table(
    "case_documents",
    metadata,
    sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("paragraphs", sa.Text, nullable=False),
)

case_pages = sa.Table(
    "case_pages",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("case_id", sa.Integer, sa.ForeignKey("cases.id"), nullable=False, index=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("retrieved", sa.Date, nullable=False),
    sa.Column("page", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)

users = sa.Table(
    "users",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("salt", sa.LargeBinary, nullable=False),
    sa.Column("password", sa.LargeBinary, nullable=False),
    # The parameters N, r and p with which the password was hashed.
    sa.Column("scrypt", sa.Text, nullable=False, server_default="16384 8 5"),
)

user_tokens = sa.Table(
    "user_tokens",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, sa.ForeignKey("users.name"), nullable=False),
    sa.Column("expires", sa.Double),
)


@dataclass
class State:
    """The row of `collections` that sums up the archive or the library."""

    name: str
    embedder: str = ""
    dimensions: int = 0
    size: int = 0
    total_length: int = 0
    last_number: int = 0
    rewrites: int = 0
    revision: str = ""

    @property
    def mean_length(self) -> float:
        """The number of terms in an average item."""
        return self.total_length / self.size

    @classmethod
    def load(cls, execute: Execute, name: str) -> "State":
        """The state of a collection, blank if nothing was ever put in."""
        return next((cls(*row) for row in execute(collections.select().filter_by(name=name))), cls(name))

    def save(self, connection: sa.Connection) -> None:
        """Write the state. The connection holds the write lock."""
        connection.execute(collections.delete().where(collections.c.name == self.name))
        connection.execute(collections.insert(), asdict(self))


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
