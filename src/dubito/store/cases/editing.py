"""Cases, as people open, read and edit them."""

import datetime as dt
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import TypeAdapter

from dubito.errors import InputError
from dubito.records import Claim, Paragraph
from dubito.records.cases import Case, Decision, Event, Status, Suggestion
from dubito.records.tables import Table
from dubito.store import Store
from dubito.store.archive.revisions import latest
from dubito.store.schema import Row, case_documents, case_events, case_pages, cases
from dubito.text.words import fold, words

_PARAGRAPHS = TypeAdapter(list[Table | Paragraph])
# Read from the decision, so that a case is in its group at once, and not only when the worker next comes to it.
_STOPPED = (cases.c.status == "waiting") & cases.c.decision.contains('"cancelled":true')
_GROUP = sa.case((cases.c.finished, "finished"), (_STOPPED, "stopped"), else_=cases.c.status)
CASES = sa.select(cases, _GROUP.label("grouped"))
PRESENT = cases.c.removed.is_(None)
WORKING = PRESENT & (cases.c.computed < cases.c.version)
_ASIDE: dict[str, sa.ColumnElement[bool]] = {"flagged": PRESENT & cases.c.flagged, "deleted": ~PRESENT}
KEPT_DAYS = 30

Group = Status | Literal["flagged", "deleted"]


class NotFoundError(InputError):
    """There is no such case, source or entry."""


class ConflictError(InputError):
    """The edit was made on a version that someone has since changed."""

    def __init__(self) -> None:
        super().__init__("Someone changed this case in the meantime. Read it again, then repeat your edit.")


@dataclass(frozen=True)
class Change:
    """A person's step: the decision after it, its line in the history, and the documents that it brings."""

    decision: Decision
    event: Event
    documents: Mapping[str, Sequence[Paragraph]] = field(default_factory=dict)


def to_case(row: Row) -> Case:
    """The record for a row of `CASES`."""
    decision = Decision.model_validate_json(row.decision)
    return Case(
        id=row.id,
        version=row.version,
        status=row.grouped,
        working=row.computed < row.version and not decision.cancelled,
        removed=row.removed is not None,
        claim=Claim.model_validate_json(row.claim),
        origin=row.origin,
        repeat_of=row.repeat_of,
        suggestion=Suggestion.model_validate_json(row.suggestion),
        decision=decision,
    )


