"""From a case's findings to what an editor may put into its article. None of it is published unless they do."""

import re
from collections.abc import Iterator
from typing import Any

from dubito.case_result import answered, as_read
from dubito.ingest.fetch import is_url
from dubito.ingest.lists.claimreview import host
from dubito.lexicon import lexicon, say
from dubito.records import Evidence, Label, Paragraph, Question
from dubito.records.articles import Article, Citation
from dubito.records.base import fingerprint
from dubito.records.cases import Case
from dubito.records.evidence import GIVEN
from dubito.records.tables import Working
from dubito.tables.arithmetic.writing import Writer
from dubito.text.words import words

# So many words in a row are a source's own.
_QUOTATION = 5
_SHORTEST_TELLING_WORD = 4
_CELLS_NAMED = 3
_CORRECTABLE = ("claim", "speaker", "claim_date", "title", "note", "citations", "byline", "date")


def citable(case: Case, language: str) -> dict[str, Citation]:
    """By key: what the article cites already, then the case's sums, charts, quotes and earlier checks."""
    ruling = case.decision.ruling
    found = [*(ruling.citations if ruling else [])]
    found += [citation for question in as_read(case) for citation in _worked(question, language)]
    for quote in _quotes(case):
        page = f"{lexicon('report', language)['page']} {quote.page}" if quote.page else None
        found.append(_citation("quote", (quote.source, quote.words), quote.words, page, **_origin(quote, language)))
    for match in (match for match in case.judged if match.relation != "related" and match.rating):
        text = say("article", language, "rated", claim=match.claim.rstrip("."), rating=match.rating)
        source = match.publisher or host(match.url) or say("article", language, "earlier_check")
        url = match.url if is_url(match.url or "") else None
        origin = {"source": source, "date": match.review_date, "url": url}
        found.append(_citation("check", (match.id, match.claim, match.rating), text, None, **origin))
    first = {citation.key: citation for citation in reversed(found)}
    return {citation.key: first[citation.key] for citation in found}


def findings(case: Case, label: Label | None, language: str) -> str:
    """A text to start from. It leaves out whatever repeats a source's words, which are published only by a tick."""
    verdict, answers = case.suggestion.verdict, lexicon("report", language)["answers"]
    runs = {run for quote in _quotes(case) for run in _runs(quote.text)} - _runs(case.claim.text)

    def is_own(text: str | None) -> bool:
        spaced = f" {' '.join(words(text or ''))} "
        return bool(text) and not any(run in spaced for run in runs)

    reason = verdict.reason if verdict and label and verdict.label == label else ""
    paragraphs = [reason] if is_own(reason) else []
    for each in answered(case):
        if each.answer != "unknown" and is_own(each.text):
            note = each.note if is_own(each.note) and not each.answered_by_person and each.note != reason else ""
            paragraphs.append(f"{each.text} {answers[each.answer]}. {note}".strip())
    return "\n\n".join(paragraphs)


def left_over(case: Case, article: Article) -> list[str]:
    """Words that the editor took out of the claim, and that the rest of the article still has."""
    ruling = case.decision.ruling
    earlier = [case.claim.text, case.claim.speaker, *([ruling.claim, ruling.speaker] if ruling else [])]
    kept = set(words(f"{article.claim} {article.speaker or ''}"))
    rest = set(words(" ".join([article.title or "", article.note or "", *(each.text for each in article.citations)])))
    gone = (word for word in words(" ".join(filter(None, earlier))) if word in rest - kept)
    return [word for word in dict.fromkeys(gone) if len(word) >= _SHORTEST_TELLING_WORD]


def correction(before: Article, after: Article, explanation: str | None) -> str:
    """What changed for a reader, then the editor's own words. It is empty if only the address was added."""
    language = after.language
    told = [say("article", language, f"changed_{name}") for name in _CORRECTABLE if _differ(before, after, name)]
    if _differ(before, after, "label") and _differ(before, after, "rating"):
        told.insert(0, say("article", language, "changed_rating", was=before.rating, now=after.rating))
    return " ".join([*told, explanation or ""]).strip()


def _differ(before: Article, after: Article, name: str) -> bool:
    """Spacing does not count: a form does not always bring it back as it was."""
    was, now = (getattr(article, name) or "" for article in (before, after))
    return bool(was.split() != now.split() if isinstance(was, str) and isinstance(now, str) else was != now)


def _quotes(case: Case) -> list[Evidence]:
    """Those that take a side come first. What a table is quoted for is in its sum."""
    questions = as_read(case)
    tables = {(quote.source, quote.paragraph) for each in questions if each.working for quote in each.evidence}
    quotes = [*(quote for each in questions for quote in each.evidence), *case.suggestion.evidence]
    taken_off = {document.name for document in case.decision.removed_documents}
    left = (each for each in quotes if (each.source, each.paragraph) not in tables and each.source not in taken_off)
    return sorted(left, key=lambda quote: quote.stance == "context")


def _worked(question: Question, language: str) -> Iterator[Citation]:
    if not ((working := question.working) and working.cells):
        return
    first, write = working.cells[0], Writer(language)
    dated = next((quote.date for quote in question.evidence if quote.source == first.source), None)
    origin = _origin(Paragraph(source=first.source, paragraph=0, text="", date=dated or working.retrieved), language)
    places = [
        write.place(cell) if cell.source == first.source else f"{cell.citation}, {write.place(cell)}"
        for cell in working.cells
    ]
    place = "; ".join(places if len(places) <= _CELLS_NAMED else [places[0], "…", places[-1]])
    series = working.series or first.series
    # The note of an open question tells the desk why it is open, which is nothing for readers.
    text = "\n".join([series if question.answer == "unknown" else question.note or "", *working.sums]).strip()
    yield _citation("sum", (first.source, text), text, place, **origin)
    if len(working.chart) > 1:
        drawn = Working(unit=working.unit, chart=working.chart, over_time=working.over_time)
        yield _citation("chart", (first.source, series, drawn.unit, working.chart), series, None, chart=drawn, **origin)


def _origin(paragraph: Paragraph, language: str) -> dict[str, Any]:
    """A page goes by its site, and a file by its name without the folder."""
    if is_url(paragraph.source):
        return {"source": host(paragraph.source) or paragraph.source, "date": paragraph.date, "url": paragraph.source}
    pasted = re.fullmatch(rf"{GIVEN}( \(\d+\))?", paragraph.source)
    held = say("article", language, "held")
    return {"source": held if pasted else paragraph.citation or held, "date": paragraph.date}


def _citation(kind: str, content: tuple[object, ...], text: str, place: str | None, **fields: Any) -> Citation:
    """The key is made from the `content`, so a tick never passes to other words, and holds in any language."""
    key = fingerprint(repr((kind, content)))
    return Citation.model_validate({"key": key, "kind": kind, "text": text, "place": place, **fields})


def _runs(text: str) -> set[str]:
    own = words(text)
    return {f" {' '.join(own[at : at + _QUOTATION])} " for at in range(max(len(own) - _QUOTATION, 0) + 1)}
