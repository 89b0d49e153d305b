"""Earlier fact-checks, as the archive holds and finds them."""

import datetime as dt

from pydantic import ConfigDict

from dubito.records.base import Label, Record
from dubito.records.claims import ClaimText


class Entry(Record):
    """One published check. `rating` is the publisher's words; `label` is null if they map to none."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = None
    claim: ClaimText
    rating: str | None = None
    title: str | None = None
    url: str | None = None
    publisher: str | None = None
    speaker: str | None = None
    claim_date: dt.date | None = None
    review_date: dt.date | None = None
    language: str | None = None
    label: Label | None = None


class Hit(Record):
    """An entry that a search found, with the cosine between its claim and the query."""

    entry: Entry
    cosine: float
