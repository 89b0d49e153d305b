"""A speech, a transcript or a post, as the claims in it: who made each, and where."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import ValidationError

from dubito.ingest.documents.prose import Document
from dubito.ingest.speech.turns import DIRECTION, Mark, marks
from dubito.records import ClaimInput, Failure, Span, explain
from dubito.text.language import detect
from dubito.text.sentences import sentences

Spotter = Callable[[Sequence[str], str], Sequence[float | None]]
"""How worth checking each sentence of a language is, or None for one that is no claim."""

_CONTEXT_CHARACTERS = 400


@dataclass(frozen=True)
class Said:
    """A sentence of a paragraph. `worth` is None unless it is a claim."""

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
        try:
            return ClaimInput(id=place, claim=said.text, worth=said.worth, **about)
        except ValidationError as error:
            return Failure(id=place, error=explain(error))


def _sentences(document: Document, language: str) -> Iterator[Said]:
    speaker, time, before = None, None, ""
    for number, (text, own) in enumerate(zip(document.texts, marks(document.texts, document.voices), strict=True)):
        # One character for another keeps the places.
        spoken = DIRECTION.sub(lambda found: " " * len(found[0]), text)
        cues = document.times[number] if document.times else []
        for mark, end in zip([Mark(0, 0, None, None), *own], [*(each.start for each in own), len(text)], strict=True):
            if mark.speaker:
                # "Q:" and "A:" open a turn and name nobody.
                speaker, time = mark.speaker if len(mark.speaker) > 1 else None, None
                before += f" {mark.speaker}:"
            time = mark.time or time
            for found in sentences(spoken[mark.end : end], language):
                span = Span(start=mark.end + found.start, end=mark.end + found.end)
                time = next((at for start, at in reversed(cues) if start <= span.start), time)
                words = " ".join(spoken[span.start : span.end].split())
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
