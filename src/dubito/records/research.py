"""What a search for sources leaves besides evidence."""

import datetime as dt
from typing import Literal

from pydantic import Field

from dubito.records.base import Record
from dubito.records.evidence import Paragraph
from dubito.records.tables import Table


class Page(Record):
    """The whole text of a page that a search found, as it stood on the day that it was read."""

    source: str
    retrieved: dt.date
    paragraphs: list[Table | Paragraph]


class Spread(Record):
    """A place where the claim itself appears. It is never evidence for the claim."""

    source: str
    kind: Literal["origin", "post", "repeat"] = Field(
        description="The speaker's own site or the claim's venue, a post on social media, or a page that adds nothing."
    )
    text: str
    date: dt.date | None = None


class Lead(Record):
    """A suggestion of how to settle an open question. It states no fact."""

    question: str
    record: str = Field(description="The kind of record or office that would settle it.")
    ask: str = Field(description="What to ask the speaker.")


class Quotation(Record):
    """Whether a source has some words, and what stands around them."""

    found: bool
    match: Literal["exact", "same-words", "shortened", "similar", "absent"] = Field(
        description="same-words: only case or punctuation differs. shortened: the source has more at an ellipsis. "
        "similar: not found, and `text` is the nearest passage."
    )
    source: str
    text: str | None = Field(default=None, description="The source's own words, with whatever the quotation left out.")
    before: str = ""
    after: str = ""
    paragraph: int | None = None
    page: int | None = None
    date: dt.date | None = None
    warnings: list[str] = Field(default=[])
