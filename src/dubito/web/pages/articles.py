"""The draft of a case's article. It is published only as it was last shown."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response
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
from dubito.web.casework.edits import Finish
from dubito.web.casework.finishing import drafted, require_current, starting
from dubito.web.forms import Form
from dubito.web.pages.cases import missed
from dubito.web.visits import Number, TheVisit, Visit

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
    return Form(fields).read(_FINISH, **blank, action="finish", citations=citations)


def _label(fields: Fields) -> Label | None:
    return next((each for each in Label if each == fields.get("label")), None)


def _with_findings(case: Case, fields: Fields) -> Fields:
    note, found = fields.get("note", ""), findings(case, _label(fields), case.claim.language)
    lacking = [paragraph for paragraph in found.split("\n\n") if paragraph not in note]
    return fields | {"note": "\n\n".join(filter(None, [note, *lacking]))}


def _approval(case: Case, article: Article) -> str:
    """Stands for all that the editor was shown, since publishing also clears the case's flags."""
    return fingerprint(article.model_dump_json() + case.flags_shown)


def _draft_page(visit: Visit, id: int, fields: Fields, **values: Any) -> Response:
    case, desk = visit.bench.cases.get(id), visit.bench.desk
    language = fields.get("language", case.claim.language)

    def draw(cited: Citation) -> Markup:
        image = Markup('<img class="chart" src="/cases/{}/chart?citation={}&amp;written={}" alt="{}">')
        return image.format(id, cited.key, language, say("tables", language, "chart", series=cited.text))

    if "label" in fields:
        try:
            article = drafted(case, _edit(fields), visit.user, desk)
            values |= {"body": articles.body(article, desk, draw), "approval": _approval(case, article)}
            values["left_over"] = left_over(case, article)
        except DubitoError as error:
            values = {"error": error, "fault": error} | values
    values |= {"steps": articles.steps(desk, visit.language, _label(fields)), "missed": missed(visit, id, values)}
    offered = citable(case, language).values()
    return visit.page("article.html", stored=False, case=case, form=fields, offered=offered, draw=draw, **values)


@router.get("/cases/{id}/article")
def show_draft(visit: TheVisit, id: Number) -> Response:
    case = visit.bench.cases.get(id)
    fields = _start(case, visit.user)
    return _draft_page(visit, id, fields if case.decision.ruling else _with_findings(case, fields))


@router.post("/cases/{id}/article")
def send_draft(visit: TheVisit, id: Number) -> Response:
    """From the case's page come only a rating and a note. The draft's own form is `whole`."""
    bench, fields = visit.bench, visit.form.fields
    case, step, whole = bench.cases.get(id), fields.get("step"), "whole" in fields
    fields = fields if whole else _start(case, visit.user) | fields
    fresh = step == "findings" or not (whole or "note" in fields)
    fields = _with_findings(case, fields) if fresh else fields
    visit.again = partial(_draft_page, visit, id, fields, fresh=fresh)
    edit = _edit(fields)
    require_current(case, edit, bench.cases)
    if step == "publish" and fields.get("approved") == _approval(case, drafted(case, edit, visit.user, bench.desk)):
        bench.edit(id, edit, visit.user)
        return visit.redirect(f"/cases/{id}#finish")
    return visit.again(unread=step == "publish")


@router.get("/article.css")
def show_style() -> Response:
    return Response(articles.STYLE, media_type="text/css")
