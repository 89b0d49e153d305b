"""Where the four verbs get their claims."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dubito.checker import Checker
from dubito.cli.render import warn
from dubito.ingest.documents.evidence import cautions, open_document
from dubito.ingest.documents.prose import Document
from dubito.ingest.lists.claims import read_claims
from dubito.ingest.lists.columns import parse_columns
from dubito.ingest.speech.recordings import is_recording, read_recording
from dubito.models import Models
from dubito.records import ClaimInput, Failure
from dubito.shortlist import Shortlist, shortlist
from dubito.text.dates import Order, parse_date


def rows(
    claim: str | None, source: str | None, columns: Sequence[str], order: Order | None
) -> Iterable[ClaimInput | Failure]:
    """The claims of a file, or the one claim on the command line."""
    if source is not None:
        return read_claims(source, parse_columns(columns), order)
    return [ClaimInput.from_user({"claim": claim or ""})]


def open_speech(location: str | Path, models: Models, language: str | None) -> Document:
    """A document or a recording. What its user should know of how it was read goes to standard error."""
    if is_recording(location):
        with tqdm(desc="Transcribing", unit="s", disable=None, delay=1, leave=False) as bar:

            def progress(done: float, total: float) -> None:
                bar.total = round(max(done, total))
                bar.update(round(done) - bar.n)

            document = read_recording(location, models.transcriber, language, progress)
    else:
        document = open_document(location)
    for caution in cautions(document, str(location)):
        warn(caution)
    return document


def spoken(location: str, checker: Checker, given: Mapping[str, Any], *, look_up: bool) -> Shortlist:
    """The claims of a speech."""
    document = open_speech(location, checker.models, given.get("language"))
    found = shortlist(document, checker, given, None if look_up else 0)
    if not found.speech.claims:
        warn(f"No sentence of {location} makes a checkable claim.")
    return found


def defaults(options: Mapping[str, Any], date_order: Order | None) -> dict[str, Any]:
    """The options that were given. A date that cannot be read is refused before any row."""
    given = {field: value for field, value in options.items() if value is not None}
    if "date" in given:
        given["date"] = parse_date(given["date"], date_order).isoformat()
    return given


def with_defaults(rows: Iterable[ClaimInput | Failure], given: Mapping[str, Any]) -> Iterator[ClaimInput | Failure]:
    """Fill each row's empty fields."""
    return (
        row
        if isinstance(row, Failure)
        else row.model_copy(update={k: v for k, v in given.items() if not getattr(row, k)})
        for row in rows
    )
