"""Starting a check, working on it, reading its sources, and what the desk's work teaches."""

import re
from collections import defaultdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field, TypeAdapter

from dubito.case_result import as_read
from dubito.errors import InputError
from dubito.ingest.documents.evidence import open_document
from dubito.publish.articles import steps
from dubito.publish.charts import chart
from dubito.publish.drafting import citable
from dubito.records import ClaimInput, Paragraph, Record
from dubito.records.base import fingerprint
from dubito.records.cases import Event
from dubito.records.matches import WORTH_SHOWING
from dubito.store.cases.editing import ConflictError, NotFoundError
from dubito.web.casework.edits import AnyEdit
from dubito.web.casework.learn import EXPORTS
from dubito.web.forms import Saved
from dubito.web.guard import SELF_CONTAINED
from dubito.web.limits import MAX_NUMBER
from dubito.web.pages.queue import queue_page
from dubito.web.visits import Number, TheVisit, Visit

router = APIRouter()


class _Numbers(Record):
    like: int | None = Field(default=None, ge=1, le=MAX_NUMBER)
    version: int | None = Field(default=None, ge=1, le=MAX_NUMBER)
    begun: int | None = Field(default=None, ge=1, le=MAX_NUMBER)


_NUMBERS = TypeAdapter(_Numbers)
_INPUT = TypeAdapter(ClaimInput)
_EDIT: TypeAdapter[AnyEdit] = TypeAdapter(AnyEdit)
_RECENT = 5


def _check_page(visit: Visit, **values: Any) -> Response:
    bench, recent = visit.bench, visit.bench.cases.page(None, 0, _RECENT)
    values["sourceless"] = not (bench.checker.settings.sources.use or bench.checker.store.library.sources())
    return visit.page("check.html", path="/", recent=recent, entries=bench.archive.count(), **values)


@router.get("/")
def check_form(visit: TheVisit, like: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None) -> Response:
    """The form, filled in from an earlier case if its claim is to be reworded."""
    form = visit.bench.cases.get(like).claim.model_dump(mode="json") if like else {"text": ""}
    return _check_page(visit, form=form | {"claim": form["text"], "like": like})


@router.post("/")
def read_picture(visit: TheVisit) -> Response:
    """The form again, with a screenshot's text added to its claim, for a person to correct."""
    fields = visit.form.fields
    visit.again = partial(_check_page, visit, form=fields)
    if not visit.form.pictures:
        raise InputError("There is no picture to read. Choose one.")
    with visit.bench.files, Saved(visit.form.pictures) as saved:
        texts = [fields.get("claim", ""), *(text for path in saved.names for text in open_document(path).texts)]
    return _check_page(visit, stored=False, form=fields | {"claim": "\n".join(texts).strip()}, recognised=True)


def _documents(visit: Visit) -> tuple[list[list[Paragraph]], list[str]]:
    if not (visit.form.files or "address" in visit.form.fields):
        return [], []
    with visit.bench.files:
        return visit.form.documents()


def _shown(visit: Visit, number: int, notices: list[str]) -> Response:
    if notices:
        return _case_page(visit, number, notices=notices)
    anchor = visit.form.fields.get("anchor", "")
    return visit.redirect(f"/cases/{number}" + (f"#{anchor}" if re.fullmatch(r"[a-z0-9-]+", anchor) else ""))


@router.post("/cases")
def open_case(visit: TheVisit) -> Response:
    form = visit.form
    visit.again = partial(_check_page, visit, form=form.fields)
    given = form.read(_INPUT, claim=form.fields.get("claim", "").strip(), evidence=form.pasted)
    documents, notices = _documents(visit)
    return _shown(visit, visit.bench.open(given, visit.user, documents, form.read(_NUMBERS).like), notices)


def missed(visit: Visit, number: int, shown: dict[str, Any]) -> list[Event]:
    """After a conflict, the last things that were done to a case since the form was drawn, or its text begun."""
    if not isinstance(shown.get("error"), ConflictError):
        return []
    numbers = visit.form.read(_NUMBERS)
    since = min(filter(None, [numbers.version, numbers.begun]), default=MAX_NUMBER)
    return [event for event in visit.bench.cases.history(number) if event.version > since][-_RECENT:]


def _case_page(visit: Visit, number: int, **values: Any) -> Response:
    bench, case = visit.bench, visit.bench.cases.get(number)
    matches, ruling = case.suggestion.matches or [], case.decision.ruling
    near = [match for match in matches if match.score >= WORTH_SHOWING or match.id in case.decision.matches]
    written = [question.text for question in case.suggestion.questions or []]
    kept = {*case.asked, *case.decision.reworded.values()}
    return visit.page(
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
        steps=steps(bench.desk, visit.language, ruling.label if ruling else None),
        missed=missed(visit, number, values),
        typed=visit.form.typed,
        **values,
    )


@router.get("/cases/{id}")
def show_case(visit: TheVisit, id: Number) -> Response:
    return _case_page(visit, id)


@router.post("/cases/{id}")
def edit_case(visit: TheVisit, id: Number) -> Response:
    visit.again = partial(_case_page, visit, id)
    edit = visit.form.read(_EDIT, paragraphs=visit.form.pasted)
    documents, notices = _documents(visit)
    visit.bench.edit(id, edit, visit.user, documents)
    return _shown(visit, id, notices)


@router.post("/cases/{id}/remove")
def remove_case(visit: TheVisit, id: Number) -> Response:
    visit.again, cases = partial(_case_page, visit, id), visit.bench.cases
    cases.remove({cases.get(id).id: visit.form.read(_NUMBERS).version}, visit.user)
    return queue_page(visit, deleted=[id])


@router.get("/cases/{id}/source")
def show_source(visit: TheVisit, id: Number, name: str, copy: str = "") -> Response:
    """The text as the store holds it. Of a page that a search found, that is a copy: by default the newest."""
    bench, case = visit.bench, visit.bench.cases.get(id)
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
    return visit.page("source.html", case=case, name=name, paragraphs=paragraphs, deciding=deciding, kept=kept)


@router.get("/cases/{id}/chart")
def show_chart(visit: TheVisit, id: Number, question: str = "", citation: str = "", written: str = "") -> Response:
    """Of a computed `question`, by its fingerprint, or of a `citation` in an article `written` in some language."""
    case, language = visit.bench.cases.get(id), written or visit.language
    charts = {fingerprint(text): each.working for text, each in case.suggestion.answers.items()}
    charts |= {key: each.chart for key, each in citable(case, language).items()}
    if not ((working := charts.get(question or citation)) and working.chart):
        raise NotFoundError("This case has no such chart. Open the case again.")
    return Response(chart(working, language), media_type="image/svg+xml", headers=SELF_CONTAINED)


@router.get("/learn")
def show_learn(visit: TheVisit) -> Response:
    return visit.page("learn.html", counts={name: len(rows(visit.bench)) for name, rows in EXPORTS.items()})
