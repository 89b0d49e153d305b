"""Paragraphs of plain text, exactly as they stand."""

import datetime as dt
import re
from dataclasses import dataclass, field
from itertools import pairwise

from dubito.ingest.lists.claimreview import day
from dubito.records.tables import Table

_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)(?:.*\n)*?)---\n")
_WRAPPED_AT = range(30, 133)
_ITEM = re.compile(r"[-*•#>|]|\d{1,3}[.)] ")
_ENDS_SENTENCE = re.compile(r"[.!?…。][\"'”’»)\]]*$")


@dataclass(frozen=True)
class Document:
    """What a reader gets out of a file: paragraphs, each with its page if it has one, and tables of figures.

    `recognised` are the paragraphs that were read from a picture or, if `heard`, from a recording.
    `unread` are the scanned pages past the limit. `covered` says that text behind a shape or picture was left out.
    `unsure` are the passages that were left out because a missing style sheet may hide them.
    Subtitles have `times`, the cues of each paragraph by the character that they start at, and may name `voices`.
    """

    texts: list[str]
    pages: list[int] = field(default_factory=list)
    date: dt.date | None = None
    unread: list[int] = field(default_factory=list)
    recognised: frozenset[int] = frozenset()
    times: list[list[tuple[int, str]]] = field(default_factory=list)
    voices: frozenset[str] = frozenset()
    tables: list[Table] = field(default_factory=list)
    code_list: bool = False
    heard: bool = False
    covered: bool = False
    unsure: list[str] = field(default_factory=list)

    @property
    def empty(self) -> bool:
        """A code list is not: it is read with the table beside it."""
        return not (self.texts or self.tables or self.code_list)


def ends_sentence(line: str) -> bool:
    """Whether a line stops as a sentence does."""
    return bool(_ENDS_SENTENCE.search(line[-10:]))


def _is_wrapped(lines: list[str]) -> bool:
    """Whether a sentence runs on from one line to the next: in lower case, or from a line that is full."""
    width, ended = max(map(len, lines)), ends_sentence(lines[-1])
    return any(
        below[:1].islower() or (ended and width in _WRAPPED_AT and len(above) > 0.75 * width and not _ITEM.match(below))
        for above, below in pairwise(lines)
        if not ends_sentence(above)
    )


def split_paragraphs(text: str) -> list[str]:
    """Blank lines part paragraphs. In a text with none, lines do, unless they are wrapped mid-sentence."""
    blocks = [block.strip() for block in re.split(r"\n[^\S\n]*\n|\f", text) if block.strip()]
    if len(blocks) == 1:
        lines = [line.strip() for line in blocks[0].split("\n")]
        return blocks if _is_wrapped(lines) else lines
    whole = blocks[:1]
    for above, below in pairwise(blocks):
        # Text copied from a PDF or a mail can have a blank line after every line.
        if below[0].islower() and (above[-1].isalnum() or above[-1] == ",") and len(above) >= _WRAPPED_AT.start:
            whole[-1] += f"\n{below}"
        else:
            whole.append(below)
    return whole


def front_matter(text: str) -> tuple[dt.date | None, str]:
    """The date that a text's front matter gives, and the rest of the text."""
    front = _FRONT_MATTER.match(text)
    dated = re.search(r"^(?:date|data): *[\"']?([^\"'\n]+)", front[1], re.MULTILINE) if front else None
    return day(dated[1]) if dated else None, text[front.end() if front else 0 :]


def read_prose(text: str) -> Document:
    """A text file. Front matter is no paragraph, but may give the date."""
    date, text = front_matter(text)
    return Document(split_paragraphs(text), date=date)
