"""The archive of earlier checks."""

import datetime as dt
from typing import Annotated

from fastapi import APIRouter, Body, Path, Query
from pydantic import Field

from dubito.ingest.lists.mapped import with_mapped
from dubito.records import Entry, Label, Record
from dubito.records.entries import Revision
from dubito.store import ImportCounts
from dubito.store.archive.entries import Filter
from dubito.store.archive.importing import Write
from dubito.web import entries
from dubito.web.api.cases import Limit, Offset
from dubito.web.context import TheBench, User
from dubito.web.limits import MAX_LIST, MAX_NUMBER, PAGE

router = APIRouter(tags=["archive"])


class Undone(Record):
    """What an undo did."""

    restored: int
    changed_since: list[str] = Field(description="The ids of entries that were changed again, and are left so.")


@router.get("/archive")
def search_archive(
    bench: TheBench,
    q: Annotated[str, Query(max_length=1_000)] = "",
    offset: Offset = 0,
    limit: Limit = PAGE,
    speaker: Annotated[str | None, Query(max_length=200)] = None,
    label: Label | None = None,
    since: dt.date | None = None,
    until: dt.date | None = None,
) -> list[Entry]:
    """Entries that hold all the words, the last added first. To search by meaning, use `/api/match`."""
    return bench.archive.browse(q, offset, limit, Filter(speaker=speaker, label=label, since=since, until=until))


@router.post("/archive")
async def add_entries(
    given: Annotated[list[Entry], Body(max_length=MAX_LIST)], bench: TheBench, user: User
) -> ImportCounts:
    """Add entries. One with the id of an earlier entry corrects it."""

    def add() -> ImportCounts:
        desk = with_mapped(bench.desk, bench.archive)
        return bench.archive.add([entries.labelled(entry, desk) for entry in given], write=Write(Revision(by=user)))

    counts = await bench.files.run(add)
    bench.worker.wake()
    return counts


@router.get("/archive/{id:path}")
def read_entry(id: str, bench: TheBench) -> Entry:
    """One entry."""
    return entries.find(bench.archive, id)


@router.delete("/archive/{id:path}", status_code=204)
def remove_entry(id: str, bench: TheBench, user: User) -> None:
    """Take an entry out of the archive."""
    entries.find(bench.archive, id)
    bench.archive.remove(id, by=user)
    bench.worker.wake()


@router.get("/revisions")
def list_revisions(bench: TheBench, limit: Limit = PAGE) -> list[Revision]:
    """The archive's imports and edits, the newest first."""
    return bench.archive.revisions.recent(limit)


@router.post("/revisions/{number}/undo")
async def undo_revision(number: Annotated[int, Path(ge=1, le=MAX_NUMBER)], bench: TheBench, user: User) -> Undone:
    """Take one back. The undo is a revision too."""
    restored, kept = await bench.files.run(bench.archive.undo, number, user)
    bench.worker.wake()
    return Undone(restored=restored, changed_since=kept)
