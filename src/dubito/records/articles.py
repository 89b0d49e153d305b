"""A finished check as its readers get it. Nothing is published that is not in this record."""

import datetime as dt
from typing import Literal

from pydantic import Field

from dubito.records.base import Label, Record
from dubito.records.tables import Working


class Citation(Record):
    """A quote, a sum, a chart or an earlier check, with where it comes from."""

    key: str = Field(description="Names it in a `finish` edit.")
    kind: Literal["quote", "sum", "chart", "check"]
    text: str
    source: str
    place: str | None = Field(default=None, description="The page, or the cells.")
    date: dt.date | None = None
    url: str | None = None
    chart: Working | None = Field(default=None, description="Only what is drawn.")


class CorrectionNote(Record):
    """What readers are told of a change. It never repeats the wording that was taken out."""

    date: dt.date
    text: str


class Article(Record):
    """The HTML page, the Markdown and the ClaimReview are all made from this."""

    label: Label
    rating: str = Field(description="The label in the desk's own words.")
    claim: str = Field(description="The claim as it is published.")
    speaker: str | None = None
    claim_date: dt.date | None = None
    title: str | None = Field(default=None, description="With none, the headline is made from the claim.")
    byline: str
    date: dt.date = Field(description="Of its first publication.")
    language: str
    url: str | None = None
    note: str | None = Field(default=None, description="The editor's text. A line break ends a paragraph.")
    citations: list[Citation] = []
    corrections: list[CorrectionNote] = []
