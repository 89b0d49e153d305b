"""Transcripts and chats that are saved as data: Whisper's JSON and TSV, and Telegram's JSON and pages."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from dubito.errors import InputError
from dubito.ingest.documents.pages import parse_page
from dubito.ingest.documents.prose import Document
from dubito.ingest.files import decode
from dubito.ingest.speech.cues import Cue, as_document, clock

_LOOKED_AT = 2_000_000
_CLASS = "*[contains(concat(' ', @class, ' '), ' {} ')]"


def _segments(data: bytes, name: str) -> Iterator[Cue]:
    for each in json.loads(decode(data, name))["segments"]:
        yield Cue(clock(float(each["start"])), " ".join(each["text"].split()), each.get("speaker"))


def _rows(data: bytes, name: str) -> Iterator[Cue]:
    for line in filter(str.strip, decode(data, name).split("\n")[1:]):
        start, _, text = line.split("\t", 2)
        yield Cue(clock(int(start) / 1000), text.strip())


def _lines(time: str, text: str, speaker: str | None) -> Iterator[Cue]:
    return (Cue(time, line.strip(), speaker, opens=True) for line in text.split("\n"))


def _messages(data: bytes, name: str) -> Iterator[Cue]:
    """A forwarded message is its first author's."""
    for message in json.loads(decode(data, name))["messages"]:
        parts = [message["text"]] if isinstance(message["text"], str) else message["text"]
        marked = ({"type": "plain", "text": part} if isinstance(part, str) else part for part in parts)
        shown = (part["text"] for part in marked if part["type"] != "strikethrough")
        yield from _lines(message["date"][11:], "".join(shown), message.get("forwarded_from", message.get("from")))


def _own_text(element: Any, kind: str) -> str | None:
    return "".join(element.xpath(f"./{_CLASS.format(kind)}/text()")).strip() or None


def _page_messages(data: bytes, name: str) -> Iterator[Cue]:
    """A message that is joined to the last one has no name of its own."""
    sender = None
    for body in parse_page(data, name).xpath(f"//{_CLASS.format('message')}/{_CLASS.format('body')}"):
        sender = _own_text(body, "from_name") or (sender if "joined" in body.getparent().classes else None)
        time = "".join(body.xpath(f"./{_CLASS.format('date')}/@title"))[11:19]
        for text in body.xpath(f".//{_CLASS.format('text')}"):
            for line_end in text.iter("br"):
                line_end.tail = f"\n{line_end.tail or ''}"
            for struck in text.findall(".//s"):
                struck.drop_tree()
            holder = text.getparent()
            yield from _lines(time, text.text_content(), sender if holder is body else _own_text(holder, "from_name"))


_READERS: dict[re.Pattern[bytes], Callable[[bytes, str], Iterator[Cue]]] = {
    re.compile(rb'"segments"\s*:\s*\[\s*\{[^{}]{0,2000}"start"'): _segments,
    re.compile(rb'"messages"\s*:\s*\[\s*\{\s*"id"[^{}]{0,200}"date"'): _messages,
    re.compile(rb"\A(?:\xef\xbb\xbf)?start\tend\ttext\r?\n"): _rows,
    re.compile(rb'<div class="history">\s*<(?:div|a) class="(?:message|pagination) '): _page_messages,
}


def read_export(data: bytes, name: str) -> Document | None:
    """None if the file is not one of these."""
    read = next((read for sign, read in _READERS.items() if sign.search(data, 0, _LOOKED_AT)), None)
    try:
        return as_document(list(read(data, name))) if read else None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{name} is a transcript or chat that is damaged or cut short. Export it again.") from error
