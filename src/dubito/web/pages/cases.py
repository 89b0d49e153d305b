"""Starting a check, working on it, reading its sources, and what the desk's work teaches."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import Field, TypeAdapter

from dubito.case_result import as_read
from dubito.errors import DubitoError, InputError
from dubito.ingest.documents.evidence import open_document
from dubito.publish.articles import steps
from dubito.publish.charts import chart
from dubito.publish.drafting import citable
from dubito.records import ClaimInput, Match, Record
from dubito.records.base import fingerprint
from dubito.records.cases import Case, Event
from dubito.records.matches import WORTH_SHOWING
from dubito.store.cases.editing import ConflictError, NotFoundError
from dubito.web.bench import Bench
from dubito.web.context import CaseNumber, TheBench, User
from dubito.web.edits import AnyEdit
from dubito.web.forms import Form, Posted
from dubito.web.learn import EXPORTS
from dubito.web.limits import MAX_NUMBER
from dubito.web.pages.queue import queue_page
from dubito.web.rendering import language_of, page

router = APIRouter()


class _Numbers(Record):
    like: int | None = Field(default=None, ge=1, le=MAX_NUMBER)
    version: int | None = Field(default=None, ge=1, le=MAX_NUMBER)
    begun: int | None = Field(default=None, ge=1, le=MAX_NUMBER)


_NUMBERS = TypeAdapter(_Numbers)
_INPUT = TypeAdapter(ClaimInput)
_EDIT: TypeAdapter[AnyEdit] = TypeAdapter(AnyEdit)
_RECENT = 5
_CHART_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"}


def _check_page(request: Request, bench: Bench, **values: Any) -> Response:
    recent = bench.cases.page(None, 0, _RECENT)
    values["sourceless"] = not (bench.checker.settings.sources.use or bench.checker.store.library.sources())
    return page(request, "check.html", path="/", recent=recent, entries=bench.archive.count(), **values)


@router.get("/")
def check_form(
    request: Request, bench: TheBench, like: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None
) -> Response:
    """The form, filled in from an earlier case if its claim is to be reworded."""
    form = bench.cases.get(like).claim.model_dump(mode="json") if like else {"text": ""}
    return _check_page(request, bench, form=form | {"claim": form["text"], "like": like})


def _recognised(form: Form) -> str:
    if not form.pictures:
        raise InputError("There is no picture to read. Choose one.")
    with replace(form, files=form.pictures).saved() as saved:
        return "\n".join(text for path in saved.names for text in open_document(path).texts)


@router.post("/")
async def read_picture(request: Request, form: Posted, bench: TheBench) -> Response:
    """The form again, with a screenshot's text added to its claim, for a person to correct."""
    request.state.sent_for_good = False
    try:
        text = await bench.files.run(_recognised, form)
    except DubitoError as error:
        return await run_in_threadpool(_check_page, request, bench, error=error, form=form.fields)
    fields = form.fields | {"claim": f"{form.fields.get('claim', '')}\n{text}".strip()}
    return await run_in_threadpool(_check_page, request, bench, form=fields, recognised=True)


