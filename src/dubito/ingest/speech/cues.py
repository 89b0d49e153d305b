"""Timed pieces of speech, joined into turns, since a sentence runs on from one to the next."""

from collections.abc import Sequence
from typing import NamedTuple

from dubito.ingest.documents.prose import Document, ends_sentence
from dubito.ingest.speech.turns import turns

UNKNOWN = ">>"
"""Opens the turn of someone who is not named, as in broadcast captions."""

_PARAGRAPH_CHARACTERS = 600


class Cue(NamedTuple):
    """Words, when they start, and their speaker if the file has a field for that. `opens` if they open a turn."""

    time: str
    text: str
    speaker: str | None = None
    opens: bool = False


def clock(seconds: float) -> str:
    """As 01:02:03."""
    whole = int(seconds)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"


def _attributed(cues: Sequence[Cue]) -> list[Cue]:
    """Each cue with the speaker that the file declares, or that its words open with."""
    if any(cue.speaker for cue in cues):
        before = [None, *(cue.speaker for cue in cues)]
        return [cue._replace(opens=cue.opens or cue.speaker != last) for cue, last in zip(cues, before, strict=False)]
    found, speaker = [], None
    for cue, label in zip(cues, turns([cue.text for cue in cues], cues=True).labels, strict=True):
        named = label.name if label else None
        opens = (named != speaker or not named) if label and label.changes else cue.opens
        speaker = named if opens else speaker
        found.append(Cue(cue.time, cue.text[label.end if label else 0 :], speaker, opens))
    return found


def as_document(cues: Sequence[Cue]) -> Document:
    """A paragraph a turn, led by its speaker's name. A long turn takes several."""
    texts, times, voices = list[str](), list[list[tuple[int, str]]](), set[str]()
    for cue in _attributed([cue for cue in cues if cue.text]):
        if cue.opens or not texts or (len(texts[-1]) > _PARAGRAPH_CHARACTERS and ends_sentence(texts[-1])):
            nameless = UNKNOWN if cue.opens else ""
            texts.append(f"{cue.speaker}:" if cue.speaker else nameless)
            times.append([])
        voices.update(filter(None, [cue.speaker]))
        times[-1].append((len(texts[-1]), cue.time))
        texts[-1] = f"{texts[-1]} {cue.text}".strip()
    return Document(texts, times=times, voices=frozenset(voices))
