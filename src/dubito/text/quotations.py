"""Finding a quotation in a text. Typography may differ; a word, an accent, a figure or its sign may not."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import regex

from dubito.records import Span

Likeness = Literal["exact", "same-words", "shortened", "similar"]

_TOKEN = regex.compile(
    r"(?:(?<![\w)])[-−–+])?\d+(?:[.,]\d+)*|[\p{Han}\p{Hiragana}\p{Sc}%‰<>]|[\p{L}\p{M}\xad]+(?:['’][\p{L}\p{M}]+)*|\p{No}"
)
_ELLIPSIS = re.compile(r"[\[(]?(?:…|\. ?\. ?\.)[\])]?")
_PLAIN = str.maketrans("’‘“”«»–—−", '\'\'""""---', "\xad")
# In words. Past this an ellipsis joins two passages.
_LONGEST_GAP = 150
_SIMILAR = 0.6


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).split())


def _tokens(text: str) -> list[str]:
    return [_plain(token).casefold() for token in _TOKEN.findall(text)]


def _end(parts: Sequence[list[str]], said: list[str], at: int) -> int | None:
    """Where the parts end if the first begins at `at`, and each of the others soon after the last."""
    for number, part in enumerate(parts):
        starts = range(at, at + (_LONGEST_GAP if number else 1))
        start = next((start for start in starts if said[start : start + len(part)] == part), None)
        if start is None:
            return None
        at = start + len(part)
    return at


def _nearest(wanted: list[str], said: list[str]) -> tuple[int, int] | None:
    """The stretch as long as the quotation that has most of its words."""
    lacking, shared, best = Counter(wanted), 0, (0, 0)
    for at, word in enumerate(said):
        shared += lacking[word] > 0
        lacking[word] -= 1
        if at >= len(wanted):
            lacking[dropped := said[at - len(wanted)]] += 1
            shared -= lacking[dropped] > 0
        best = max(best, (shared, -at))
    return (max(1 - best[1] - len(wanted), 0), 1 - best[1]) if best[0] >= _SIMILAR * len(wanted) else None


def locate(quotation: str, text: str) -> tuple[Likeness, Span] | None:
    """How like the quotation the text's best passage is, and where that stands."""
    parts = list(filter(None, map(_tokens, _ELLIPSIS.split(quotation))))
    if not parts:
        return None
    spans, said = [token.span() for token in _TOKEN.finditer(text)], _tokens(text)
    found = [(at, end) for at, word in enumerate(said) if word == parts[0][0] and (end := _end(parts, said, at))]
    wanted = [word for part in parts for word in part]
    if not (place := min(found, key=lambda each: each[1] - each[0], default=None) or _nearest(wanted, said)):
        return None
    span = Span(start=spans[place[0]][0], end=spans[place[1] - 1][1])
    if not found or place[1] - place[0] > len(wanted):
        return "shortened" if found else "similar", span
    typed = [token.span() for token in _TOKEN.finditer(quotation)]
    exact = _plain(quotation[typed[0][0] : typed[-1][1]]) == _plain(text[span.start : span.end])
    return "exact" if exact else "same-words", span
