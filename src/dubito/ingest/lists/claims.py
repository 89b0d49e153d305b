"""Lists of claims to check."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from dubito.errors import InputError
from dubito.ingest.files import name_of
from dubito.ingest.lists.columns import LISTS, Columns
from dubito.ingest.lists.dates import with_dates
from dubito.ingest.lists.formats import read_rows
from dubito.ingest.lists.rows import Row, as_text
from dubito.records import ClaimInput, Failure


def _strings(value: Any) -> Any:
    """A list field. In one cell, it is a JSON list or an item a line."""
    if isinstance(value, list):
        return [as_text(item) if isinstance(item, str) else item for item in value]
    if not isinstance(value, str):
        return value
    if re.match(r'\s*\[\s*["\]]', value):
        try:
            return _strings(json.loads(value))
        except (ValueError, RecursionError):
            pass
    return [line.strip() for line in as_text(value).split("\n") if line.strip()]


def _claim(row: Row) -> ClaimInput | Failure:
    given = row.values.get("id")
    identifier = given if type(given) is int else row.text("id")
    fields = {name: row.text(name) for name in ("speaker", "venue", "count")}
    lists = {name: _strings(row.values.get(name)) for name in LISTS}
    said = {"claim": as_text(row.values.get("claim")), "date": row.values.get("claim_date"), "language": row.language()}
    try:
        if row.fault:
            raise InputError(row.fault)
        return ClaimInput.from_user({"id": identifier, **said, **fields, **lists})
    except InputError as error:
        return Failure(id=identifier, error=f"{row.place[0].upper()}{row.place[1:]}: {error}")


def read_claims(
    path: str | Path, columns: Mapping[str, str] | None = None, date_order: str | None = None
) -> Iterator[ClaimInput | Failure]:
    """One record for each row of a file, or of standard input for "-". A bad row is a `Failure` that names it.

    A file that cannot be read at all raises `InputError` here, before any claim is worked on.
    """
    claims = map(_claim, with_dates(read_rows(path, Columns(columns)), ["claim_date"], date_order))
    if (first := next(claims, None)) is None:
        raise InputError(f"{name_of(path)} holds no claims. Give one a line, or a table with a 'claim' column.")
    return chain([first], claims)
