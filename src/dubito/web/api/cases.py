"""Cases, what is published from them, and what is learnt from them."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import HTMLResponse

from dubito.case_result import as_result
from dubito.publish import articles, claimreview, report
from dubito.publish.drafting import citable
from dubito.records import ClaimInput
from dubito.records.articles import Citation
from dubito.records.cases import Case, Event, Status
from dubito.web.context import CaseNumber, TheBench, User
from dubito.web.edits import AnyEdit
from dubito.web.learn import EXPORTS
from dubito.web.limits import MAX_NUMBER, PAGE

router = APIRouter(tags=["cases"])

Offset = Annotated[int, Query(ge=0, le=MAX_NUMBER)]
Limit = Annotated[int, Query(ge=1, le=500)]
# The report carries its styles inside it, so that it can be saved as one file. It needs nothing else.
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"


class JsonLines(Response):
    """One JSON object a line."""

    media_type = "application/jsonl"


class Markdown(Response):
    """CommonMark, with tables."""

    media_type = "text/markdown"


@router.post("/cases", status_code=201)
def open_case(given: ClaimInput, bench: TheBench, user: User) -> Case:
    """Start a check and return at once. Read the case again until `working` is false."""
    return bench.cases.get(bench.open(given, user))


@router.get("/cases")
def list_cases(bench: TheBench, status: Status | None = None, offset: Offset = 0, limit: Limit = PAGE) -> list[Case]:
    """The newest first, with repeats after the case that they repeat."""
    return bench.cases.page(status, offset, limit)


@router.get("/cases/{id}")
def read_case(id: CaseNumber, bench: TheBench) -> Case:
    """The machine's suggestion and people's decision."""
    return bench.cases.get(id)


@router.delete("/cases/{id}", status_code=204)
def remove_case(
    id: CaseNumber,
    bench: TheBench,
    user: User,
    version: Annotated[int | None, Query(ge=1, le=MAX_NUMBER)] = None,
    erase: bool = False,
) -> None:
    """Delete a case, unless it is no longer at `version`. It can be restored for 30 days, unless `erase` is set.

    An entry that it put in the archive stays.
    """
    bench.cases.remove({bench.cases.get(id).id: version}, user)
    if erase:
        bench.cases.purge([id])


@router.post("/cases/{id}/restore")
def restore_case(id: CaseNumber, bench: TheBench, user: User) -> Case:
    """Bring back a deleted case."""
    bench.cases.restore([id], user)
    bench.worker.wake()
    return bench.cases.get(id)


@router.post("/cases/{id}/edits")
def edit_case(id: CaseNumber, edit: Annotated[AnyEdit, Body()], bench: TheBench, user: User) -> Case:
    """Apply one edit. The reply is 409 if the case is no longer at `version`."""
    return bench.edit(id, edit, user)


@router.get("/cases/{id}/history")
def read_history(id: CaseNumber, bench: TheBench) -> list[Event]:
    """Who did what, oldest first."""
    return bench.cases.history(bench.cases.get(id).id)


@router.get("/cases/{id}/citations")
def list_citations(id: CaseNumber, bench: TheBench) -> list[Citation]:
    """What a `finish` edit may cite."""
    case = bench.cases.get(id)
    return list(citable(case, (case.decision.ruling or case.claim).language).values())


@router.get("/cases/{id}/report", response_class=HTMLResponse)
def read_report(id: CaseNumber, bench: TheBench) -> HTMLResponse:
    """One self-contained page: a finished case's article, and until then Dubito's unreviewed findings."""
    case = bench.cases.get(id)
    ruling = case.decision.ruling
    html = articles.html(ruling, bench.desk) if ruling else report.html([as_result(case)])
    return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.get("/cases/{id}/markdown", response_class=Markdown)
def read_markdown(id: CaseNumber, bench: TheBench) -> Markdown:
    """A finished case's article."""
    return Markdown(articles.markdown(bench.published(id), bench.desk))


@router.get("/cases/{id}/claimreview", response_model=dict[str, Any])
def read_claim_review(id: CaseNumber, bench: TheBench) -> Response:
    """A finished case's article as ClaimReview JSON-LD, safe to paste into a script element."""
    ruling = bench.published(id)
    review = articles.claim_review(ruling, bench.desk, None if ruling.linked else ruling.entry)
    return Response(claimreview.as_json(review), media_type="application/json")


@router.get("/learn/{name}", response_class=JsonLines, tags=["learn"])
def export_decisions(name: Literal["questions", "matcher"], bench: TheBench) -> JsonLines:
    """The input for `dubito train questions` or `dubito train matcher`."""
    lines = "".join(json.dumps(row) + "\n" for row in EXPORTS[name](bench))
    return JsonLines(lines, headers={"Content-Disposition": f'attachment; filename="{name}.jsonl"'})
