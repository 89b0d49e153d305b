"""SRT and WebVTT. Cues are joined into turns, since a sentence runs on from one to the next."""

import html
import re
from collections.abc import Iterator
from io import StringIO

from dubito.errors import InputError
from dubito.ingest.documents.prose import Document, ends_sentence

SUFFIXES = (".srt", ".vtt")
_OPENING = re.compile(r"\s*(?:WEBVTT\b|\d+\s*\n\d+:\d\d:\d\d[,.]\d+\s*-->)")
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s+([^<>]{1,80})>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|<[\d:.]+>|\{\\[^{}]{0,200}\}")
_NEW_TURN = re.compile(r"(?:>>+|[-–] )\s*")
_PARAGRAPH_CHARACTERS = 600


def is_subtitles(text: str) -> bool:
    """Whether a text opens as a subtitle file does."""
    return bool(_OPENING.match(text))


def _lines(text: str, name: str) -> Iterator[tuple[str, str]]:
    """Each line with the time of its cue. Rolling captions show a line twice."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text, shown = "\n".join(line.rstrip() for line in text.strip().split("\n")), list[str]()
    try:
        cues = webvtt.from_buffer(StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt")
    except (MalformedFileError, MalformedCaptionError) as error:
        raise InputError(f"{name} is not SRT or WebVTT that can be read. Export it again, or as text.") from error
    for cue in cues.captions:
        plain = [" ".join(_TAG.sub("", line).split()) for line in cue.lines]
        for line, words in zip(cue.lines, plain, strict=True):
            if words and [words] != shown[-1:]:
                yield cue.start.partition(".")[0], line
                shown = [words]


def read_subtitles(text: str, name: str) -> Document:
    """A paragraph a turn, led by its speaker's name where the file has voices."""
    texts, times, voices = list[str](), list[list[tuple[int, str]]](), list[str]()
    for time, line in _lines(text, name):
        voice, words = _VOICE.search(line), " ".join(html.unescape(_TAG.sub("", line)).split())
        speaker, marked = html.unescape(voice[1]).strip() if voice else None, _NEW_TURN.match(words)
        changed = speaker is not None and [speaker] != voices[-1:]
        if not texts or changed or marked or (len(texts[-1]) > _PARAGRAPH_CHARACTERS and ends_sentence(texts[-1])):
            texts.append(f"{speaker}:" if speaker else "")
            times.append([])
        voices += [speaker] if speaker else []
        times[-1].append((len(texts[-1]), time))
        texts[-1] = f"{texts[-1]} {words[marked.end() if marked else 0 :]}".strip()
    kept = [at for at, said in enumerate(texts) if said]
    return Document([texts[at] for at in kept], times=[times[at] for at in kept], voices=frozenset(voices))
