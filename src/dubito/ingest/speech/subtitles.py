"""SRT, WebVTT and YouTube's SBV."""

import html
import re
from collections.abc import Iterator
from io import StringIO
from typing import Any

from dubito.errors import InputError
from dubito.ingest.documents.prose import Document
from dubito.ingest.speech.cues import Cue, as_document
from dubito.ingest.speech.labels import is_shouted, labels

SUFFIXES = (".srt", ".vtt", ".sbv")
_OPENING = re.compile(r"\s*(?:WEBVTT\b|\d+\s*\n\d+:\d\d:\d\d[,.]\d+\s*-->)")
_SBV = re.compile(r"\d+:\d\d:\d\d\.\d+,\d+:")
# YouTube opens a cue with a line of one space, which would end it.
_PADDING = re.compile(r"(-->.*\n)[^\S\n]+\n(?=\S)(?!(?:.*\n)?.*-->)")
_VOICE = re.compile(r"<v(?:\.[\w.]+)?\s+([^<>]{1,80})>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|<[\d:.]+>|\{\\[^{}]{0,200}\}")
_DASH = re.compile(r"[-–](?: |(?=[^\W\d]))")
_CHANGE = re.compile(r" (?=>>)")


def is_subtitles(text: str) -> bool:
    """Whether a text opens as a subtitle file does."""
    return bool(_OPENING.match(text))


def _captions(text: str, name: str) -> list[Any]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text = "\n".join(line.rstrip() for line in _PADDING.sub(r"\1", text).strip().split("\n"))
    kind = "vtt" if text.startswith("WEBVTT") else "sbv" if _SBV.match(text) else "srt"
    try:
        return list(webvtt.from_buffer(StringIO(text), format=kind).captions)
    except (MalformedFileError, MalformedCaptionError) as error:
        raise InputError(f"{name} is not SRT or WebVTT that can be read. Export it again, or as text.") from error


def _fresh(lines: list[str], shown: list[str]) -> list[str]:
    """The lines less those that roll up from the last cue. Live captions also show a line growing."""
    for rolled in range(min(len(lines), len(shown)), 0, -1):
        last = rolled - 1
        if lines[:last] == shown[-rolled:-1] and f"{lines[last]} ".startswith(f"{shown[-1]} "):
            return [*[""] * last, lines[last].removeprefix(shown[-1]).strip(), *lines[rolled:]]
    return lines


def _opens_turn(line: str) -> bool:
    named = labels(line).get("colon")
    return bool(line.startswith(">>") or _DASH.match(line) or (named and is_shouted(named.name or "")))


def _cues(captions: list[Any]) -> Iterator[Cue]:
    """A cue in which the speaker changes is several."""
    shown: list[str] = []
    for caption in captions:
        plain = ((line, " ".join(html.unescape(_TAG.sub("", line)).split())) for line in caption.lines)
        lines, own, speaker = [pair for pair in plain if pair[1]], list[Cue](), None
        said = [words for _, words in lines]
        for (line, _), words in zip(lines, _fresh(said, shown), strict=True):
            voice = _VOICE.search(line)
            speaker = html.unescape(voice[1]).strip() if voice else speaker
            for part in filter(None, _CHANGE.split(words)):
                dash = _DASH.match(part)
                if own and own[-1].speaker == speaker and not _opens_turn(part):
                    own[-1] = own[-1]._replace(text=f"{own[-1].text} {part}")
                else:
                    own.append(
                        Cue(caption.start.partition(".")[0], part[dash.end() if dash else 0 :], speaker, bool(dash))
                    )
        shown = said
        yield from own


def read_subtitles(text: str, name: str) -> Document:
    """A paragraph a turn."""
    return as_document(list(_cues(_captions(text, name))))
