"""A publisher's words for a rating, mapped to the six labels.

A wrong label lends a wrong verdict and a missing one only an abstention, so the words must be a known
rating as a whole. Finding "true" somewhere in them is never enough.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from dubito.ingest.lists.rows import plain
from dubito.records import Label

_EXPLANATION = re.compile(r"[.:!]\s+|\s+[-–—]\s+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


@cache
def _tables() -> list[dict[str, Any]]:
    folder = files("dubito.lexicon") / "ratings"
    return [tomllib.loads(file.read_text(encoding="utf-8")) for file in folder.iterdir() if file.name.endswith(".toml")]


@cache
def _known() -> dict[str, Label]:
    return {plain(w): Label(label) for table in _tables() for label, words in table["labels"].items() for w in words}


@cache
def _any_of(key: str) -> str:
    return "|".join(sorted((plain(words) for table in _tables() for words in table[key]), key=len, reverse=True))


def _whole(words: str) -> Label | None:
    if "?" in words:
        return None
    phrase = plain(_CAMEL.sub(" ", words))
    if label := _known().get(plain(words)) or _known().get(phrase):
        return label
    phrase = re.sub(rf"^(?:{_any_of('before')}) ", "", phrase)
    if label := _known().get(phrase):
        return label
    # A "true video" may well carry a false claim.
    label = _known().get(re.sub(rf" (?:{_any_of('after')})$", "", phrase))
    return label if label and label.step <= Label.HALF_TRUE.step else None


def _alternatives(words: str) -> Label | None:
    """ "False / Fabricated" has a label if its parts agree."""
    labels = {_whole(part) for part in words.split("/")}
    return labels.pop() if len(labels) == 1 else None


def _explained(words: str) -> Label | None:
    """ "False. The photo is from 2015" has a label unless the explanation hedges or holds another rating."""
    head, *rest = _EXPLANATION.split(words, maxsplit=1)
    label = _whole(head)
    if label is None or not rest or "?" in words:
        return None
    tail = f" {plain(rest[0])} "
    hedged = re.search(rf" (?:{_any_of('hedges')}) ", tail)
    # Two words are no explanation: "True: 0", "False: no".
    if hedged or len(tail.split()) < 3 or any(f" {w} " in tail for w, other in _known().items() if other != label):
        return None
    return label


@lru_cache(maxsize=4096)
def _built_in(words: str) -> Label | None:
    return _whole(words) or _alternatives(words) or _explained(words)


def to_label(words: str | None, own: Mapping[str, Label] | None = None) -> Label | None:
    """The label that a rating stands for, or None. The desk's `own` words come first."""
    if not words:
        return None
    for theirs, label in (own or {}).items():
        # Ratings such as "★★" have no plain spelling.
        if (plain(theirs) or theirs.strip()) == (plain(words) or words.strip()):
            return label
    return _built_in(words)


def reconcile(words: str | None, stated: str | None, own: Mapping[str, Label]) -> Label | None:
    """The label of a row that may have both a rating and a label, as an export does.

    The stated label carries a desk's own mapping to another machine. But someone who corrects the rating
    in an exported sheet may leave the label as it was, so words that plainly say otherwise win.
    """
    meant = to_label(words, own)
    if stated not in list(Label):
        return meant
    label = Label(stated)
    if meant is None or words is None:
        return label
    names_its_label = plain(words) in (plain(meant), "vero", "falso")
    return meant if meant != _built_in(words) or names_its_label or abs(meant.step - label.step) > 1 else label
