"""What a transcript holds beside the words spoken: labels, times, directions, and the transcriber's own lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from dubito.ingest.documents.prose import Document, ends_sentence
from dubito.ingest.speech.cues import UNKNOWN
from dubito.ingest.speech.labels import Label, is_name, is_shouted, listed, names_nobody
from dubito.ingest.speech.turns import Turns, turns
from dubito.text.words import words

PARAGRAPH_BREAK = "\n\n"
_LINE = regex.compile(r"^[^\n]*[^\s][^\n]*", regex.MULTILINE)
_WORD = r"\p{Lu}[\p{L}\p{M}.'’-]{0,30}"
_WITHIN = regex.compile(
    rf"(?<=[.!?…)\]\"”] |>> )(?P<name>{_WORD}(?: (?:{_WORD}|\d\d?)){{0,4}})(?: ?\([^()\n]{{1,60}}\))?:\s+|(?<=\s)>>+\s*"
)
_STAMP = regex.compile(r"\[(?P<time>\d\d?(?::\d\d){1,2})(?:[.,]\d+)?\]")
_BRACKETS = regex.compile(r"\([^()\d]{2,300}\)\.?|\[[^\[\]\d]{2,300}\]|<[^<>\d]{2,40}>")
_STANDS_APART = regex.compile(r"\s*(?:[\p{Lu}(\[]|$)")
_HEAD_LINES, _FOOT_LINES = 12, 2


class Mark(NamedTuple):
    """Characters `start` to `end`, which were not spoken. If it `changes`, `speaker` or someone unknown speaks next.

    A sentence may run on across one that is `soft`.
    """

    start: int
    end: int
    speaker: str | None = None
    time: str | None = None
    changes: bool = False
    soft: bool = False


def _declared(line: str, voices: frozenset[str]) -> Label | None:
    """In a document that was made of cues."""
    if line.startswith(UNKNOWN):
        return Label(len(UNKNOWN), changes=True)
    name = max((name for name in voices if line.startswith(f"{name}:")), key=len, default=None)
    return Label(len(name) + 1, name, changes=True) if name else None


def _is_credit(line: str) -> bool:
    return any(word.startswith(tuple(listed("credits"))) for word in words(line))


def _furniture(lines: Sequence[str], found: Turns) -> set[int]:
    """The titles above the first label, the credits at either end, and a chat's own notices."""
    first = next((at for at, label in enumerate(found.labels) if label and (label.name or label.time)), None)
    if first is None:
        return set()
    head = lines[:first] if first <= _HEAD_LINES else []
    last_sentence = max(
        (at for at, line in enumerate(head) if ends_sentence(line) and not _is_credit(line)), default=-1
    )
    unspoken = {at for at, line in enumerate(head) if at > last_sentence or _is_credit(line)}
    foot = range(len(lines))[-_FOOT_LINES:]
    headed = {at + (label.end == len(lines[at])) for at, label in enumerate(found.labels) if label and label.end}
    unspoken |= {at for at in foot if at not in headed and _is_credit(lines[at])}
    # WhatsApp gives its notices no sender, or opens them with an invisible character.
    notices = ((at, label) for at, label in enumerate(found.labels) if found.chat and label)
    return unspoken | {at for at, label in notices if not label.name or lines[at].startswith("\u200e", label.end)}


def _of_lines(text: str, document: Document) -> Iterator[Mark]:
    matches = list(_LINE.finditer(text))
    lines = [match[0] for match in matches]
    found = Turns([_declared(line, document.voices) for line in lines]) if document.times else turns(lines)
    unspoken = set() if document.times else _furniture(lines, found)
    for at, (line, label) in enumerate(zip(matches, found.labels, strict=True)):
        if at in unspoken:
            yield Mark(line.start(), line.end(), changes=True)
        elif label:
            soft = bool(label.time) and not found.chat
            yield Mark(line.start(), line.start() + label.end, label.name, label.time, label.changes, soft)
        elif found.chat:
            yield Mark(line.start(), line.start())


def _within_lines(text: str, speakers: set[str | None]) -> Iterator[Mark]:
    """Turns that were run together, and times."""
    shouted = is_shouted(text[:20_000])
    for found in _WITHIN.finditer(text):
        name = found["name"]
        marked = not name or text.endswith(">> ", 0, found.start()) or (is_shouted(name) and not shouted)
        if not name or name in speakers or (marked and speakers and is_name(name)):
            yield Mark(found.start(), found.end(), None if not name or names_nobody(name) else name, changes=True)
        elif is_name(name):
            yield Mark(found.start(), found.start(), changes=True)
    yield from (Mark(found.start(), found.end(), time=found["time"], soft=True) for found in _STAMP.finditer(text))


def _directions(text: str) -> Iterator[Mark]:
    """As in (APPLAUSE) or [Music]. An "[inaudible]" inside a sentence stays, since words are missing there."""
    for found in _BRACKETS.finditer(text):
        said, before = words(found[0]), text[max(found.start() - 12, 0) : found.start()].rstrip(" ")
        apart = (not before or before[-1] in "\n:)]>" or ends_sentence(before)) and _STANDS_APART.match(
            text, found.end()
        )
        known = listed("directions") & {*said[:1], *(said if len(said) <= 3 else [])}
        if known or (apart and (is_shouted(found[0]) or found[0][0] == "[" or len(said) <= 3)):
            yield Mark(found.start(), found.end(), changes=bool(apart and listed("breaks") & {*said}), soft=not apart)


def marks(document: Document) -> list[Mark]:
    """In order, by their places in the paragraphs joined with `PARAGRAPH_BREAK`."""
    text = PARAGRAPH_BREAK.join(document.texts)
    opening = list(_of_lines(text, document))
    others = [*_within_lines(text, {mark.speaker for mark in opening if mark.speaker}), *_directions(text)]
    kept: list[Mark] = []
    for mark in sorted([*opening, *others], key=lambda each: each.start):
        if not kept or mark.start >= kept[-1].end:
            kept.append(mark)
    return kept
