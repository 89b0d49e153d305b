"""The queue: lists and speeches go in, sorted cases come out."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from dubito.errors import DubitoError, InputError
from dubito.ingest.lists.claims import read_claims
from dubito.records import ClaimInput, Failure, explain
from dubito.store.cases.editing import Shelf
from dubito.web.bench import Bench
from dubito.web.context import TheBench, User
from dubito.web.edits import Cancel, GoOn, NoteChanges, Refresh
from dubito.web.forms import Form, Posted
from dubito.web.limits import PAGE
from dubito.web.rendering import language_of, page
from dubito.web.speeches import read_form, review

router = APIRouter()

PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]
Words = Annotated[str, Query(max_length=1_000)]
_EDITS: dict[str, type[GoOn | Refresh | Cancel | NoteChanges]] = {
    "go-on": GoOn,
    "refresh": Refresh,
    "cancel": Cancel,
    "note-changes": NoteChanges,
}


def queue_page(
    request: Request, bench: Bench, shelf: Shelf | None = None, q: str = "", number: int = 1, **values: Any
) -> Response:
    """One page of the queue."""
    groups, counts = bench.cases.groups(shelf, q, (number - 1) * PAGE, PAGE + 1), bench.cases.counts()
    shown: dict[str, Any] = {"groups": groups[:PAGE], "more": len(groups) > PAGE, "page": number, "wanted": shelf}
    shown |= {"path": "/queue", "q": q, "aside": bench.cases.aside()}
    return page(request, "queue.html", counts=counts, live=counts["waiting"] > 0, **(shown | values))


def _chosen(form: Form) -> list[ClaimInput | Failure]:
    try:
        return [ClaimInput.model_validate_json(row) for name, row in form.fields.items() if name.startswith("claim-")]
    except ValidationError as error:
        raise InputError(explain(error)) from None


def _listed(form: Form) -> tuple[list[ClaimInput | Failure], str]:
    if not form.files:
        raise InputError("There is nothing to queue. Choose a file or paste a speech.")
    with form.saved() as saved:
        rows = [row for path in saved.names for row in read_claims(path, date_order=form.fields.get("date_order"))]
    told = [Failure(id=row.id, error=saved.renamed(row.error)) if isinstance(row, Failure) else row for row in rows]
    return told, ", ".join(saved.names.values())


def _queue(form: Form, bench: Bench, user: str, language: str) -> tuple[int, list[str]]:
    if form.fields.get("kind") == "list":
        rows, origin = _listed(form)
    elif form.fields.get("kind") == "chosen":
        rows, origin = _chosen(form), form.fields.get("origin", "")[:200]
    else:
        read = read_form(form, bench, language)
        rows, origin = read.rows, read.name
    if not rows:
        raise InputError("There is no claim to queue. Choose at least one, or paste one by itself under Check.")
    return bench.queue(rows, user, origin)


@router.get("/queue")
def show_queue(
    request: Request, bench: TheBench, status: Shelf | None = None, q: Words = "", number: PageNumber = 1
) -> Response:
    return queue_page(request, bench, status, q, number)


@router.post("/queue")
async def add_to_queue(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        added, skipped = await bench.files.run(_queue, form, bench, user, language_of(request))
    except DubitoError as error:
        return await run_in_threadpool(queue_page, request, bench, error=error, form=form.fields)
    return await run_in_threadpool(queue_page, request, bench, added=added, skipped=skipped)


@router.post("/queue/speech")
async def show_speech(request: Request, form: Posted, bench: TheBench) -> Response:
    try:
        shown = await bench.files.run(review, form, bench, language_of(request))
    except DubitoError as error:
        return await run_in_threadpool(queue_page, request, bench, error=error, form=form.fields)
    return page(request, "speech.html", path="/queue", form=form.fields, **shown)


@router.post("/queue/cases")
def act_on_cases(request: Request, form: Posted, bench: TheBench, user: User, status: Shelf | None = None) -> Response:
    """Each chosen case comes with the version that the page showed."""
    ticked = (re.fullmatch(r"case-(\d{1,9}) (\d{1,9})", f"{name} {value}") for name, value in form.fields.items())
    versions, action = {int(found[1]): int(found[2]) for found in ticked if found}, form.fields.get("action", "")
    try:
        if not versions or action not in (*_EDITS, "delete", "restore", "erase"):
            raise InputError("Tick at least one case, then choose what to do with it.")
        if action == "delete":
            bench.cases.remove(versions, user)
        elif action in _EDITS:
            bench.edit_all(
                {n: _EDITS[action].model_validate({"action": action, "version": v}) for n, v in versions.items()}, user
            )
        elif action == "restore":
            bench.cases.restore(versions, user)
        else:
            bench.cases.purge(versions)
    except DubitoError as error:
        return queue_page(request, bench, status, error=error)
    bench.worker.wake()
    outcome: dict[str, Any] = {"deleted": list(versions)} if action == "delete" else {"done": len(versions)}
    return queue_page(request, bench, status, **outcome)
