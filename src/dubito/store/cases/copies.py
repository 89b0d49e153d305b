"""Dated copies of the pages that a case quotes, so that a citation outlives its page."""

import datetime as dt
import hashlib
from collections.abc import Iterable

import sqlalchemy as sa

from dubito.records.research import Page
from dubito.store import Store
from dubito.store.schema import case_pages, cases


class Copies:
    """A page that has changed gets another copy, and the earlier one stays."""

    def __init__(self, store: Store) -> None:
        self._database = store.database

    def keep(self, number: int, pages: Iterable[Page]) -> None:
        """Store those that the case does not have."""
        known = {digest for digest, _, _ in self.listed(number)}
        if new := {digest: page for page in pages if (digest := _digest(page)) not in known}:
            with self._database.write() as connection:
                for digest, page in new.items() if connection.scalar(sa.select(1).where(cases.c.id == number)) else ():
                    place = {"case_id": number, "digest": digest, "source": page.source, "retrieved": page.retrieved}
                    connection.execute(case_pages.insert(), place | {"page": page.model_dump_json()})

    def listed(self, number: int) -> list[tuple[str, str, dt.date]]:
        """Each copy's digest, source and date, the newest first."""
        query = sa.select(case_pages.c.digest, case_pages.c.source, case_pages.c.retrieved)
        rows = self._database.rows(query.filter_by(case_id=number).order_by(case_pages.c.id.desc()))
        return [(row.digest, row.source, row.retrieved) for row in rows]

    def get(self, number: int, source: str, digest: str = "") -> Page | None:
        """One copy of a source, by default the newest."""
        which = {"case_id": number, "source": source} | ({"digest": digest} if digest else {})
        query = sa.select(case_pages.c.page).filter_by(**which).order_by(case_pages.c.id.desc()).limit(1)
        return next((Page.model_validate_json(row.page) for row in self._database.rows(query)), None)


def _digest(page: Page) -> str:
    return hashlib.sha256(ascii([page.source, *(each.text for each in page.paragraphs)]).encode()).hexdigest()[:16]
