"""Earlier fact-checks, as the archive holds and finds them."""

import datetime as dt
import hashlib
import json
import unicodedata
from typing import Literal

from pydantic import ConfigDict, Field, field_validator

from dubito.records.base import Label, Record
from dubito.records.claims import ClaimText

MAX_ID_BYTES = 2000  # PostgreSQL cannot index much more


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

    @field_validator("id")
    @classmethod
    def _short_enough(cls, value: str | None) -> str | None:
        if value and len(value.encode(errors="replace")) > MAX_ID_BYTES:
            raise ValueError(f"The id is over {MAX_ID_BYTES:,} bytes long. Shorten it or leave it out.")
        return value

    @property
    def identity(self) -> str:
        """The id, else one made from URL and claim, else from publisher, claim, speaker and date.

        Archives hold these ids, so the recipe can never change.
        """
        if self.id and self.id.strip():
            return self.id
        date = self.claim_date or self.review_date
        parts = [self.url, self.claim] if self.url else [self.publisher, self.claim, self.speaker, date]
        tidy = [" ".join(unicodedata.normalize("NFC", str(part or "")).split()) for part in parts]
        return hashlib.sha256(json.dumps(tidy).encode()).hexdigest()[:20]


def beside(id: str, distinction: str) -> str:
    """The id of another entry that came under this one's id. Archives hold these too."""
    return f"{id[: MAX_ID_BYTES // 5]}~{hashlib.sha256(distinction.encode(errors='replace')).hexdigest()[:8]}"


class Revision(Record):
    """One write to the archive, which can be undone."""

    number: int = 0
    kind: Literal["import", "edit", "undo", "mapping"] = "edit"
    by: str | None = None
    at: dt.datetime | None = None
    subject: str | None = Field(
        default=None, description="The files imported, the revision undone or the ratings mapped."
    )
    added: int = 0
    updated: int = 0
    removed: int = 0


class Hit(Record):
    """An entry that a search found, with the cosine between its claim and the query."""

    entry: Entry
    cosine: float
