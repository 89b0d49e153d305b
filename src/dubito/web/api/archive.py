"""The archive of earlier checks."""

from typing import Annotated

from fastapi import APIRouter, Body, Query

from dubito.records import Entry
from dubito.store import ImportCounts
from dubito.web import entries
from dubito.web.api.cases import Limit, Offset
from dubito.web.context import TheBench
from dubito.web.limits import MAX_LIST, PAGE

router = APIRouter(prefix="/archive", tags=["archive"])


@router.get("")
def search_archive(
    bench: TheBench, q: Annotated[str, Query(max_length=1_000)] = "", offset: Offset = 0, limit: Limit = PAGE
) -> list[Entry]:
    """Entries that hold all the words, the last added first. To search by meaning, use `/api/match`."""
    return bench.archive.browse(q, offset, limit)


@router.post("")
async def add_entries(given: Annotated[list[Entry], Body(max_length=MAX_LIST)], bench: TheBench) -> ImportCounts:
    """Add entries. One with the id of an earlier entry corrects it."""
    return await bench.files.run(bench.archive.add, (entries.labelled(entry, bench.desk) for entry in given))


@router.get("/{id:path}")
def read_entry(id: str, bench: TheBench) -> Entry:
    """One entry."""
    return entries.find(bench.archive, id)


@router.delete("/{id:path}", status_code=204)
def remove_entry(id: str, bench: TheBench) -> None:
    """Take an entry out of the archive."""
    entries.find(bench.archive, id)
    bench.archive.remove(id)
