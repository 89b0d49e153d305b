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
        return 100 * len(own) if names else 0
    if layout == "colon":
        names = [name for name in names if is_capitalised(name) or names.count(name) > 1]
        enough = any(map(is_shouted, names)) or (len(names) > 1 and 10 * len(names) > lines)
        enough = enough or len(names) > 2 * len(set(names))
    elif layout in ("alone", "after"):
        # Someone speaks twice: under the same name, or as "Mr Penhale".
        surnames, titled = Counter(map(_surname, names)), (name for name in names if words(name)[0] in listed("titles"))
        twice = len(names) > len(set(names)) or any(surnames[_surname(name)] > 1 for name in titled)
        enough = twice and len(surnames) > 1 and 2 * sum(map(is_proper, names)) > len(names)
    else:
        enough = len(names) > 1
    return len(names) * (0.6 if layout == "alone" else 1.0) if enough else 0


def _trusted(layout: str, own: dict[int, Label], lines: Sequence[str]) -> set[str]:
    """The names that are surely speakers'."""
    counts = Counter(label.name for label in own.values() if label.name)
    shouted, dense = is_shouted(" ".join(lines[:200])), len(own) >= _MOST * len(lines)
    marked = {label.name for label in own.values() if label.time or label.changes}

    def is_sure(name: str) -> bool:
        if layout == "alone":
            return is_proper(name) or counts[name] > 1
        if (
            name in marked
            or name.lower() in listed("roles")
            or (is_shouted(name) and not shouted)
            or (dense and is_proper(name))
        ):
            return True
        return (counts[name] > 1 and (dense or is_capitalised(name))) or (is_capitalised(name) and is_proper(name))

    return {name for name in counts if is_sure(name) and not names_nobody(name)}


def _names_every_line(own: dict[int, Label], stamps: dict[int, Label], lines: int, cues: bool) -> bool:
    """Zoom and whisperX do, even when the speaker stays. A line of theirs with no name is nobody's."""
    timed = [at for at, label in own.items() if cues or label.time]
    restated = any(own[a].name == own[b].name for a, b in pairwise(timed))
    return bool(timed) and (restated or len(timed) >= _MOST * (lines if cues else len(timed) + len(stamps)))


def _may_be_label(line: str, fits: dict[str, Label], layout: str, runs_on: bool) -> bool:
    """For a line of a transcript that does not open as its turns do."""
    named = {kind: label.name for kind, label in fits.items() if label.name and not _is_event(label)}
    if is_shouted(named.get("colon", "")):
        return True
    proper = any(is_capitalised(name) and is_proper(name) for kind, name in named.items() if kind != "after")
    return not runs_on and (proper or (layout == "colon" and bool(_UNREAD_LABEL.match(line))))


def turns(lines: Sequence[str], *, cues: bool = False) -> Turns:
    """For lines that are not empty. `cues` says that they are the cues of subtitles."""
    found = [labels(line) for line in lines]
    fitting = {kind: _fitting(kind, found, lines) for kind in dict.fromkeys(key for each in found for key in each)}
    support = {kind: _support(kind, own, len(lines)) for kind, own in fitting.items()}
    layout = max(support, key=support.__getitem__) if any(support.values()) else ""
    own = fitting.get(layout, {})
    trusted = _trusted(layout, own, lines)
    if layout == "message":
        return Turns([own[at]._replace(changes=True) if at in own else None for at in range(len(lines))], chat=True)
    stamps = {at: label for at, line in enumerate(lines) if at not in own and (label := nameless(line))}
    always = _names_every_line(own, stamps, len(lines), cues) or layout in ("header", "after")

    def opening(at: int) -> Label | None:
        label, runs_on = own.get(at), at > 0 and at - 1 not in stamps and not ends_sentence(lines[at - 1])
        if label and label.name in trusted:
            return label._replace(changes=True)
        if label and (layout not in ("colon", "alone") or names_nobody(label.name or "")):
            return label._replace(name=None, changes=True)
        if stamp := stamps.get(at):
            return stamp._replace(changes=stamp.changes or always)
        doubtful = not runs_on and (label or (always and cues))
        # The words of what may be a label are kept, and given to nobody.
        return (
            Label(0, changes=True)
            if doubtful or (layout and _may_be_label(lines[at], found[at], layout, runs_on))
            else None
        )

    return Turns(list(map(opening, range(len(lines)))), layout == "header" and any(_is_dated(lines[at]) for at in own))


def _is_dated(line: str) -> bool:
    return bool(regex.search(r"\d[./-]\d\d?[./-]\d", line))
