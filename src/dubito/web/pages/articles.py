"""The draft of a case's article. It is published only as it was last shown."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup
from pydantic import TypeAdapter

from dubito.errors import DubitoError
from dubito.lexicon import say
from dubito.publish import articles
from dubito.publish.drafting import citable, findings, left_over
from dubito.records import Label
from dubito.records.articles import Article, Citation
from dubito.records.base import fingerprint
from dubito.records.cases import Case
from dubito.store.cases.editing import ConflictError
from dubito.web.bench import Bench
from dubito.web.context import CaseNumber, TheBench, User
from dubito.web.edits import Finish
from dubito.web.finishing import drafted, require_current, starting
from dubito.web.forms import Form, Posted
from dubito.web.pages.cases import missed
from dubito.web.rendering import language_of, page

router = APIRouter()

_FINISH = TypeAdapter(Finish)
_TYPED = ("label", "claim", "speaker", "claim_date", "title", "byline", "date", "language", "url", "note")
_DESCRIBED = ("source", "date", "url")

Fields = dict[str, str]


def _start(case: Case, user: str) -> Fields:
    start = starting(case, user)
    ticks = {f"cite-{each.key}": "on" for each in start.get("citations", [])}
    return {name: str(start[name]) for name in _TYPED if start.get(name)} | ticks | {"version": str(case.version)}


def _edit(fields: Fields) -> Finish:
    """A field that is left blank takes out what was published."""
    ticked = [name.removeprefix("cite-") for name in fields if name.startswith("cite-")]
    citations: list[dict[str, Any]] = [{"key": key} for key in ticked]
    for each in (each for each in citations if f"listed-{each['key']}" in fields):
        each |= {name: fields.get(f"{name}-{each['key']}") for name in _DESCRIBED}
    blank = {name: None for name in _TYPED if name not in fields}
    return Form(fields, []).read(_FINISH, **blank, action="finish", citations=citations)


def _with_findings(case: Case, fields: Fields) -> Fields:
    label = next((each for each in Label if each == fields.get("label")), None)
    found = findings(case, label, case.claim.language)
    return fields | {"note": "\n\n".join(filter(None, [fields.get("note"), found]))}


def _approval(case: Case, article: Article) -> str:
    """Stands for all that the editor was shown, since publishing also clears the case's flags."""
    return fingerprint(article.model_dump_json() + case.flags_shown)


def _draft_page(request: Request, bench: Bench, case: Case, fields: Fields, user: str, **values: Any) -> Response:
    request.state.sent_for_good = False
    language = fields.get("language", case.claim.language)

    def draw(cited: Citation) -> Markup:
        image = Markup('<img class="chart" src="/cases/{}/chart?citation={}&amp;written={}" alt="{}">')
        return image.format(case.id, cited.key, language, say("tables", language, "chart", series=cited.text))

    if "label" in fields:
        try:
            article = drafted(case, _edit(fields), user, bench.desk)
            values |= {"body": articles.body(article, bench.desk, draw), "approval": _approval(case, article)}
            values["left_over"] = left_over(case, article)
        except DubitoError as error:
            values = {"error": error, "fault": error} | values
    current = next((each for each in Label if each == fields.get("label")), None)
    values |= {"steps": articles.steps(bench.desk, language_of(request), current), "draw": draw}
    return page(request, "article.html", case=case, form=fields, offered=citable(case, language).values(), **values)


@router.get("/cases/{id}/article")
def show_draft(request: Request, id: CaseNumber, bench: TheBench, user: User) -> Response:
    case = bench.cases.get(id)
    fields = _start(case, user)
    return _draft_page(request, bench, case, fields if case.decision.ruling else _with_findings(case, fields), user)


@router.post("/cases/{id}/article")
def send_draft(request: Request, id: CaseNumber, form: Posted, bench: TheBench, user: User) -> Response:
    """From the case's page come only a rating and a note. The draft's own form is `whole`."""
    case, step = bench.cases.get(id), form.fields.get("step")
    whole = "whole" in form.fields
    fields = form.fields if whole else _start(case, user) | form.fields
    shown: dict[str, Any] = {"fresh": step == "findings" or not (whole or "note" in fields)}
    fields = _with_findings(case, fields) if shown["fresh"] else fields
    try:
        edit = _edit(fields)
        require_current(case, edit, bench.cases)
        if step == "publish" and fields.get("approved") == _approval(case, drafted(case, edit, user, bench.desk)):
            bench.edit(id, edit, user)
            return RedirectResponse(f"/cases/{id}#finish", 303)
        shown["unread"] = step == "publish"
    except ConflictError as error:
        case = bench.cases.get(id)
        shown |= {"error": error, "missed": missed(bench, id, form)}
    except DubitoError as error:
        shown["error"] = error
    return _draft_page(request, bench, case, fields, user, **shown)


@router.get("/article.css")
def show_style() -> Response:
    return Response(articles.STYLE, media_type="text/css")
