"""Pages from templates, in the reader's language. Jinja escapes everything that goes into one."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import partial
from typing import Any
from urllib.parse import urlencode

import jinja2
from babel import negotiate_locale
from babel.dates import format_date
from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from dubito.case_result import answered
from dubito.check.reason import leaning
from dubito.lexicon import LANGUAGES, lexicon, say
from dubito.publish.articles import in_language
from dubito.records import Evidence, Label, Span
from dubito.records.base import fingerprint
from dubito.records.cases import Case
from dubito.records.evidence import GIVEN
from dubito.store.cases.editing import ConflictError
from dubito.tables.answering import is_computed
from dubito.tables.arithmetic.writing import Writer
from dubito.web.limits import status_of
from dubito.web.telling import told

AUTHOR = "drawn_for"
"""The hidden field that names the signed-in user whom a form was drawn for."""
_POSTING = re.compile(r'<form [^>]*method="post"[^>]*>')
_LANGUAGE_COOKIE = "dubito_language"
_YEAR = 365 * 24 * 3600


def marked(text: str, spans: Iterable[Span], around: int | None = None) -> Markup:
    """`text` with the spans in <mark>, and with `around` cut to about so many characters on either side of them."""
    ordered = sorted((span.start, span.end) for span in spans)
    start, end = 0, len(text)
    if around is not None:
        first, last = (ordered[0][0], max(stop for _, stop in ordered)) if ordered else (0, around)
        start = text.rfind(" ", 0, max(first - around, 0)) + 1
        end = cut if (cut := text.find(" ", last + around)) > 0 else end
    html, place = Markup("… " if start else ""), start
    for left, right in ordered:
        left = max(left, place)
        if right > left:
            html += Markup("{}<mark>{}</mark>").format(text[place:left], text[left:right])
            place = right
    return html + escape(text[place:end] + (" …" if end < len(text) else ""))


def _is_web_address(text: object) -> bool:
    """Only these become links: an imported `javascript:` address stays text."""
    return isinstance(text, str) and re.match(r"https?://", text, re.IGNORECASE) is not None


@jinja2.pass_context
def _source_name(context: jinja2.runtime.Context, source: str) -> str:
    if re.fullmatch(r"input( \(\d+\))?", source):
        return source.replace(GIVEN, context["t"]("pasted"))
    return source.partition("://")[2][:60] if _is_web_address(source) else re.split(r"[/\\]", source)[-1] or source


def _source_link(quote: Evidence, case: Case) -> str:
    return f"/cases/{case.id}/source?{urlencode({'name': quote.source})}#p{quote.paragraph}"


@jinja2.pass_context
def _day(context: jinja2.runtime.Context, date: dt.date | None) -> str:
    return format_date(date, "d MMM y", locale=context["lang"]) if date else ""


def _moment(time: dt.datetime) -> Markup:
    return Markup('<time datetime="{}">{:%Y-%m-%d %H:%M} UTC</time>').format(time.isoformat(timespec="seconds"), time)


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("dubito.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.tests["web_address"] = _is_web_address
_templates.globals["leaning"] = leaning
_templates.filters |= {
    "computed": lambda case: is_computed(case.suggestion.verdict, answered(case)),
    "marked": marked,
    "fingerprint": fingerprint,
    "source_name": _source_name,
    "source_link": _source_link,
    "day": _day,
    "told": jinja2.pass_context(lambda context, message: told(str(message), context["lang"])),
    "moment": _moment,
    # The machine is never shown as certain.
    "percent": lambda share: f"{min(share, 0.99):.0%}",
}


def _phrase(language: str, key: str, /, **values: object) -> str:
    """Labels are named as the report names them."""
    return str(lexicon("report", language)["labels"].get(key) or say("web", language, key, **values))


def language_of(request: Request) -> str:
    """The one just picked, else the one picked before, else the browser's."""
    accepted = [part.strip()[:2] for part in request.headers.get("accept-language", "").lower().split(",")]
    wanted = [request.query_params.get("lang", ""), request.cookies.get(_LANGUAGE_COOKIE, ""), *accepted]
    return (negotiate_locale(wanted, LANGUAGES, aliases={}) or "en").lower()


def page(
    request: Request, template: str, *, error: Exception | str | None = None, status: int = 200, **values: Any
) -> HTMLResponse:
    """A page, with `error` as a notice at its top. `here` is the address that shows it again."""
    lang = language_of(request)
    t = partial(_phrase, lang)
    path = "/" if template == "error.html" else values.pop("path", request.url.path)
    query = {name: value for name, value in request.query_params.items() if name not in ("lang", "revision")}
    frame = {
        "t": t,
        "lang": lang,
        "report": lexicon("report", lang),
        "labels": list(Label),
        "words": in_language(request.app.state.bench.desk, lang).scale,
        "sent": getattr(request.state, "sent", None),
        "write": Writer(lang),
        "user": getattr(request.state, "user", None),
        "signed_in": getattr(request.state, "shared", False),
        "trouble": request.app.state.bench.worker.trouble,
        "here": f"{path}?{urlencode(query)}".rstrip("?"),
        "switch": f"{path}?{urlencode(query | {'lang': t('other_code')})}",
        "error": error,
        "conflict": isinstance(error, ConflictError),
        "form": {},
    }
    frame |= values
    html = _templates.get_template(template).render(frame)
    if frame["user"] and frame["signed_in"]:
        author = Markup('<input type="hidden" name="{}" value="{}">').format(AUTHOR, frame["user"])
        html = _POSTING.sub(lambda form: f"{form[0]}{author}", html)
    reply = HTMLResponse(html, status_of(error) if isinstance(error, Exception) else status)
    if "lang" in request.query_params:
        reply.set_cookie(_LANGUAGE_COOKIE, lang, max_age=_YEAR, httponly=True)
    return reply
