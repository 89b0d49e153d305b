"""Text to check against, before and after it is weighed."""

import datetime as dt
from collections.abc import Iterable
from pathlib import PurePath
from typing import Literal

from pydantic import Field

from dubito.records.base import Record, Span

Stance = Literal["supports", "refutes", "context"]
Standing = Literal["established", "qualified", "corrected", "alleged", "forecast", "disputed"]
GIVEN = "input"
"""The source of the paragraphs that came with a claim."""


class Paragraph(Record):
    """A paragraph of a document, exactly as it stands there."""

    source: str = Field(description="A path, a URL, or 'input' for the input record's own evidence.")
    paragraph: int = Field(description="Its place in the source, from 0.")
    text: str
    page: int | None = Field(None, description="From 1, in a PDF.")
    date: dt.date | None = Field(None, description="When the source was published, if it says.")
    recognised: bool = Field(False, description="It was read from a picture, so a figure may be misread.")

    @property
    def citation(self) -> str | None:
        """For readers: a file by its name, a page by its address. Text that came with the claim has none."""
        if self.source == GIVEN:
            return None
        return self.source if "://" in self.source else PurePath(self.source).name


def given_paragraphs(texts: Iterable[str]) -> list[Paragraph]:
    """Texts that came with a claim."""
    return [Paragraph(source=GIVEN, paragraph=place, text=text) for place, text in enumerate(texts)]


class Evidence(Paragraph):
    """A paragraph weighed against a question, or against the whole claim."""

    score: float
    stance: Stance
    deciding: Span | None = Field(None, description="The deciding sentence within `text`.")
    after_claim: bool = Field(False, description="The source is dated after the claim.")

    @property
    def words(self) -> str:
        """The deciding words, or the whole paragraph if none are marked."""
        return self.text[self.deciding.start : self.deciding.end] if self.deciding else self.text
