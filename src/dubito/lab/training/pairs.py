"""Pairs of a checked claim and a new one, with the relation between them."""

import datetime as dt
import hashlib
from pathlib import Path
from typing import Self

from pydantic import model_validator

from dubito.ingest.lists.ratings import to_label
from dubito.lab.training.lines import read_lines
from dubito.lexicon import LANGUAGES
from dubito.match.decision import Kind
from dubito.records import ClaimInput, Entry, Record, Relation
from dubito.records.claims import ClaimText

TEACHING = Path(__file__).parents[1] / "teaching" / "matching"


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


class Family(Record):
    """A checked claim, and the kind of each of its retellings. The shipped ones are invented and model-labelled."""

    checked: str
    retellings: dict[str, Kind]


def teaching_pairs() -> list[tuple[Pair, Kind]]:
    """Those of one check stand together, so that the language model reads the check once."""
    return [
        (Pair(claim=claim, checked=family.checked, rating="false", same=kind == "same"), kind)
        for language in LANGUAGES
        for family in read_lines(TEACHING / f"{language}.jsonl", Family)
        for claim, kind in family.retellings.items()
    ]
