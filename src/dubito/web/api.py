"""The JSON routes."""

import datetime as dt
import json
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field
from pydantic_core import from_json

from dubito.case_result import as_result
from dubito.errors import InputError
from dubito.publish import articles, claimreview, report
from dubito.publish.drafting import citable
from dubito.records import ClaimInput, Entry, Label, Record, Result
from dubito.records.articles import Citation
from dubito.records.cases import Case, Event, Status
from dubito.records.entries import Revision
from dubito.store.archive.entries import Filter
from dubito.store.archive.importing import ImportCounts, Write
from dubito.web.casework.bench import require_readable
from dubito.web.casework.edits import AnyEdit
from dubito.web.casework.learn import EXPORTS
from dubito.web.guard import SELF_CONTAINED
from dubito.web.limits import MAX_LIST, MAX_NUMBER, PAGE, BusyError
from dubito.web.visits import Number, TheVisit, Visit, Words

Offset = Annotated[int, Query(ge=0, le=MAX_NUMBER)]
Limit = Annotated[int, Query(ge=1, le=500)]


class Problem(Record):
    """Why a request was refused, and what to do about it."""

    error: str


class Health(Record):
    """The server is up, can read its store, and is working on its cases."""

    status: Literal["ok"] = "ok"


class Undone(Record):
    """What an undo did."""

    restored: int
    changed_since: list[str] = Field(description="The ids of entries that were changed again, and are left so.")


class JsonLines(Response):
    """One JSON object a line."""

    media_type = "application/jsonl"


class Markdown(Response):
    """CommonMark, with tables."""

    media_type = "text/markdown"


async def _require_unicode(request: Request) -> None:
    """Python's parser lets through half characters such as "\\ud83d", which no model or database takes."""
    if "json" in request.headers.get("content-type", "") and (body := await request.body()):
        try:
            from_json(body.removeprefix(b"\xef\xbb\xbf"))
        except ValueError as error:
            raise InputError(f"The body is not valid JSON ({error}). Send UTF-8 JSON.") from None


_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request cannot be served as it stands."},
    503: {"model": Problem, "description": "Too much work is waiting, or the archive or a model is unavailable."},
}
public = APIRouter(prefix="/api", responses=_PROBLEMS)
verbs, cases, archive = APIRouter(tags=["verbs"]), APIRouter(tags=["cases"]), APIRouter(tags=["archive"])


@public.get("/health")
def health(visit: TheVisit) -> Health:
    """Needs no sign-in and loads no model. The reply is 503 while cases cannot be worked on."""
    visit.bench.archive.count()
    if visit.bench.worker.trouble:
        raise BusyError("Cases are waiting, because the worker or a model is down. The server's log has the cause.")
    return Health()


def _in_turn(visit: Visit, verb: Callable[[ClaimInput], Result], given: ClaimInput) -> Result:
    require_readable(len(given.evidence))
    with visit.bench.checks:
        return verb(given)


@verbs.post("/check")
def check(given: ClaimInput, visit: TheVisit) -> Result:
    """A verdict from an earlier check or from evidence, or the reason for none."""
    return _in_turn(visit, visit.bench.checker.check, given)


@verbs.post("/match")
def match(given: ClaimInput, visit: TheVisit) -> Result:
    """Earlier checks of the claim, and their rating if it can be lent."""
    return _in_turn(visit, visit.bench.checker.match, given)


@verbs.post("/triage")
def triage(given: ClaimInput, visit: TheVisit) -> Result:
    """Whether the claim can be checked as worded. Without a `context` it runs no language model, so it never waits."""
    verb = visit.bench.checker.triage
    return _in_turn(visit, verb, given) if given.context else verb(given)


@verbs.post("/decompose")
def decompose(given: ClaimInput, visit: TheVisit) -> Result:
    """The yes/no questions that would settle the claim."""
    return _in_turn(visit, visit.bench.checker.decompose, given)


@cases.post("/cases", status_code=201)
def open_case(given: ClaimInput, visit: TheVisit) -> Case:
    """Start a check and return at once. Read the case again until `working` is false."""
    return visit.bench.cases.get(visit.bench.open(given, visit.user))


@cases.get("/cases")
def list_cases(visit: TheVisit, status: Status | None = None, offset: Offset = 0, limit: Limit = PAGE) -> list[Case]:
    """The newest first, with repeats after the case that they repeat."""
    return visit.bench.cases.page(status, offset, limit)


@cases.get("/cases/{id}")
def read_case(id: Number, visit: TheVisit) -> Case:
    """The machine's suggestion and people's decision."""
    return visit.bench.cases.get(id)


@cases.delete("/cases/{id}", status_code=204)
def remove_case(
    id: Number,
    visit: TheVisit,
    version: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None,
    erase: bool = False,
) -> None:
    """Delete a case, unless it is no longer at `version`. It can be restored for 30 days, unless `erase` is set.

    An entry that it put in the archive stays.
    """
    visit.bench.cases.remove({visit.bench.cases.get(id).id: version}, visit.user)
    if erase:
        visit.bench.cases.purge([id])


