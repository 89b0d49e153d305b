"""Cases, as people open, read and edit them."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from dubito.errors import InputError
from dubito.records import Claim, Paragraph
from dubito.records.cases import Case, Decision, Event, Status, Suggestion
from dubito.records.tables import Table
from dubito.store import Store
from dubito.store.cases_schema import case_documents, case_events, cases

_PARAGRAPHS = TypeAdapter(list[Table | Paragraph])
_STATUS = sa.case((cases.c.finished, "finished"), else_=cases.c.status)
WORKING = cases.c.computed < cases.c.version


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


def to_case(row: sa.Row[Any]) -> Case:
    """The record for a row of `cases`."""
    return Case(
        id=row.id,
        version=row.version,
        status="finished" if row.finished else row.status,
        working=row.computed < row.version,
        claim=Claim.model_validate_json(row.claim),
        origin=row.origin,
        repeat_of=row.repeat_of,
        suggestion=Suggestion.model_validate_json(row.suggestion),
        decision=Decision.model_validate_json(row.decision),
    )


class Cases:
    """Each write is one transaction, committed before the call returns."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def open(self, openings: Sequence[tuple[Claim, Change]], origin: str | None = None) -> list[int]:
        """Store new cases, all or none. Those with an `origin` wait behind the ones that a person is looking at."""
        start = {"created": time.time(), "origin": origin, "urgent": origin is None, "finished": False}
        untouched = {"version": 1, "computed": 0, "status": "waiting", "suggestion": Suggestion().model_dump_json()}
        numbers = []
        with self._store.write() as connection:
            for claim, change in openings:
                own = {"claim": claim.model_dump_json(), "decision": change.decision.model_dump_json()}
                number = connection.execute(cases.insert().returning(cases.c.id), start | untouched | own).scalar_one()
                _record(connection, number, change)
                numbers.append(number)
        return numbers

    def edit(self, number: int, change: Change) -> None:
        """Store a change, unless the case has moved on from the version that it was made on."""
        version, decision = change.event.version, change.decision
        values = {"decision": decision.model_dump_json(), "finished": decision.ruling is not None, "urgent": True}
        unchanged = (cases.c.id == number) & (cases.c.version == version - 1)
        with self._store.write() as connection:
            if not connection.execute(cases.update().where(unchanged).values(version=version, **values)).rowcount:
                raise ConflictError
            dropped = case_documents.c.name.not_in([document.name for document in decision.documents])
            connection.execute(case_documents.delete().where(case_documents.c.case_id == number, dropped))
            _record(connection, number, change)

    def remove(self, number: int) -> None:
        """Delete a case with its history. Its first repeat takes its place at the head of the others."""
        self.get(number)
        repeats = cases.c.repeat_of == number
        with self._store.write() as connection:
            for table in (case_events, case_documents):
                connection.execute(table.delete().where(table.c.case_id == number))
            connection.execute(cases.delete().where(cases.c.id == number))
            heir = connection.scalar(sa.select(sa.func.min(cases.c.id)).where(repeats))
            connection.execute(cases.update().where(cases.c.id == heir).values(repeat_of=None))
            connection.execute(cases.update().where(repeats).values(repeat_of=heir))

    def get(self, number: int) -> Case:
        """The case with this number."""
        rows = self._rows(cases.select().where(cases.c.id == number))
        if not rows:
            raise NotFoundError(f"There is no case {number}. Look for it in the queue.")
        return to_case(rows[0])

    def page(self, status: Status | None, offset: int, limit: int) -> list[Case]:
        """The newest first, a list in its own order, and repeats after the case that they repeat."""
        head = cases.alias("head")
        query = (
            cases.select()
            .join(head, head.c.id == sa.func.coalesce(cases.c.repeat_of, cases.c.id))
            .where(_STATUS.is_not(None) if status is None else _STATUS.in_([status]))
            .order_by(head.c.created.desc(), head.c.id, cases.c.id)
        )
        return [to_case(row) for row in self._rows(query.offset(offset).limit(limit))]

    def counts(self) -> Counter[str]:
        """The number of cases in each status."""
        columns = cases.c.finished, cases.c.status
        counts: Counter[str] = Counter()
        for finished, status, count in self._rows(sa.select(*columns, sa.func.count()).group_by(*columns)):
            counts["finished" if finished else status] += count
        return counts

    def backlog(self, *, urgent: bool) -> int:
        """How many cases of one kind wait for the worker."""
        rows = self._rows(sa.select(sa.func.count()).where(WORKING, cases.c.urgent == urgent))
        return int(rows[0][0]) if rows else 0

    def decided(self) -> Iterator[tuple[Claim, Decision]]:
        """Every case's claim and decision, oldest first."""
        for claim, decision in self._rows(sa.select(cases.c.claim, cases.c.decision).order_by(cases.c.id)):
            yield Claim.model_validate_json(claim), Decision.model_validate_json(decision)

    def history(self, number: int) -> list[Event]:
        """What people did to a case, oldest first."""
        query = sa.select(case_events.c.event).where(case_events.c.case_id == number).order_by(case_events.c.version)
        return [Event.model_validate_json(row.event) for row in self._rows(query)]

    def paragraphs(self, number: int) -> list[Paragraph]:
        """The text of the documents attached to a case."""
        query = case_documents.select().where(case_documents.c.case_id == number)
        rows = sorted(self._rows(query), key=lambda row: row.name)
        return [paragraph for row in rows for paragraph in _PARAGRAPHS.validate_json(row.paragraphs)]

    def _rows(self, query: sa.Executable) -> Sequence[sa.Row[*tuple[Any, ...]]]:
        if not self._store.exists:
            return []
        with self._store.read() as connection:
            return connection.execute(query).all()


def _record(connection: sa.Connection, number: int, change: Change) -> None:
    event = change.event
    connection.execute(
        case_events.insert(), {"case_id": number, "version": event.version, "event": event.model_dump_json()}
    )
    for name, paragraphs in change.documents.items():
        text = _PARAGRAPHS.dump_json(list(paragraphs)).decode()
        connection.execute(case_documents.insert(), {"case_id": number, "name": name, "paragraphs": text})
