"""The workbench's tables. Records are stored as JSON text, which both databases keep byte for byte."""

import sqlalchemy as sa

from dubito.store.schema import metadata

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
