"""An approved article as HTML, Markdown and ClaimReview. Each reads the record and the desk's settings, and no case."""

import datetime as dt
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from typing import Any

from babel.dates import format_date
from jinja2 import Template, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from dubito.lexicon import lexicon, say
from dubito.publish import claimreview
from dubito.publish.charts import chart
from dubito.publish.report import as_markdown, environment
from dubito.records import Entry, Label
from dubito.records.articles import Article, Citation
from dubito.settings.desk import DeskSettings
from dubito.tables.arithmetic.writing import Writer
from dubito.text.printing import printable

STYLE = (files(__package__) / "templates" / "article.css").read_text(encoding="utf-8")
_LONGEST_HEADLINE = 140


def in_language(desk: DeskSettings, language: str) -> DeskSettings:
    """The desk with words for every label: its own, or else the language's."""
    scale = {label: desk.scale.get(label) or lexicon("report", language)["labels"][label] for label in Label}
    return desk.model_copy(update={"scale": scale, "ratings": {}})


def steps(desk: DeskSettings, language: str, current: Label | None = None) -> dict[Label, str]:
    """The desk's scale from worst to best, each step once. The `current` label stands for its step."""
    own = in_language(desk, language)
    labels = own.labels() | ({own.words(current): current} if current else {})
    return {labels[words]: words for words in map(own.words, Label)}


def headline(article: Article) -> str:
    """The editor's, or else one that follows the claim as it is published."""
    claim = printable(article.claim).rstrip(".")
    short = claim if len(claim) <= _LONGEST_HEADLINE else f"{claim[:_LONGEST_HEADLINE].rsplit(' ', 1)[0]}…"
    return article.title or say("article", article.language, "headline", claim=short)


def _paragraphs(text: str | None) -> list[str]:
    return list(filter(None, map(printable, (text or "").splitlines())))


@pass_context
def _day(context: Context, date: dt.date | None) -> str:
    return format_date(date, "d MMMM y", locale=context["article"].language) if date else ""


@cache
def _template(name: str) -> Template:
    return environment(name, {"text": as_markdown, "paragraphs": _paragraphs, "day": _day}).get_template(name)


def _render(name: str, article: Article, desk: DeskSettings, **more: Any) -> str:
    frame: dict[str, Any] = {"say": partial(say, "article", article.language), "write": Writer(article.language)}
    frame |= {"quotation": lexicon("report", article.language)["quotation"], "headline": headline(article)}
    return _template(name).render(article=article, publisher=desk.name, **frame, **more)


def body(article: Article, desk: DeskSettings, draw: Callable[[Citation], Markup]) -> Markup:
    """The `<article>` element, which the draft shows and the page holds. `draw` gives a chart's markup."""
    return Markup(_render("article-body.html", article, desk, draw=draw))


def html(article: Article, desk: DeskSettings) -> str:
    """A page that loads nothing and runs no script."""
    drawn = body(article, desk, lambda cited: Markup(chart(cited.chart, article.language) if cited.chart else ""))
    return _render("article.html", article, desk, body=drawn, style=Markup(STYLE))


def markdown(article: Article, desk: DeskSettings) -> str:
    """A chart becomes the table of its figures."""
    return _render("article.md", article, desk)


def as_entry(article: Article, id: str | None, publisher: str | None, language: str) -> Entry:
    """The article as the archive holds it. `language` is the claim's."""
    said = article.model_dump(include={"claim", "label", "rating", "title", "url", "speaker", "claim_date"})
    return Entry(**said, id=id, publisher=publisher, review_date=article.date, language=language)


def claim_review(article: Article, desk: DeskSettings, id: str | None) -> dict[str, Any]:
    """Always the desk's own review, also of a claim that someone else checked first. `id` is its archive entry's."""
    own = in_language(desk, article.language)
    review = claimreview.claim_review(as_entry(article, id, desk.name, article.language), own, own=True)
    review["reviewRating"] |= claimreview.filled(alternateName=article.rating, ratingExplanation=article.note)
    writer = {"@type": "Person", "name": article.byline}
    corrections = [
        {"@type": "CorrectionComment", "text": each.text, "datePublished": str(each.date)}
        for each in article.corrections
    ]
    return review | claimreview.filled(
        headline=headline(article),
        author=review["author"] if desk.name else claimreview.supplied(writer),
        creator=writer,
        citation=list(map(_cited, article.citations)) or None,
        correction=corrections or None,
        dateModified=corrections[-1]["datePublished"] if corrections else None,
    )


def _cited(citation: Citation) -> dict[str, Any]:
    kind = "Quotation" if citation.kind == "quote" else "CreativeWork"
    date = citation.date and str(citation.date)
    return {"@type": kind} | claimreview.filled(
        name=citation.source, text=citation.text, datePublished=date, url=citation.url
    )
