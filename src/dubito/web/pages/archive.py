"""Searching, filling and correcting the archive."""

from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import TypeAdapter

from dubito.errors import DubitoError
from dubito.ingest.lists.mapped import RATINGS, remap, with_mapped
from dubito.records import Entry
from dubito.records.base import fingerprint
from dubito.records.entries import Revision
from dubito.store.archive.entries import Filter
from dubito.store.archive.importing import Write
from dubito.store.cases.editing import ConflictError
from dubito.web import entries
from dubito.web.bench import Bench
from dubito.web.context import TheBench, User
from dubito.web.forms import Form, Posted
from dubito.web.importing import chosen_labels, import_form
from dubito.web.limits import MAX_NUMBER, PAGE
from dubito.web.pages.queue import PageNumber, Words
from dubito.web.rendering import page

router = APIRouter(prefix="/archive")

_ENTRY, _FILTER = TypeAdapter(Entry), TypeAdapter(Filter)
_NEAREST, _REVISIONS = 10, 20


def _archive_page(request: Request, bench: Bench, q: str = "", number: int = 1, **values: Any) -> Response:
    asked = {name: value for name, value in request.query_params.items() if value and name in Filter.model_fields}
    found = bench.archive.browse(q, (number - 1) * PAGE, PAGE + 1, Form(asked, []).read(_FILTER))
    shown: dict[str, Any] = {"entries": found[:PAGE], "more": len(found) > PAGE, "page": number, "q": q, "nearest": []}
    if q.strip() and number == 1 and not (found or asked) and bench.archive.count():
        hits = bench.archive.nearest(bench.checker.models.embedder.embed([q])[0], _NEAREST)
        shown["nearest"] = [hit.entry for hit in hits]
    shown |= {"path": "/archive", "only": asked, "revisions": bench.archive.revisions.recent(_REVISIONS)}
    shown["mapped"] = sorted(bench.archive.notes.get(RATINGS).items())
    return page(request, "archive.html", total=bench.archive.count(), **(shown | values))


def _entry_page(request: Request, bench: Bench, id: str, **values: Any) -> Response:
    entry, revisions = entries.find(bench.archive, id), bench.archive.revisions
    before = {each.revision: each.before for each in revisions.past([entry.identity])[entry.identity]}
    past = [(each, before.get(each.number)) for each in revisions.recent(_REVISIONS, entry.identity)]
    return page(request, "entry.html", entry=entry, past=past, path="/archive/entry", **values)


def _as_seen(bench: Bench, id: str, seen: str | None, user: str, removed: tuple[str, ...] = ()) -> Write:
    """A write that goes through only if the entry is still as the page showed it."""

    def require(_: sa.Connection) -> None:
        if seen != fingerprint(entries.find(bench.archive, id).model_dump_json()):
            raise ConflictError

    return Write(Revision(by=user, subject=entries.find(bench.archive, id).claim[:80]), removed, require)


def _correct(form: Form, bench: Bench, entry: Entry, user: str) -> None:
    # New words for the rating must never keep the old label.
    label = entry.label if form.fields.get("rating") == entry.rating else None
    corrected = form.read(_ENTRY, id=entry.id, language=entry.language, label=label)
    corrected = corrected if label else entries.labelled(corrected, with_mapped(bench.desk, bench.archive))
    bench.archive.add([corrected], write=_as_seen(bench, entry.identity, form.fields.get("seen"), user))
    bench.worker.wake()


@router.get("")
def show_archive(request: Request, bench: TheBench, q: Words = "", number: PageNumber = 1) -> Response:
    return _archive_page(request, bench, q, number)


@router.post("")
async def import_upload(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        outcome = await bench.files.run(import_form, form, bench, user)
    except DubitoError as error:
        outcome = {"error": error}
    return await run_in_threadpool(_archive_page, request, bench, **outcome)


@router.post("/ratings")
async def correct_ratings(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    relabelled = await bench.files.run(remap, bench.archive, bench.desk, chosen_labels(form), user)
    bench.worker.wake()
    return await run_in_threadpool(_archive_page, request, bench, relabelled=relabelled)


@router.post("/undo")
async def undo(
    request: Request, revision: Annotated[int, Query(ge=1, le=MAX_NUMBER)], bench: TheBench, user: User
) -> Response:
    undone = await bench.files.run(bench.archive.undo, revision, user)
    bench.worker.wake()
    return await run_in_threadpool(_archive_page, request, bench, undone=undone)


@router.get("/entry")
def show_entry(request: Request, id: str, bench: TheBench) -> Response:
    return _entry_page(request, bench, id)


@router.post("/entry")
def correct_entry(request: Request, id: str, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        _correct(form, bench, entries.find(bench.archive, id), user)
    except ConflictError as error:
        return _entry_page(request, bench, id, error=error, typed=form.typed)
    except DubitoError as error:
        return _entry_page(request, bench, id, error=error, form=form.fields)
    return _entry_page(request, bench, id, saved=True)


@router.post("/entry/remove")
def remove_entry(request: Request, id: str, form: Posted, bench: TheBench, user: User) -> Response:
    seen = form.fields.get("seen") or fingerprint(entries.find(bench.archive, id).model_dump_json())
    try:
        bench.archive.add([], write=_as_seen(bench, id, seen, user, removed=(id,)))
    except ConflictError as error:
        return _entry_page(request, bench, id, error=error)
    bench.worker.wake()
    return _archive_page(request, bench, removed=bench.archive.revisions.recent(1, id)[0])