@router.post("/cases")
async def open_case(request: Request, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        given = form.read(_INPUT, claim=form.fields.get("claim", "").strip(), evidence=form.pasted)
        documents, notices = await bench.files.run(form.documents) if form.has_documents else ([], [])
        like = form.read(_NUMBERS).like
        number = await run_in_threadpool(bench.open, given, user, documents, like)
    except DubitoError as error:
        return await run_in_threadpool(_check_page, request, bench, error=error, form=form.fields)
    return await _shown(request, bench, number, notices)


async def _shown(request: Request, bench: Bench, number: int, notices: list[str], anchor: str = "") -> Response:
    if notices:
        return await run_in_threadpool(_case_page, request, bench, number, notices=notices)
    return RedirectResponse(f"/cases/{number}" + (f"#{anchor}" if re.fullmatch(r"[a-z0-9-]+", anchor) else ""), 303)


def missed(bench: Bench, number: int, form: Form) -> list[Event]:
    """The last things that were done to a case since a form's page was drawn, or its text begun."""
    numbers = form.read(_NUMBERS)
    since = min(filter(None, [numbers.version, numbers.begun]), default=MAX_NUMBER)
    return [event for event in bench.cases.history(number) if event.version > since][-_RECENT:]


def _bears(case: Case, match: Match) -> bool:
    return match.score >= WORTH_SHOWING or match.id in case.decision.matches


def _case_page(request: Request, bench: Bench, number: int, **values: Any) -> Response:
    case = bench.cases.get(number)
    matches, ruling = case.suggestion.matches or [], case.decision.ruling
    near = [match for match in matches if _bears(case, match)]
    written = [question.text for question in case.suggestion.questions or []]
    kept = {*case.asked, *case.decision.reworded.values()}
    return page(
        request,
        "case.html",
        case=case,
        path=f"/cases/{number}",
        live=case.working,
        near=near,
        far=[match for match in matches if match not in near],
        written=written,
        checks=[question for question in as_read(case) if question.text not in case.asked],
        removed=[text for text in written if text not in kept],
        history=bench.cases.history(number),
        copies=bench.copies.listed(number),
        inquiry=bench.checker.outside.begun(case.claim),
        archived=bench.archive.get(ruling.entry) if ruling else None,
        desk=bench.desk,
        steps=steps(bench.desk, language_of(request), ruling.label if ruling else None),
        **values,
    )


@router.get("/cases/{id}")
def show_case(request: Request, id: CaseNumber, bench: TheBench) -> Response:
    return _case_page(request, bench, id)


@router.post("/cases/{id}")
async def edit_case(request: Request, id: CaseNumber, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        edit = form.read(_EDIT, paragraphs=form.pasted)
        documents, notices = await bench.files.run(form.documents) if form.has_documents else ([], [])
        await run_in_threadpool(bench.edit, id, edit, user, documents)
    except DubitoError as error:
        return await run_in_threadpool(_refused, request, bench, id, form, error)
    return await _shown(request, bench, id, notices, form.fields.get("anchor", ""))


def _refused(request: Request, bench: Bench, number: int, form: Form, error: DubitoError) -> Response:
    since = missed(bench, number, form) if isinstance(error, ConflictError) else []
    return _case_page(request, bench, number, error=error, typed=form.typed, missed=since)


@router.post("/cases/{id}/remove")
def remove_case(request: Request, id: CaseNumber, form: Posted, bench: TheBench, user: User) -> Response:
    try:
        bench.cases.remove({bench.cases.get(id).id: form.read(_NUMBERS).version}, user)
    except ConflictError as error:
        return _refused(request, bench, id, form, error)
    return queue_page(request, bench, deleted=[id])


@router.get("/cases/{id}/source")
def show_source(request: Request, id: CaseNumber, name: str, bench: TheBench, copy: str = "") -> Response:
    """The text as the store holds it. Of a page that a search found, that is a copy: by default the newest."""
    case = bench.cases.get(id)
    quotes = [quote for quote in case.suggestion.quotes if quote.source == name]
    paragraphs = [paragraph for paragraph in bench.cases.paragraphs(id) if paragraph.source == name]
    if kept := bench.copies.get(id, name, copy) if copy or not paragraphs else None:
        paragraphs = kept.paragraphs
    if quotes and not paragraphs:
        quoted = {quote.paragraph: quote for quote in quotes}
        paragraphs = bench.checker.store.library.paragraphs(name) or [quoted[place] for place in sorted(quoted)]
    if not paragraphs:
        raise NotFoundError("This case has no such source. Open one from its quotes.")
    deciding = defaultdict(list)
    for quote in quotes:
        if quote.deciding and quote.stance != "context":
            deciding[quote.text].append(quote.deciding)
    return page(request, "source.html", case=case, name=name, paragraphs=paragraphs, deciding=deciding, kept=kept)


@router.get("/cases/{id}/chart")
def show_chart(
    request: Request, id: CaseNumber, bench: TheBench, question: str = "", citation: str = "", written: str = ""
) -> Response:
    """Of a computed `question`, by its fingerprint, or of a `citation` in an article `written` in some language."""
    case, language = bench.cases.get(id), written or language_of(request)
    charts = {fingerprint(text): each.working for text, each in case.suggestion.answers.items()}
    charts |= {key: each.chart for key, each in citable(case, language).items()}
    if not ((working := charts.get(question or citation)) and working.chart):
        raise NotFoundError("This case has no such chart. Open the case again.")
    return Response(chart(working, language), media_type="image/svg+xml", headers=_CHART_HEADERS)


@router.get("/learn")
def show_learn(request: Request, bench: TheBench) -> Response:
    return page(request, "learn.html", counts={name: len(rows(bench)) for name, rows in EXPORTS.items()})
