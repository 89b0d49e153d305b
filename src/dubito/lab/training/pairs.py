"""Pairs of a checked claim and a new one, with the relation between them."""

import datetime as dt
import hashlib
from pathlib import Path
from typing import Self

from pydantic import ValidationError, model_validator

from dubito.errors import InputError
from dubito.ingest.files import decode, opened
from dubito.ingest.lists.ratings import to_label
from dubito.records import ClaimInput, Entry, Record, Relation, explain
from dubito.records.claims import ClaimText

WRITTEN = Path(__file__).with_name("matcher_pairs.jsonl")
"""Near misses in English and Italian for fitting the gate: invented, model-written and model-labelled."""


class Pair(Record):
    """Either `same` or `relation` says how the two relate."""

    claim: ClaimText
    speaker: str | None = None
    date: str | None = None
    checked: ClaimText
    checked_speaker: str | None = None
    checked_date: dt.date | None = None
    checked_title: str | None = None
    rating: str | None = "true"
    same: bool | None = None
    relation: Relation | None = None
    change: str | None = None

    @model_validator(mode="after")
    def _is_labelled(self) -> Self:
        if self.same is None and self.relation is None:
            raise ValueError("'same' or 'relation' is missing")
        return self

    @property
    def is_same(self) -> bool:
        """Whether the rating should be lent."""
        return self.relation == "same" if self.same is None else self.same

    @property
    def given(self) -> ClaimInput:
        """The new claim as a user gives it."""
        return ClaimInput(claim=self.claim, speaker=self.speaker, date=self.date)

    def entry(self) -> Entry:
        """The checked claim as an archive holds it."""
        name = hashlib.sha256(self.checked.encode()).hexdigest()[:12]
        return Entry(
            id=name,
            claim=self.checked,
            rating=self.rating,
            label=to_label(self.rating),
            speaker=self.checked_speaker,
            claim_date=self.checked_date,
            title=self.checked_title,
        )


def read_pairs(path: Path) -> list[Pair]:
    """The pairs of a JSON Lines file."""
    with opened(path) as file:
        lines = decode(file.read(), str(path)).split("\n")
    pairs = []
    for number, line in enumerate(lines, 1):
        try:
            pairs += [Pair.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(
                f"{path}, line {number}: {explain(error)}. Each line is JSON with 'claim', 'checked' and 'same'."
            ) from None
    if not pairs:
        raise InputError(f"{path} holds no pairs. Each line is JSON with 'claim', 'checked' and 'same'.")
    return pairs
