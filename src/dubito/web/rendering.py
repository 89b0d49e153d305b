"""Pages from templates, in the reader's language. Jinja escapes everything that goes into one."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import jinja2
from babel.dates import format_date
from markupsafe import Markup, escape

from dubito.case_result import answered
from dubito.check.reason import leaning
from dubito.ingest.fetch import is_url
from dubito.lexicon import lexicon, say
from dubito.records import Evidence, Label, Span
from dubito.records.base import fingerprint
from dubito.records.cases import Case
from dubito.records.evidence import GIVEN
from dubito.tables.answering import is_computed
from dubito.tables.arithmetic.writing import Writer
from dubito.web.telling import told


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


@jinja2.pass_context
def _source_name(context: jinja2.runtime.Context, source: str) -> str:
    if re.fullmatch(r"input( \(\d+\))?", source):
        return source.replace(GIVEN, context["t"]("pasted"))
    return source.partition("://")[2][:60] if is_url(source) else re.split(r"[/\\]", source)[-1] or source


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
# Only these become links: an imported `javascript:` address stays text.
_templates.tests["web_address"] = is_url
_templates.globals |= {"leaning": leaning, "labels": list(Label), "form": {}}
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


def render(template: str, lang: str, values: Mapping[str, Any]) -> str:
    """The HTML of a page."""
    words = {"t": partial(_phrase, lang), "lang": lang, "report": lexicon("report", lang), "write": Writer(lang)}
    return _templates.get_template(template).render(words | dict(values))
