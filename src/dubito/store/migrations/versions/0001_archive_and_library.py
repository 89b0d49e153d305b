"""The archive, the evidence library and the search index of each."""

import sqlalchemy as sa
from alembic import op

from dubito.store.databases.columns import Key, Vector

revision = "0001"
down_revision = None


def _number() -> sa.Column[int]:
    return sa.Column("number", sa.Integer, primary_key=True, autoincrement=False)


def _create_index_tables(collection: str) -> None:
    op.create_table(
        f"{collection}_items",
        _number(),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Column("vector", Vector, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":
        # Keep the vector in its row: a scan that fetches each from elsewhere is several times slower.
        op.execute(f"ALTER TABLE {collection}_items ALTER COLUMN vector SET STORAGE MAIN")
    op.create_table(
        f"{collection}_terms",
        sa.Column("term", Key, primary_key=True),
        sa.Column("holders", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        f"{collection}_postings",
        sa.Column("term", Key, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("repeats", sa.Integer, primary_key=True),
        sa.Column("length", sa.Integer, primary_key=True),
        sqlite_with_rowid=False,
    )


def upgrade() -> None:
    """Create the tables."""
    op.create_table(
        "collections",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("embedder", sa.Text, nullable=False),
        sa.Column("dimensions", sa.Integer, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("total_length", sa.BigInteger, nullable=False),
        sa.Column("last_number", sa.Integer, nullable=False),
        sa.Column("rewrites", sa.Integer, nullable=False),
        sa.Column("revision", sa.Text, nullable=False),
    )
    op.create_table(
        "entries",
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
    op.create_table("library_roots", sa.Column("path", Key, primary_key=True))
    op.create_table(
        "library_documents",
        sa.Column("source", Key, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False),
    )
    op.create_table(
        "library_paragraphs",
        _number(),
        sa.Column("windows", sa.Integer, nullable=False),
        sa.Column("source", Key, sa.ForeignKey("library_documents.source"), nullable=False, index=True),
        sa.Column("paragraph", sa.Integer, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("page", sa.Integer),
        sa.Column("date", sa.Date),
    )
    _create_index_tables("archive")
    _create_index_tables("library")
