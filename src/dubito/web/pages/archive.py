"""Searching, filling and correcting the archive."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import TypeAdapter

from dubito.errors import DubitoError, InputError
from dubito.ingest.entries import import_files
from dubito.records import Entry
from dubito.store.cases import ConflictError
from dubito.web import entries
from dubito.web.bench import Bench
from dubito.web.context import TheBench
from dubito.web.forms import Form, Posted
from dubito.web.limits import PAGE
from dubito.web.pages.queue import PageNumber
from dubito.web.rendering import fingerprint, page

router = APIRouter(prefix="/archive")

_ENTRY = TypeAdapter(Entry)
_NEAREST = 10


def _archive_page(request: Request, bench: Bench, q: str = "", number: int = 1, **values: Any) -> Response:
    found = bench.archive.browse(q, (number - 1) * PAGE, PAGE + 1)
    shown: dict[str, Any] = {"entries": found[:PAGE], "more": len(found) > PAGE, "page": number, "q": q, "nearest": []}
    if q.strip() and number == 1 and not found and bench.archive.count():
        hits = bench.archive.nearest(bench.checker.models.embedder.embed([q])[0], _NEAREST)
        shown["nearest"] = [hit.entry for hit in hits]
    return page(request, "archive.html", total=bench.archive.count(), **(shown | values))


def _import(form: Form, bench: Bench) -> dict[str, Any]:
    if not form.files:
        raise InputError("There is nothing to import. Choose a file.")
    dry_run, order = "dry_run" in form.fields, form.fields.get("date_order")
    with form.saved() as saved:
        summary = import_files(bench.archive, list(saved.names), desk=bench.desk, date_order=order, dry_run=dry_run)
    skipped = [saved.renamed(f"{row.file}, {row.row}: {row.cause}") for row in summary.skipped]
    return {"summary": summary, "skipped": skipped, "dry_run": dry_run}


def _correct(form: Form, bench: Bench, entry: Entry) -> None:
    if form.fields.get("seen") != fingerprint(entry.model_dump_json()):
        raise ConflictError
    # New words for the rating must never keep the old label.
    label = entry.label if form.fields.get("rating") == entry.rating else None
    corrected = form.read(_ENTRY, id=entry.id, language=entry.language, label=label)
    bench.archive.add([corrected if label else entries.labelled(corrected, bench.desk)])


@router.get("")
def show_archive(
    request: Request, bench: TheBench, q: Annotated[str, Query(max_length=1_000)] = "", number: PageNumber = 1
) -> Response:
    return _archive_page(request, bench, q, number)


@router.post("")
async def import_upload(request: Request, form: Posted, bench: TheBench) -> Response:
    try:
        outcome = await bench.files.run(_import, form, bench)
    except DubitoError as error:
        outcome = {"error": error}
    return await run_in_threadpool(_archive_page, request, bench, **outcome)


@router.get("/entry")
def show_entry(request: Request, id: str, bench: TheBench) -> Response:
    return page(request, "entry.html", entry=entries.find(bench.archive, id))


@router.post("/entry")
def correct_entry(request: Request, id: str, form: Posted, bench: TheBench) -> Response:
    entry = entries.find(bench.archive, id)
    try:
        _correct(form, bench, entry)
    except ConflictError as error:
        typed = "\n".join(value for name, value in form.fields.items() if name != "seen")
        return page(request, "entry.html", entry=entry, error=error, typed=typed)
    except DubitoError as error:
        return page(request, "entry.html", entry=entry, error=error, form=form.fields)
    return page(request, "entry.html", entry=entries.find(bench.archive, id), saved=True)


@router.post("/entry/remove")
def remove_entry(id: str, bench: TheBench) -> Response:
    bench.archive.remove(id)
    return RedirectResponse("/archive", 303)
