"""The queue: lists and speeches go in, sorted cases come out."""

import re
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, RedirectResponse

from dubito.errors import DubitoError, InputError
from dubito.ingest.lists.claims import read_claims
from dubito.ingest.speech.recordings import is_recording
from dubito.records import ClaimInput, Failure
from dubito.store.cases.editing import Shelf
from dubito.web.bench import Bench
from dubito.web.context import TheBench, User
from dubito.web.edits import Cancel, GoOn, NoteChanges, Refresh
from dubito.web.forms import Form, Posted
from dubito.web.limits import PAGE
from dubito.web.rendering import language_of, page
from dubito.web.speeches import Sent, chosen, claims_of, read_form, review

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
    by_worth, counts = request.query_params.get("sort") == "worth", bench.cases.counts()
    groups = bench.cases.groups(shelf, q, (number - 1) * PAGE, PAGE + 1, by_worth=by_worth)
    shown: dict[str, Any] = {"groups": groups[:PAGE], "more": len(groups) > PAGE, "page": number, "wanted": shelf}
    shown |= {"path": "/queue", "q": q, "by_worth": by_worth, "aside": bench.cases.aside()}
    return page(request, "queue.html", counts=counts, live=counts["waiting"] > 0, **(shown | values))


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
        rows, origin = chosen(form), form.fields.get("origin", "")[:200]
    else:
        sent = read_form(form, language)
        rows, origin = claims_of(sent, bench).rows(), sent.name
    if not rows:
        raise InputError("There is no claim to queue. Choose at least one, or paste one by itself under Check.")
    return bench.queue(rows, user, origin)


def _is_recording(form: Form) -> bool:
    alone = len(form.files) == 1 and not {"speech", "kind"} & form.fields.keys()
    return alone and is_recording(form.files[0].filename or "")


async def _transcribe(form: Form, bench: Bench, user: str) -> Response:
    """Recognised words are always shown to a person before they are queued."""
    token = await bench.files.run(bench.recordings.start, form, user)
    return RedirectResponse(f"/queue/recordings/{token}", 303)


@router.get("/queue")
def show_queue(
    request: Request, bench: TheBench, status: Shelf | None = None, q: Words = "", number: PageNumber = 1
) -> Response:
    return queue_page(request, bench, status, q, number)


@router.post("/queue")
async def add_to_queue(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    if _is_recording(form):
        return await _transcribe(form, bench, user)
    try:
        added, skipped = await bench.files.run(_queue, form, bench, user, language_of(request))
    except DubitoError as error:
        return await run_in_threadpool(queue_page, request, bench, error=error, form=form.fields)
    return await run_in_threadpool(queue_page, request, bench, added=added, skipped=skipped)


@router.post("/queue/speech")
async def show_speech(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    if _is_recording(form):
        return await _transcribe(form, bench, user)
    language = language_of(request)
    try:
        shown = await bench.files.run(lambda: review(read_form(form, language), bench, language))
    except DubitoError as error:
        return await run_in_threadpool(queue_page, request, bench, error=error, form=form.fields)
    return page(request, "speech.html", path="/queue", token=quote(form.fields.get("recording", ""), safe=""), **shown)


@router.get("/queue/recordings/{token}")
async def show_recording(request: Request, token: str, bench: TheBench, user: User) -> Response:
    recording = bench.recordings.get(token, user)
    if recording.error:
        return await run_in_threadpool(queue_page, request, bench, error=recording.error, form=recording.fields)
    if recording.document is None:
        return page(request, "transcribing.html", recording=recording)
    sent = Sent(recording.name, recording.document, recording.fields)
    return page(request, "speech.html", token=token, **await bench.files.run(review, sent, bench, language_of(request)))


@router.get("/queue/recordings/{token}/sound")
def play_recording(token: str, bench: TheBench, user: User) -> Response:
    return FileResponse(bench.recordings.get(token, user).path)


def _with_repeats(versions: dict[int, int], form: Form, bench: Bench) -> dict[int, int]:
    """A row stands for the repeats that are listed under it."""
    listed = (form.fields.get(f"repeats-{number}", "") for number in versions)
    repeats = {int(number) for numbers in listed for number in re.findall(r"\d{1,9}", numbers)}
    return {number: bench.cases.get(number).version for number in repeats} | versions


@router.post("/queue/cases")
def act_on_cases(request: Request, form: Posted, bench: TheBench, user: User, status: Shelf | None = None) -> Response:
    """Each chosen case comes with the version that the page showed."""
    ticked = (re.fullmatch(r"case-(\d{1,9}) (\d{1,9})", f"{name} {value}") for name, value in form.fields.items())
    versions, action = {int(found[1]): int(found[2]) for found in ticked if found}, form.fields.get("action", "")
    try:
        if not versions or action not in (*_EDITS, "delete", "restore", "erase"):
            raise InputError("Tick at least one case, then choose what to do with it.")
        versions = _with_repeats(versions, form, bench)
        if action == "delete":
            bench.cases.remove(versions, user)
        elif action in _EDITS:
            bench.edit_all(
                {n: _EDITS[action].model_validate({"action": action, "version": v}) for n, v in versions.items()}, user
            )
        elif action == "restore":
            bench.cases.restore(versions, user)
        elif "confirmed" in form.fields:
            bench.cases.purge(versions)
        else:
            return page(request, "erase.html", path="/queue", doomed=bench.cases.deleted(versions))
    except DubitoError as error:
        return queue_page(request, bench, status, error=error)
    bench.worker.wake()
    outcome: dict[str, Any] = {"deleted": list(versions)} if action == "delete" else {"done": len(versions)}
    return queue_page(request, bench, status, **outcome)
