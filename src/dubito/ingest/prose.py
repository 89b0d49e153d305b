"""Paragraphs of plain text and Markdown, exactly as they stand."""

import datetime as dt
import re
from dataclasses import dataclass, field
from itertools import pairwise

from dubito.ingest.claimreview import day
from dubito.records.tables import Table

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)(?:.*\n)*?)---\n")
_ENDS_SENTENCE = re.compile(r"[.!?…。][\"'”’»)\]]*$")


@dataclass(frozen=True)
class Document:
    """What a reader gets out of a file: paragraphs, each with its page if it has one, and tables of figures."""

    texts: list[str]
    pages: list[int] = field(default_factory=list)
    date: dt.date | None = None
    scanned: list[int] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    code_list: bool = False

    @property
    def empty(self) -> bool:
        """A code list is not: it is read with the table beside it."""
        return not (self.texts or self.tables or self.code_list)


def ends_sentence(line: str) -> bool:
    """Whether a line stops as a sentence does."""
    return bool(_ENDS_SENTENCE.search(line[-10:]))


def split_paragraphs(text: str) -> list[str]:
    """Blank lines part paragraphs. In a text with none, lines do, unless they are wrapped mid-sentence."""
    blocks = [block.strip() for block in re.split(r"\n[^\S\n]*\n|\f", text) if block.strip()]
    if len(blocks) == 1:
        lines = [line.strip() for line in blocks[0].split("\n")]
        wrapped = any(not ends_sentence(a) and b[:1].islower() for a, b in pairwise(lines))
        return blocks if wrapped else lines
    return blocks


def read_prose(text: str) -> Document:
    """A text or Markdown file. Front matter is no paragraph, but may give the date."""
    front = _FRONT_MATTER.match(text)
    dated = re.search(r"^(?:date|data): *[\"']?([^\"'\n]+)", front[1], re.MULTILINE) if front else None
    return Document(split_paragraphs(text[front.end() if front else 0 :]), date=day(dated[1]) if dated else None)
