"""Where the four verbs get their claims."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dubito.errors import InputError
from dubito.ingest.documents import read_document
from dubito.records import ClaimInput, Failure, explain
from dubito.records.results import Place
from dubito.text.dates import parse_date
from dubito.text.language import detect
from dubito.triage import checkable_sentences


def one_claim(text: str) -> ClaimInput:
    """The claim on the command line."""
    try:
        return ClaimInput(claim=text)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def from_text(path: Path, language: str | None) -> tuple[list[ClaimInput], dict[str | int | None, Place]]:
    """The checkable sentences of a speech or an article, numbered from 1, and the place of each."""
    paragraphs = read_document(path)
    language = language or detect(" ".join(paragraph.text for paragraph in paragraphs)[:5000])
    found = [(p, span) for p in paragraphs for span in checkable_sentences(p.text, language)]
    claims = [
        one_claim(p.text[span.start : span.end]).model_copy(update={"id": number})
        for number, (p, span) in enumerate(found, 1)
    ]
    places = [Place(source=p.source, paragraph=p.paragraph, page=p.page, **span.model_dump()) for p, span in found]
    return claims, {claim.id: place for claim, place in zip(claims, places, strict=True)}


def with_defaults(
    rows: Iterable[ClaimInput | Failure], options: Mapping[str, Any], date_order: Any
) -> Iterator[ClaimInput | Failure]:
    """Fill each row's empty fields from the options. A date that cannot be read is refused before any row."""
    given = {field: value for field, value in options.items() if value is not None}
    if "date" in given:
        given["date"] = parse_date(given["date"], date_order).isoformat()
    return (
        row
        if isinstance(row, Failure)
        else row.model_copy(update={k: v for k, v in given.items() if not getattr(row, k)})
        for row in rows
    )
