"""The queue: lists and speeches go in, sorted cases come out."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from dubito.errors import DubitoError, InputError
from dubito.ingest.claims import read_claims
from dubito.ingest.speech import read_speech
from dubito.lexicon import say
from dubito.records import ClaimInput, Failure
from dubito.records.cases import Status
from dubito.triage import checkable_sentences
from dubito.web.bench import Bench
from dubito.web.context import TheBench, User
from dubito.web.forms import Form, Posted
from dubito.web.limits import PAGE
from dubito.web.rendering import language_of, page

router = APIRouter()

PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]


def _queue_page(
    request: Request, bench: Bench, status: Status | None = None, number: int = 1, **values: Any
) -> Response:
    cases, counts = bench.cases.page(status, (number - 1) * PAGE, PAGE + 1), bench.cases.counts()
    shown: dict[str, Any] = {"cases": cases[:PAGE], "more": len(cases) > PAGE, "page": number, "wanted": status}
    return page(request, "queue.html", counts=counts, live=counts["waiting"] > 0, **(shown | values))


def _queue(form: Form, bench: Bench, user: str, language: str) -> tuple[int, list[str]]:
    if speech := form.fields.get("speech"):
        pasted = UploadFile(io.BytesIO(speech.encode()), filename=say("web", language, "from_speech"))
        form = Form(form.fields, [*form.files, pasted])
    if not form.files:
        raise InputError("There is nothing to queue. Choose a file or paste a speech.")
    with form.saved() as saved:
        rows = [row for path in saved.names for row in _read(path, form.fields)]
    if not rows:
        raise InputError("No sentence of that text makes a checkable claim. Paste one by itself under Check.")
    added, skipped = bench.queue(rows, user, ", ".join(saved.names.values()))
    return added, [saved.renamed(cause) for cause in skipped]


def _read(path: Path, fields: dict[str, str]) -> Iterable[ClaimInput | Failure]:
    if fields.get("kind") == "list":
        return read_claims(path, date_order=fields.get("date_order"))
    said: dict[str, str] = {name: fields[name] for name in ("speaker", "date", "venue") if name in fields}
    rows = read_speech(path, checkable_sentences)
    return [row.model_copy(update=said) if isinstance(row, ClaimInput) else row for row in rows]


@router.get("/queue")
def show_queue(request: Request, bench: TheBench, status: Status | None = None, number: PageNumber = 1) -> Response:
    return _queue_page(request, bench, status, number)


@router.post("/queue")
async def add_to_queue(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        added, skipped = await bench.files.run(_queue, form, bench, user, language_of(request))
    except DubitoError as error:
        return await run_in_threadpool(_queue_page, request, bench, error=error, form=form.fields)
    return await run_in_threadpool(_queue_page, request, bench, added=added, skipped=skipped)
