"""Tables of figures in the library, and the titles that users give them."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("library_documents", sa.Column("title", sa.Text))
    op.create_table(
        "library_figures",
        sa.Column(
            "number", sa.Integer, sa.ForeignKey("library_paragraphs.number"), primary_key=True, autoincrement=False
        ),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("cells", sa.LargeBinary, nullable=False),
    )
    # Tables were indexed as prose. With no digest, the next refresh reads these files again.
    documents = sa.table("library_documents", sa.column("source", sa.Text), sa.column("digest", sa.Text))
    suffixes = ("pdf", "docx", "html", "htm", "xhtml", "csv", "tsv", "json")
    may_have_tables = sa.or_(*(sa.func.lower(documents.c.source).like(f"%.{suffix}") for suffix in suffixes))
    op.execute(documents.update().where(may_have_tables).values(digest=""))
