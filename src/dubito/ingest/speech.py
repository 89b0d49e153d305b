"""A speech or an article, as the claims in it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import ValidationError

from dubito.ingest.documents import read_document, read_url
from dubito.ingest.fetch import is_url
from dubito.records import ClaimInput, Failure, Span, explain
from dubito.records.tables import Table
from dubito.text.language import detect

Picker = Callable[[str, str], Sequence[Span]]


def read_speech(location: str | Path, pick: Picker, language: str | None = None) -> list[ClaimInput | Failure]:
    """The sentences that `pick` finds checkable in a document, a URL or standard input.

    Each id gives the place: the paragraph and the characters within it, both from 0.
    """
    paragraphs = read_url(str(location)) if is_url(location) else read_document(location)
    paragraphs = [paragraph for paragraph in paragraphs if not isinstance(paragraph, Table)]
    language = language or detect(" ".join(paragraph.text for paragraph in paragraphs)[:5000])
    claims: list[ClaimInput | Failure] = []
    for paragraph in paragraphs:
        # A wrapped line ends no sentence. One character for another keeps the places.
        text = paragraph.text.replace("\n", " ")
        page = f"page {paragraph.page}, " if paragraph.page else ""
        for span in pick(text, language):
            place = f"{page}paragraph {paragraph.paragraph}, characters {span.start}-{span.end}"
            try:
                claims.append(ClaimInput(id=place, claim=text[span.start : span.end], language=language))
            except ValidationError as error:
                claims.append(Failure(id=place, error=explain(error)))
    return claims