class Cases:
    """Each write is one transaction, committed before the call returns."""

    def __init__(self, store: Store) -> None:
        self._database, self._rows = store.database, store.database.rows

    def open(self, openings: Sequence[tuple[Claim, Change]], origin: str | None = None) -> list[int]:
        """Store new cases, all or none. Those with an `origin` wait behind the ones that a person is looking at."""
        start = {"created": time.time(), "origin": origin, "urgent": origin is None, "finished": False}
        untouched = {"version": 1, "computed": 0, "status": "waiting", "suggestion": Suggestion().model_dump_json()}
        numbers = []
        with self._database.write() as connection:
            start["archive_at"] = latest(connection)
            for claim, change in openings:
                own = {"claim": claim.model_dump_json(), "decision": change.decision.model_dump_json()}
                number = connection.execute(cases.insert().returning(cases.c.id), start | untouched | own).scalar_one()
                _record(connection, number, change)
                numbers.append(number)
        return numbers

    def edit(self, number: int, change: Change) -> None:
        """Store a change, unless the case has moved on from the version that it was made on."""
        with self._database.write() as connection:
            apply(connection, number, change)

    def remove(self, versions: Mapping[int, int | None], by: str) -> None:
        """Delete cases, all or none, unless one has moved on from the version given. They can be restored for a time.

        A case's first repeat takes its place at the head of the others.
        """
        with self._database.write() as connection:
            _purge(connection, cases.c.removed < time.time() - KEPT_DAYS * 24 * 3600)
            for number, version in versions.items():
                unchanged = PRESENT, cases.c.id == number, sa.true() if version is None else cases.c.version == version
                if not connection.execute(cases.update().where(*unchanged).values(removed=time.time())).rowcount:
                    raise ConflictError
                _log(connection, number, by, "delete")
                repeats = cases.c.repeat_of == number
                heir = connection.scalar(sa.select(sa.func.min(cases.c.id)).where(repeats, PRESENT))
                connection.execute(cases.update().where(cases.c.id == heir).values(repeat_of=None))
                connection.execute(cases.update().where(repeats).values(repeat_of=heir))
                if heir:
                    connection.execute(cases.update().where(cases.c.id == number).values(repeat_of=heir))

    def restore(self, numbers: Collection[int], by: str) -> None:
        """Bring deleted cases back."""
        with self._database.write() as connection:
            back = cases.update().where(cases.c.id.in_(numbers), ~PRESENT).values(removed=None)
            for number in connection.scalars(back.returning(cases.c.id)).all():
                _log(connection, number, by, "restore")

    def purge(self, numbers: Collection[int]) -> None:
        """Erase deleted cases, with their history and documents, and leave nothing of them in the store's files."""
        with self._database.write() as connection:
            _purge(connection, cases.c.id.in_(numbers) & ~PRESENT)
        self._database.scrub([cases, case_events, case_documents, case_pages])

    def deleted(self, numbers: Collection[int]) -> list[Case]:
        """Those of the cases that are deleted."""
        return [to_case(row) for row in self._rows(CASES.where(cases.c.id.in_(numbers), ~PRESENT))]

    def get(self, number: int) -> Case:
        """The case with this number."""
        rows = self._rows(CASES.where(cases.c.id == number, PRESENT))
        if not rows:
            raise NotFoundError(f"There is no case {number}. Look for it in the queue, or among the deleted ones.")
        return to_case(rows[0])

    def page(self, status: Status | None, offset: int, limit: int) -> list[Case]:
        """The newest first, a list in its own order, and repeats after the case that they repeat."""
        return [to_case(row) for row in self._rows(_listed(CASES, status).offset(offset).limit(limit))]

    def groups(
        self, group: Group | None, search: str, offset: int, limit: int, *, by_worth: bool = False
    ) -> list[tuple[Case, list[int]]]:
        """In the same order, each claim once, with the numbers of its repeats. Every word searched for must occur."""
        wanted, grouped = words(search), dict[int, list[int]]()
        columns = cases.c.id, cases.c.repeat_of, *([cases.c.claim, cases.c.origin] if wanted or by_worth else [])
        listed = self._rows(_listed(sa.select(*columns), group))
        for row in sorted(listed, key=_less_worth) if by_worth else listed:
            if not wanted or _mentions(row, wanted):
                grouped.setdefault(row.id if group == "deleted" else row.repeat_of or row.id, []).append(row.id)
        shown = list(grouped.values())[offset : offset + limit]
        rows = self._rows(CASES.where(cases.c.id.in_([first for first, *_ in shown])))
        found = {row.id: to_case(row) for row in rows}
        return [(found[first], repeats) for first, *repeats in shown if first in found]

    def counts(self) -> Counter[str]:
        """The number of cases in each status."""
        grouped = sa.select(_GROUP.label("name")).where(PRESENT).subquery()
        rows = self._rows(sa.select(grouped.c.name, sa.func.count()).group_by(grouped.c.name))
        return Counter({row[0]: row[1] for row in rows})

    def aside(self) -> dict[str, int]:
        """How many cases are flagged, and how many deleted."""
        return {group: self._count(condition) for group, condition in _ASIDE.items()}

    def backlog(self, *, urgent: bool) -> int:
        """How many cases of one kind wait for the worker."""
        return self._count(WORKING & (cases.c.urgent == urgent))

    def decided(self) -> Iterator[tuple[int, Claim, Decision]]:
        """Every case's number, claim and decision, oldest first."""
        query = sa.select(cases.c.id, cases.c.claim, cases.c.decision).where(PRESENT).order_by(cases.c.id)
        for number, claim, decision in self._rows(query):
            yield number, Claim.model_validate_json(claim), Decision.model_validate_json(decision)

    def history(self, number: int) -> list[Event]:
        """What people did to a case, oldest first."""
        query = sa.select(case_events.c.event).where(case_events.c.case_id == number).order_by(case_events.c.place)
        return [Event.model_validate_json(row.event) for row in self._rows(query)]

    def paragraphs(self, number: int) -> list[Paragraph]:
        """The text of the documents attached to a case."""
        attached = [document.name for document in self.get(number).decision.documents]
        query = case_documents.select().where(case_documents.c.case_id == number, case_documents.c.name.in_(attached))
        rows = sorted(self._rows(query), key=lambda row: row.name)
        return [paragraph for row in rows for paragraph in _PARAGRAPHS.validate_json(row.paragraphs)]

    def _count(self, condition: sa.ColumnElement[bool]) -> int:
        return sum(row[0] for row in self._rows(sa.select(sa.func.count()).where(condition)))