@cases.post("/cases/{id}/restore")
def restore_case(id: Number, visit: TheVisit) -> Case:
    """Bring back a deleted case."""
    visit.bench.cases.restore([id], visit.user)
    return visit.bench.cases.get(id)


@cases.post("/cases/{id}/edits")
def edit_case(id: Number, edit: Annotated[AnyEdit, Body()], visit: TheVisit) -> Case:
    """Apply one edit. The reply is 409 if the case is no longer at `version`."""
    return visit.bench.edit(id, edit, visit.user)


@cases.get("/cases/{id}/history")
def read_history(id: Number, visit: TheVisit) -> list[Event]:
    """Who did what, oldest first."""
    return visit.bench.cases.history(visit.bench.cases.get(id).id)


@cases.get("/cases/{id}/citations")
def list_citations(id: Number, visit: TheVisit) -> list[Citation]:
    """What a `finish` edit may cite."""
    case = visit.bench.cases.get(id)
    return list(citable(case, (case.decision.ruling or case.claim).language).values())


@cases.get("/cases/{id}/report", response_class=HTMLResponse)
def read_report(id: Number, visit: TheVisit) -> HTMLResponse:
    """One self-contained page: a finished case's article, and until then Dubito's unreviewed findings."""
    case = visit.bench.cases.get(id)
    ruling = case.decision.ruling
    html = articles.html(ruling, visit.bench.desk) if ruling else report.html([as_result(case)])
    return HTMLResponse(html, headers=SELF_CONTAINED)


@cases.get("/cases/{id}/markdown", response_class=Markdown)
def read_markdown(id: Number, visit: TheVisit) -> Markdown:
    """A finished case's article."""
    return Markdown(articles.markdown(visit.bench.published(id), visit.bench.desk))


@cases.get("/cases/{id}/claimreview", response_model=dict[str, Any])
def read_claim_review(id: Number, visit: TheVisit) -> Response:
    """A finished case's article as ClaimReview JSON-LD, safe to paste into a script element."""
    ruling = visit.bench.published(id)
    review = articles.claim_review(ruling, visit.bench.desk, None if ruling.linked else ruling.entry)
    return Response(claimreview.as_json(review), media_type="application/json")


@cases.get("/learn/{name}", response_class=JsonLines, tags=["learn"])
def export_decisions(name: Literal["questions", "matcher"], visit: TheVisit) -> JsonLines:
    """The input for `dubito train questions` or `dubito train matcher`."""
    lines = "".join(json.dumps(row) + "\n" for row in EXPORTS[name](visit.bench))
    return JsonLines(lines, headers={"Content-Disposition": f'attachment; filename="{name}.jsonl"'})


@archive.get("/archive")
def search_archive(
    visit: TheVisit,
    q: Words = "",
    offset: Offset = 0,
    limit: Limit = PAGE,
    speaker: Annotated[str | None, Query(max_length=200)] = None,
    label: Label | None = None,
    since: dt.date | None = None,
    until: dt.date | None = None,
) -> list[Entry]:
    """Entries that hold all the words, the last added first. To search by meaning, use `/api/match`."""
    only = Filter(speaker=speaker, label=label, since=since, until=until)
    return visit.bench.archive.browse(q, offset, limit, only)


@archive.post("/archive")
def add_entries(given: Annotated[list[Entry], Body(max_length=MAX_LIST)], visit: TheVisit) -> ImportCounts:
    """Add entries. One with the id of an earlier entry corrects it."""
    with visit.bench.files:
        return visit.bench.archive.add(visit.bench.labelled(given), write=Write(Revision(by=visit.user)))


@archive.get("/archive/{id:path}")
def read_entry(id: str, visit: TheVisit) -> Entry:
    """One entry."""
    return visit.bench.entry(id)


@archive.delete("/archive/{id:path}", status_code=204)
def remove_entry(id: str, visit: TheVisit) -> None:
    """Take an entry out of the archive."""
    visit.bench.archive.remove(visit.bench.entry(id).identity, by=visit.user)


@archive.get("/revisions")
def list_revisions(visit: TheVisit, limit: Limit = PAGE) -> list[Revision]:
    """The archive's imports and edits, the newest first."""
    return visit.bench.archive.revisions.recent(limit)


@archive.post("/revisions/{number}/undo")
def undo_revision(number: Number, visit: TheVisit) -> Undone:
    """Take one back. The undo is a revision too."""
    with visit.bench.files:
        restored, kept = visit.bench.archive.undo(number, visit.user)
    return Undone(restored=restored, changed_since=kept)


router = APIRouter(prefix="/api", responses=_PROBLEMS, dependencies=[Depends(_require_unicode)])
for _routes in (verbs, cases, archive):
    router.include_router(_routes)
