"""Where the four verbs get their claims."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import ValidationError

from dubito.errors import InputError
from dubito.ingest.lists.claims import read_claims
from dubito.ingest.lists.columns import parse_columns
from dubito.models import Models
from dubito.records import ClaimInput, Failure, explain
from dubito.settings.models import ModelSettings
from dubito.text.dates import Order, parse_date
from dubito.triage import spot


def rows(
    claim: str | None,
    source: str | None,
    text: str | None,
    language: str | None,
    columns: Sequence[str],
    order: Order | None,
    models: ModelSettings,
) -> Iterable[ClaimInput | Failure]:
    """The claims of a file, the checkable sentences of a speech, or the one claim on the command line."""
    if source is not None:
        return read_claims(source, parse_columns(columns), order)
    if text is not None:
        return _spoken(text, language, models)
    try:
        return [ClaimInput(claim=claim or "")]
    except ValidationError as error:
        raise InputError(explain(error)) from None


def _spoken(location: str, language: str | None, models: ModelSettings) -> list[ClaimInput | Failure]:
    from dubito.cli.render import warn
    from dubito.ingest.documents.evidence import cautions, open_document
    from dubito.ingest.speech.claims import read_speech

    speech = read_speech(open_document(location), partial(spot, Models(models).spotting), language)
    for caution in cautions(speech.document, location):
        warn(caution)
    if not speech.claims:
        warn(f"No sentence of {location} makes a checkable claim.")
    return [speech.given(said) for said in speech.claims]


def with_defaults(
    rows: Iterable[ClaimInput | Failure], options: Mapping[str, Any], date_order: Order | None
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
