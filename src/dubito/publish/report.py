"""Reports to read: one self-contained HTML page, or Markdown. Each result is in its claim's language."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from dubito.ingest.fetch import is_url
from dubito.lexicon import lexicon
from dubito.publish.charts import chart
from dubito.records import Evidence, Failure, Match, Result
from dubito.records.matches import WORTH_SHOWING
from dubito.tables.answering import is_computed
from dubito.tables.arithmetic.writing import Writer
from dubito.text.printing import printable

_UNRATED = {"rating": None, "label": None}
_ADVICE = re.compile(r"`| --\w")
_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def as_markdown(value: object) -> str:
    """Text on one line, which Markdown shows as it is."""
    text = _MARKUP.sub(lambda mark: f"\\{mark[0]}", printable(value))
    return re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")


def _link(url: str | None) -> str | None:
    """Only web addresses become links."""
    return quote(url, safe="%/:?#@!$&+,;=~", errors="replace") if url and is_url(url) else None


def _for_readers(warning: str) -> str:
    """A warning without its advice to whoever runs the command."""
    return " ".join(sentence for sentence in re.split(r"(?<=\.) ", warning) if not _ADVICE.search(sentence))


def listed(result: Result) -> list[Match]:
    """The earlier checks that are close, with a rating only where it is lent. Any other would pass for the claim's."""
    lent = result.verdict is not None and result.verdict.basis == "archive"
    return [
        match if lent and match.relation != "related" and not match.caveat else match.model_copy(update=_UNRATED)
        for match in result.matches
        if match.relation != "related" or match.score >= WORTH_SHOWING
    ]


def checked_before(result: Result | Failure) -> bool:
    """Whether it is a claim of a speech that belongs with those already checked."""
    if isinstance(result, Failure) or result.worth is None:
        return False
    return any(match.relation != "related" for match in result.matches)


def _not_yet_quoted(result: Result) -> list[Evidence]:
    quoted = {(quote.source, quote.paragraph) for question in result.questions for quote in question.evidence}
    return [quote for quote in result.evidence if (quote.source, quote.paragraph) not in quoted]


def environment(name: str, filters: dict[str, Callable[..., Any]]) -> Environment:
    """For one of this package's templates."""
    templates = Environment(
        loader=PackageLoader("dubito.publish"),
        autoescape=name.endswith(".html"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"link": _link, **filters}
    return templates


def _render(name: str, results: Iterable[Result | Failure], filters: dict[str, Callable[..., Any]]) -> str:
    templates = environment(name, {"for_readers": _for_readers, "listed": listed, **filters})
    templates.filters["not_yet_quoted"] = _not_yet_quoted
    templates.tests["failure"] = lambda result: isinstance(result, Failure)
    templates.tests["checked_before"] = checked_before
    items = list(results)
    languages = [result.language for result in items if isinstance(result, Result)] or ["en"]
    language = max(dict.fromkeys(languages), key=languages.count)
    template = templates.get_template(name)
    words = {"words": lambda code: lexicon("report", code), "writer": Writer, "is_computed": is_computed}
    return template.render(results=items, language=language, **words)


def html(results: Iterable[Result | Failure]) -> str:
    """A page that loads nothing and runs no script."""
    return _render("report.html", results, {"chart": chart})


def markdown(results: Iterable[Result | Failure]) -> str:
    """The same report as Markdown."""
    return _render("report.md", results, {"text": as_markdown})
