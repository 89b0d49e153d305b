"""The queue: lists and speeches go in, sorted cases come out."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import TypeAdapter

from dubito.errors import DubitoError, InputError
from dubito.ingest.claims import read_claims
from dubito.lexicon import say
from dubito.records import MAX_CLAIM_LENGTH, ClaimInput, Failure
from dubito.records.cases import Status
from dubito.triage import checkable_sentences
from dubito.web.bench import Bench
from dubito.web.context import TheBench, User
from dubito.web.forms import Form, Posted
from dubito.web.limits import PAGE
from dubito.web.rendering import language_of, page

router = APIRouter()

PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]
_INPUT = TypeAdapter(ClaimInput)


def _queue_page(
    request: Request, bench: Bench, status: Status | None = None, number: int = 1, **values: Any
) -> Response:
    cases, counts = bench.cases.page(status, (number - 1) * PAGE, PAGE + 1), bench.cases.counts()
    shown = {"cases": cases[:PAGE], "more": len(cases) > PAGE, "page": number, "wanted": status}
    return page(request, "queue.html", counts=counts, live=counts["waiting"] > 0, **(shown | values))


def _queue(form: Form, bench: Bench, user: str, language: str) -> tuple[int, list[str]]:
    if form.files:
        with form.saved() as saved:
            order = form.fields.get("date_order")
            rows = [row for path in saved.names for row in read_claims(path, date_order=order)]
        added, skipped = bench.queue(rows, user, ", ".join(saved.names.values()))
        return added, [saved.renamed(cause) for cause in skipped]
    return bench.queue(_speech(form, bench), user, say("web", language, "from_speech"))


def _speech(form: Form, bench: Bench) -> list[ClaimInput | Failure]:
    text = form.fields.get("speech", "").strip()
    if not text:
        raise InputError("There is nothing to queue. Choose a file or paste a speech.")
    # The whole speech says more about its language than any one sentence does.
    language = bench.checker.prepare(form.read(_INPUT, claim=text[:MAX_CLAIM_LENGTH])).language
    sentences = [text[span.start : span.end] for span in checkable_sentences(text, language)]
    if not sentences:
        raise InputError("No sentence of that text makes a checkable claim. Paste one by itself under Check.")
    return [form.read(_INPUT, claim=sentence, language=language) for sentence in sentences]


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
