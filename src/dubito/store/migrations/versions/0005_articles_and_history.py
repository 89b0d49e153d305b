"""A ruling holds its whole article, and a line of history need not be a new version."""

import datetime as dt
import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.alter_column("case_events", "version", new_column_name="place")
    cases = sa.table("cases", sa.column("id"), sa.column("claim"), sa.column("decision"), sa.column("finished"))
    connection = op.get_bind()
    for row in connection.execute(sa.select(cases).where(cases.c.finished)).all():
        claim, decision = json.loads(row.claim), json.loads(row.decision)
        ruling, language = decision["ruling"], "it" if claim["language"] == "it" else "en"
        ruling |= {"speaker": claim["speaker"], "claim_date": claim["date"], "language": language}
        ruling |= {"byline": ruling["by"], "date": str(dt.datetime.fromisoformat(ruling["at"]).astimezone().date())}
        connection.execute(cases.update().where(cases.c.id == row.id).values(decision=json.dumps(decision)))