def _listed(query: sa.Select[*tuple[Any, ...]], group: Group | None) -> sa.Select[*tuple[Any, ...]]:
    head = cases.alias("head")
    on = PRESENT if group is None else _ASIDE.get(group, PRESENT & (group == _GROUP))
    query = query.join_from(cases, head, head.c.id == sa.func.coalesce(cases.c.repeat_of, cases.c.id))
    return query.where(on).order_by(head.c.created.desc(), head.c.id, cases.c.id)


def _less_worth(row: Row) -> float:
    return -(Claim.model_validate_json(row.claim).worth or 0)


def _mentions(row: Row, wanted: Sequence[str]) -> bool:
    claim = Claim.model_validate_json(row.claim)
    text = fold(" ".join(filter(None, [claim.text, claim.speaker, claim.venue, row.origin])))
    return all(word in text for word in wanted)


def _purge(connection: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    for table in (case_events, case_documents, case_pages):
        connection.execute(table.delete().where(table.c.case_id.in_(sa.select(cases.c.id).where(which))))
    connection.execute(cases.delete().where(which))


def apply(connection: sa.Connection, number: int, change: Change) -> None:
    """Store a change within a transaction, unless the case has moved on from the version that it was made on."""
    version, decision = change.event.version, change.decision
    values = {"decision": decision.model_dump_json(), "finished": decision.ruling is not None, "urgent": True}
    if decision.changes_from == version:
        values["flagged"] = False
    unchanged = cases.c.id == number, cases.c.version == version - 1, PRESENT
    if not connection.execute(cases.update().where(*unchanged).values(version=version, **values)).rowcount:
        raise ConflictError
    replaced = case_documents.c.case_id == number, case_documents.c.name.in_(change.documents)
    connection.execute(case_documents.delete().where(*replaced))
    _record(connection, number, change)


def _log(connection: sa.Connection, number: int, by: str, action: str) -> None:
    """A line of history for a step that leaves the case at its version."""
    version = connection.execute(sa.select(cases.c.version).where(cases.c.id == number)).scalar_one()
    _append(connection, number, Event(version=version, by=by, at=dt.datetime.now(dt.UTC), action=action))


def _append(connection: sa.Connection, number: int, event: Event) -> None:
    last = connection.scalar(sa.select(sa.func.max(case_events.c.place)).where(case_events.c.case_id == number)) or 0
    connection.execute(case_events.insert(), {"case_id": number, "place": last + 1, "event": event.model_dump_json()})


def _record(connection: sa.Connection, number: int, change: Change) -> None:
    _append(connection, number, change.event)
    for name, paragraphs in change.documents.items():
        text = _PARAGRAPHS.dump_json(list(paragraphs)).decode()
        connection.execute(case_documents.insert(), {"case_id": number, "name": name, "paragraphs": text})
