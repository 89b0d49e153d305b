"""A speech, a transcript or a post, as the claims in it: who made each, and where."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from pydantic import ValidationError

from dubito.ingest.documents.prose import Document
from dubito.ingest.speech.marks import PARAGRAPH_BREAK, Mark, marks
from dubito.lexicon import LANGUAGES
from dubito.records import ClaimInput, Failure, Span, explain
from dubito.text.boundaries import likeliest_starts
from dubito.text.language import detect
from dubito.text.sentences import sentences

Spotter = Callable[[Sequence[str], str], Sequence[float | None]]
"""How worth checking each sentence of a language is, or None for one that is no claim."""

_CONTEXT_CHARACTERS = 400
_STOP = re.compile(r"[.!?…](?!\w)")
# With fewer full stops than one in so many words, a text has no punctuation to speak of.
_UNPUNCTUATED = 35
# Past so many words, such a sentence is taken for several: sooner in captions than in what someone typed.
_RUN_ON_CAPTIONS, _RUN_ON_TYPED = 15, 50


@dataclass(frozen=True)
class Said:
    """A sentence, and its part in the paragraph where it begins. `worth` is None unless it is a claim."""

    paragraph: int
    span: Span
    text: str
    speaker: str | None
    time: str | None
    before: str
    worth: float | None = None


@dataclass(frozen=True)
class Speech:
    """A document and the claims in it, in the order spoken."""

    document: Document
    language: str
    claims: list[Said]

    def given(self, said: Said) -> ClaimInput | Failure:
        """The id gives the place: the time if there is one, then the paragraph and its characters, both from 0."""
        page = f"page {self.document.pages[said.paragraph]}" if self.document.pages else None
        within = f"paragraph {said.paragraph}, characters {said.span.start}-{said.span.end}"
        place = ", ".join(filter(None, [said.time, page, within]))
        about = {"speaker": said.speaker, "language": self.language, "context": said.before or None}
        recognised = said.paragraph in self.document.recognised
        try:
            return ClaimInput(id=place, claim=said.text, worth=said.worth, recognised=recognised, **about)
        except ValidationError as error:
            return Failure(id=place, error=explain(error))


class _Stretch(NamedTuple):
    """Characters of one speaker's, past whose end no sentence goes on."""

    start: int
    end: int
    speaker: str | None


def _spoken(text: str, found: Sequence[Mark]) -> str:
    """Spaces take the place of the marks and of the line ends around them, so that every word keeps its place."""
    pieces = [text[before.end : after.start] for before, after in pairwise([Mark(0, 0), *found, Mark(len(text), 0)])]
    blanks = [*(mark.end - mark.start for mark in found), 0]
    bare = (piece.lstrip().rjust(len(piece)).rstrip().ljust(len(piece)) for piece in pieces)
    return "".join(piece + " " * blank for piece, blank in zip(bare, blanks, strict=True))


def _stretches(spoken: str, found: Sequence[Mark]) -> Iterator[_Stretch]:
    breaks = (Mark(*each.span()) for each in re.finditer(PARAGRAPH_BREAK, spoken))
    start, speaker = 0, None
    for mark in sorted([*found, *breaks, Mark(len(spoken), len(spoken))], key=lambda each: each.start):
        after = mark.speaker if mark.changes else speaker
        # Captions name their speaker again in the middle of a sentence.
        if not mark.soft or after != speaker or (mark.changes and not after):
            yield _Stretch(start, mark.start, speaker)
            start, speaker = mark.end, after


def _parted(text: str, language: str, longest: float) -> Iterator[tuple[int, int]]:
    for span in sentences(text, language):
        said = text[span.start : span.end]
        run_on = language in LANGUAGES and len(said.split()) > longest
        for start, end in pairwise([0, *(likeliest_starts(said, language) if run_on else []), len(said)]):
            yield span.start + start, span.start + len(said[:end].rstrip())


def _sentences(document: Document, language: str) -> Iterator[Said]:
    found = marks(document)
    spoken = _spoken(PARAGRAPH_BREAK.join(document.texts), found)
    starts = list(accumulate((len(text) + len(PARAGRAPH_BREAK) for text in document.texts), initial=0))
    cues = [(first + at, time) for first, own in zip(starts, document.times, strict=False) for at, time in own]
    times = [(0, None), *(cues or ((mark.start, mark.time) for mark in found if mark.time))]
    places = [place for place, _ in times]
    unpunctuated = len(spoken.split()) > _UNPUNCTUATED * len(_STOP.findall(spoken.rstrip()[:-1]))
    before, last = "", None
    for first, end, speaker in _stretches(spoken, found):
        longest = _RUN_ON_CAPTIONS if bisect_right(places, end - 1) > bisect_right(places, first) else _RUN_ON_TYPED
        for start, stop in _parted(spoken[first:end], language, longest if unpunctuated else math.inf):
            number = bisect_right(starts, first + start) - 1
            offset = first - starts[number]
            span = Span(start=offset + start, end=min(offset + stop, len(document.texts[number])))
            time = times[bisect_right(places, first + start) - 1][1]
            words = " ".join(spoken[first + start : first + stop].split())
            if speaker != last:
                before, last = f"{before} {speaker or '?'}:", speaker
            yield Said(number, span, words, speaker, time, before.strip())
            before = f"{before} {words}"
            if len(before) > _CONTEXT_CHARACTERS:
                before = before[-_CONTEXT_CHARACTERS:].partition(" ")[2]


def read_speech(document: Document, spot: Spotter, language: str | None = None) -> Speech:
    """The sentences that `spot` finds worth checking."""
    language = language or detect(" ".join(document.texts)[:5000])
    spoken = list(_sentences(document, language))
    rated = zip(spoken, spot([said.text for said in spoken], language), strict=True)
    return Speech(document, language, [replace(said, worth=worth) for said, worth in rated if worth])
