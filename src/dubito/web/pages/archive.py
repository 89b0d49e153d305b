"""Searching, filling and correcting the archive."""

from functools import partial
from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Query, Response
from pydantic import TypeAdapter

from dubito.ingest.lists.mapped import RATINGS, remap
from dubito.records import Entry
from dubito.records.base import fingerprint
from dubito.records.entries import Revision
from dubito.store.archive.entries import Filter
from dubito.store.archive.importing import Write
from dubito.store.cases.editing import ConflictError
from dubito.web.forms import Form
from dubito.web.importing import chosen_labels, import_form
from dubito.web.limits import MAX_NUMBER, PAGE
from dubito.web.visits import PageNumber, TheVisit, Visit, Words

router = APIRouter(prefix="/archive")

_ENTRY, _FILTER = TypeAdapter(Entry), TypeAdapter(Filter)
_NEAREST, _REVISIONS = 10, 20


def _archive_page(visit: Visit, q: str = "", number: int = 1, **values: Any) -> Response:
    archive, query = visit.bench.archive, visit.request.query_params
    asked = {name: value for name, value in query.items() if value and name in Filter.model_fields}
    found = archive.browse(q, (number - 1) * PAGE, PAGE + 1, Form(asked).read(_FILTER))
    values |= {"entries": found[:PAGE], "more": len(found) > PAGE, "page": number, "q": q, "only": asked}
    if q.strip() and number == 1 and not (found or asked) and archive.count():
        hits = archive.nearest(visit.bench.checker.models.embedder.embed([q])[0], _NEAREST)
        values["nearest"] = [hit.entry for hit in hits]
    values |= {"revisions": archive.revisions.recent(_REVISIONS), "mapped": sorted(archive.notes.get(RATINGS).items())}
    return visit.page("archive.html", path="/archive", total=archive.count(), **values)


def _entry_page(visit: Visit, id: str, **values: Any) -> Response:
    """After a conflict the form shows the colleague's version, and what was typed stands above it."""
    entry, revisions = visit.bench.entry(id), visit.bench.archive.revisions
    if isinstance(values.get("error"), ConflictError):
        values |= {"typed": visit.form.typed, "form": {}}
    before = {each.revision: each.before for each in revisions.past([entry.identity])[entry.identity]}
    past = [(each, before.get(each.number)) for each in revisions.recent(_REVISIONS, entry.identity)]
    return visit.page("entry.html", path="/archive/entry", entry=entry, past=past, **values)


def _as_seen(visit: Visit, entry: Entry, seen: str | None, removed: tuple[str, ...] = ()) -> Write:
    """A write that goes through only if the entry is still as the page showed it."""

    def require(_: sa.Connection) -> None:
        if seen != fingerprint(visit.bench.entry(entry.identity).model_dump_json()):
            raise ConflictError

    return Write(Revision(by=visit.user, subject=entry.claim[:80]), removed, require)


@router.get("")
def show_archive(visit: TheVisit, q: Words = "", number: PageNumber = 1) -> Response:
    return _archive_page(visit, q, number)


@router.post("")
def import_upload(visit: TheVisit) -> Response:
    visit.again = partial(_archive_page, visit)
    with visit.bench.files:
        return _archive_page(visit, **import_form(visit.form, visit.bench, visit.user))


@router.post("/ratings")
def correct_ratings(visit: TheVisit) -> Response:
    visit.again, bench = partial(_archive_page, visit), visit.bench
    with bench.files:
        return _archive_page(visit, relabelled=remap(bench.archive, bench.desk, chosen_labels(visit.form), visit.user))


@router.post("/undo")
def undo(visit: TheVisit, revision: Annotated[int, Query(ge=1, le=MAX_NUMBER)]) -> Response:
    visit.again = partial(_archive_page, visit)
    with visit.bench.files:
        return _archive_page(visit, undone=visit.bench.archive.undo(revision, visit.user))


@router.get("/entry")
def show_entry(visit: TheVisit, id: str) -> Response:
    return _entry_page(visit, id)


@router.post("/entry")
def correct_entry(visit: TheVisit, id: str) -> Response:
    fields, entry = visit.form.fields, visit.bench.entry(id)
    visit.again = partial(_entry_page, visit, id, form=fields)
    # New words for the rating must never keep the old label.
    label = entry.label if fields.get("rating") == entry.rating else None
    corrected = [visit.form.read(_ENTRY, id=entry.id, language=entry.language, label=label)]
    write = _as_seen(visit, entry, fields.get("seen"))
    visit.bench.archive.add(corrected if label else visit.bench.labelled(corrected), write=write)
    return _entry_page(visit, id, saved=True)


@router.post("/entry/remove")
def remove_entry(visit: TheVisit, id: str) -> Response:
    visit.again, entry = partial(_entry_page, visit, id), visit.bench.entry(id)
    seen = visit.form.fields.get("seen") or fingerprint(entry.model_dump_json())
    visit.bench.archive.add([], write=_as_seen(visit, entry, seen, removed=(id,)))
    return _archive_page(visit, removed=visit.bench.archive.revisions.recent(1, id)[0])
