"""Who speaks where in a transcript: the `NAME:` that opens each turn, and any time beside it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import regex

from dubito.lexicon import LANGUAGES
from dubito.text.words import fold, word_set

_TIME = r"[\[(]?(?P<time>\d{1,2}(?::\d\d){1,2})(?:[.,]\d+)?[\])]?"
_WORD = r"\p{Lu}[\p{L}\p{M}.'’-]{0,30}"
_NAME = rf"(?P<name>{_WORD}(?:,? (?:{_WORD}|\d\d?|d[aei]l?|v[ao]n|de[nr]|l[ae]|al|bin)){{0,5}})"
_ASIDE = r"(?: ?(?:\([^()\d\n]{1,60}\)|\[[^\[\]\d\n]{1,60}\]))?"
_LABEL = regex.compile(
    rf"(?:(?P<opens>^)|(?<=[.!?…)\]\"”] ))[ \t>*–-]{{0,6}}(?:{_TIME}[ \t–-]{{0,4}})?"
    rf"{_NAME}{_ASIDE}(?:(?: {{1,3}}{_TIME})?\*{{0,2}} ?:\*{{0,2}}(?=\s|$)(?: {_TIME}(?<=[\])]))?| {{1,3}}{_TIME}$)\s*",
    regex.MULTILINE,
)
_STAMP = regex.compile(rf"(?=\[|^\(){_TIME}(?<=[\])]):?\s*|^{_TIME}$\s*|^(?=\d\d:\d\d:\d\d){_TIME}\s*", regex.MULTILINE)
DIRECTION = re.compile(
    r"\([A-ZÀ-Ý][A-ZÀ-Ý ,&-]{5,40}\)(?=\s*(?:[A-Z(]|$))|\[[^\W\d][^\[\]\d]{2,40}\](?=\s*(?:[A-Z[]|$))"
)
"""As in (APPLAUSE) or [crosstalk], between two sentences."""


class Mark(NamedTuple):
    """Characters `start` to `end` of a paragraph, which name a speaker or a time and were not spoken."""

    start: int
    end: int
    speaker: str | None
    time: str | None


def _shouted(name: str) -> bool:
    return sum(map(str.isupper, name)) > 2 * sum(map(str.islower, name))


def _speakers(texts: Sequence[str]) -> set[str]:
    """The names that open turns. A lone "Update:" or "Rome:" makes no transcript of an article."""
    headings = {word for language in LANGUAGES for word in word_set("words", language, "headings")}
    labels = [found for text in texts for found in _LABEL.finditer(text) if fold(found["name"]) not in headings]
    opening = Counter(found["name"] for found in labels if found["opens"] is not None)
    if 2 * sum(count for name, count in opening.items() if _shouted(name)) > opening.total():
        shouted = {found["name"] for found in labels if _shouted(found["name"])}
        return shouted | {name for name, count in opening.items() if count > 1 and " " in name}
    return set(opening) if opening.total() > 1 and 10 * opening.total() > len(texts) else set()


def marks(texts: Sequence[str], voices: Collection[str] = ()) -> Iterator[list[Mark]]:
    """The marks of each paragraph, in order. `voices` are speakers that the file itself declares."""
    speakers = _speakers(texts)
    for text in texts:
        found = [Mark(0, len(name) + 1, name, None) for name in voices if text.startswith(f"{name}:")][:1]
        labels = (each for each in _LABEL.finditer(text, pos=found[0].end if found else 0) if each["name"] in speakers)
        found += [Mark(each.start(), each.end(), each["name"], each["time"]) for each in labels]
        stamps = (Mark(each.start(), each.end(), None, each["time"]) for each in _STAMP.finditer(text))
        yield sorted([*found, *(s for s in stamps if not any(m.start < s.end and s.start < m.end for m in found))])
