"""Where each turn of a transcript opens, by the layout that recurs in it. A speaker is right or absent."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from dubito.ingest.documents.prose import ends_sentence
from dubito.ingest.speech.labels import (
    Label,
    is_capitalised,
    is_proper,
    is_shouted,
    labels,
    listed,
    nameless,
    names_nobody,
)
from dubito.text.words import words

_UNREAD_LABEL = regex.compile(r"[^:.!?]{1,60}:(?:\s|$)")
_MOST = 0.75
_FEWEST_ALONE = 3


class Turns(NamedTuple):
    """Each line's label, if it has one. A label that `changes` opens a turn. In a chat, every line stands by itself."""

    labels: list[Label | None]
    chat: bool = False


def _surname(name: str) -> str:
    return "".join(words(name)[-1:])


def _fitting(layout: str, found: Sequence[dict[str, Label]], lines: Sequence[str]) -> dict[int, Label]:
    """By line, the labels that a layout would give."""
    own = {at: each[layout] for at, each in enumerate(found) if layout in each}
    if layout in ("message", "colon"):
        return own
    own = {at: label for at, label in own.items() if layout == "header" or is_capitalised(label.name or "")}
    if layout == "bracket":
        return {at: label for at, label in own.items() if is_proper(label.name or "") and not _is_event(label)}
    if layout == "record":
        return {at: label for at, label in own.items() if not is_shouted(lines[at][label.end :])}
    return own


def _is_event(label: Label) -> bool:
    return bool({*words(label.name or "")} & (listed("directions") | listed("breaks") | {"inaudible"}))


def _support(layout: str, own: dict[int, Label], lines: int) -> float:
    """How well the file bears a layout out. A lone "Update:" or a few headings make no transcript of an article."""
    names = [label.name for label in own.values() if label.name]
    if layout == "message":
        return 100 * len(own) * bool(names)
    if layout == "colon":
        names = [name for name in names if is_capitalised(name) or names.count(name) > 1]
        enough = any(map(is_shouted, names)) or (len(names) > 1 and 10 * len(names) > lines)
        enough = enough or len(names) > 2 * len(set(names))
    elif layout in ("alone", "after"):
        surnames = Counter(map(_surname, names))
        enough = (
            len(names) >= _FEWEST_ALONE
            and len(names) > len(surnames) > 1
            and 2 * sum(map(is_proper, names)) > len(names)
        )
    else:
        enough = len(names) > 1
    return enough * len(names) * (0.6 if layout == "alone" else 1.0)


def _trusted(layout: str, own: dict[int, Label], lines: Sequence[str]) -> set[str]:
    """The names that are surely speakers'."""
    counts = Counter(label.name for label in own.values() if label.name)
    if layout == "message":
        return set(counts)
    shouted, dense = is_shouted(" ".join(lines[:200])), len(own) >= _MOST * len(lines)
    marked = {label.name for label in own.values() if label.time or label.changes}

    def is_sure(name: str) -> bool:
        if layout == "alone":
            return is_proper(name) or counts[name] > 1
        if name in marked or (is_shouted(name) and not shouted) or (dense and is_proper(name)):
            return True
        return (counts[name] > 1 and (dense or is_capitalised(name))) or (is_capitalised(name) and is_proper(name))

    return {name for name in counts if is_sure(name) and not names_nobody(name)}


def _names_every_line(own: dict[int, Label], stamps: dict[int, Label], lines: int, cues: bool) -> bool:
    """Zoom and whisperX do, even when the speaker stays. A line of theirs with no name is nobody's."""
    timed = [at for at, label in own.items() if cues or label.time]
    restated = any(own[a].name == own[b].name for a, b in pairwise(timed))
    return bool(timed) and (restated or len(timed) >= _MOST * (lines if cues else len(timed) + len(stamps)))


def turns(lines: Sequence[str], *, cues: bool = False) -> Turns:
    """For lines that are not empty. `cues` says that they are the cues of subtitles."""
    found = [labels(line) for line in lines]
    fitting = {
        layout: _fitting(layout, found, lines) for layout in dict.fromkeys(key for each in found for key in each)
    }
    support = {layout: _support(layout, own, len(lines)) for layout, own in fitting.items()}
    layout = max(support, key=support.__getitem__) if any(support.values()) else ""
    own = fitting.get(layout, {})
    trusted = _trusted(layout, own, lines)
    stamps = {at: label for at, line in enumerate(lines) if at not in own and (label := nameless(line))}
    always = _names_every_line(own, stamps, len(lines), cues) or layout in ("header", "after")
    opened: list[Label | None] = []
    for at, line in enumerate(lines):
        label, runs_on = own.get(at), at > 0 and at - 1 not in stamps and not ends_sentence(lines[at - 1])
        if label and label.name in trusted:
            label = label._replace(changes=True)
        elif label and (layout != "colon" or is_capitalised(label.name or "") or always):
            label = label._replace(name=None, changes=True) if layout != "alone" or not runs_on else None
        elif layout == "message":
            label = None
        elif label := stamps.get(at):
            label = label._replace(changes=label.changes or (always and not (runs_on and at - 1 in own and cues)))
        else:
            # It may be a label that could not be read. Its words are kept, and given to nobody.
            unread = layout == "colon" and _UNREAD_LABEL.match(line)
            other = layout and any(is_shouted(each.name or "") for key, each in found[at].items() if key == "colon")
            label = Label(0, changes=True) if other or (not runs_on and (unread or (always and cues))) else None
        opened.append(label)
    return Turns(opened, layout == "message" or (layout == "header" and any(map(_is_dated, (lines[at] for at in own)))))


def _is_dated(line: str) -> bool:
    return bool(regex.search(r"\d[./-]\d\d?[./-]\d", line))
