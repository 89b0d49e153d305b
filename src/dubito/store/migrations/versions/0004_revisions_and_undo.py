"""The archive's revisions, deleted cases that can be restored, recognised text, and each hash's parameters."""

import sqlalchemy as sa
from alembic import op

from dubito.store.databases.columns import Key

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("library_paragraphs", sa.Column("recognised", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("cases", sa.Column("archive_at", sa.Integer, nullable=False, server_default="0"))
    op.add_column("cases", sa.Column("flagged", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("cases", sa.Column("removed", sa.Double))
    op.add_column("users", sa.Column("scrypt", sa.Text, nullable=False, server_default="16384 8 5"))
    op.create_table(
        "archive_revisions",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
    )
    op.create_table(
        "archive_changes",
        sa.Column(
            "revision", sa.Integer, sa.ForeignKey("archive_revisions.number"), primary_key=True, autoincrement=False
        ),
        sa.Column("id", Key, primary_key=True, index=True),
        sa.Column("before", sa.Text),
    )
    op.create_table("notes", sa.Column("name", Key, primary_key=True), sa.Column("value", sa.Text, nullable=False))
