"""The ways in which a line can say who speaks, and when. `turns` decides which of them a file really uses."""

from functools import cache
from typing import NamedTuple

import regex

from dubito.lexicon import LANGUAGES
from dubito.text.words import is_common, stop_words, word_set, words

_DATE = r"(?P<date>\d{1,4}[./-]\d\d?[./-]\d{1,4}),?\s"
_CLOCK = r"(?P<time>\d\d?(?::\d\d){1,2}|(?<=\d,?\s)\d\d?(?:\.\d\d){1,2})(?:[.,]\d+)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_STAMP = rf"[\[(]?(?:{_DATE})?{_CLOCK}(?:\s?(?:-->|[-–])\s?\d\d?:[\d:.,]+)?[\])]?"
_GAP = r"[\s,|·–—-]{0,6}"
_LEAD = r"[\s*\u200e\ufeff]{0,8}(?P<change>>>+|[-–] )?\s{0,2}"
_NAME = r"(?P<name>[^\s\d:\[(“\"](?:[^:!?\[\]“”\"\n]){0,110}?|\+\d[\d ()\u2011\xa0-]{5,20}?)"
_BRACKETED = r"[\[(<](?P<name>\p{L}[^:\[\]()<>\n]{0,50})[\])>]"
_COLON = r"\*{0,2} ?:\*{0,2}(?=\s|$)"
_CAPITALS = (
    r"(?P<name>(?:M[rs]s?\. )?\p{Lu}[\p{Lu}'’ -]{3,50}(?: of [\w ]{3,20})?(?: \([^()]{1,40}\))?(?:, [^.()]{3,120})?)"
)
_LAYOUTS = {
    "message": rf"(?=\[?{_DATE}){_STAMP}{_GAP}(?:(?P<name>[^:\n]{{1,60}}):(?=\s|$))?",
    "colon": rf"(?:{_STAMP}{_GAP})?(?:{_BRACKETED}|{_NAME})(?:\s{{0,3}}{_STAMP})?{_COLON}(?: (?=[\[(]){_STAMP})?",
    "header": rf"(?:(?:{_BRACKETED}|{_NAME})[\s,|·–—*-]{{1,8}}{_STAMP}|{_STAMP}{_GAP}{_BRACKETED})\s*$",
    "after": rf"{_STAMP}{_GAP}{_NAME}(?<![.,])\s*$",
    "bracket": rf"(?:{_STAMP}{_GAP})?{_BRACKETED}",
    "record": rf"{_CAPITALS}(?:\.| [-–—])(?=\s)",
    "alone": rf"{_NAME}(?<![.,])\s*$",
}
_PATTERNS = {layout: regex.compile(rf"{_LEAD}(?:{pattern})\s*") for layout, pattern in _LAYOUTS.items()}
_PLAINLY_A_TIME = r"(?=\[|\(\d|\d\d:\d\d:\d\d|[\d:.,]+ ?-->)"
_ONLY_STAMP = regex.compile(
    rf"{_LEAD}(?:{_PLAINLY_A_TIME}{_STAMP}:?|{_STAMP}(?: [A-Z]{{1,3}}T)?\s*$|{_CLOCK}(?=\t|  ))\s*"
)
_NOBODY = regex.compile(r"\s*(?:>>+|Q\.?(?=\t|  |\xa0)|[QA]\.(?= \p{Lu}\p{Ll}+ \p{Ll}))\s*")
_ASIDE = regex.compile(r"\s*\(([^()]*)\)")
_NUMBERED = regex.compile(r"\p{L}+_?\d{1,3}|\+[\d\W]+")
_MOST_WORDS = 6


class Label(NamedTuple):
    """The first `end` characters of a line, which were not spoken. `name` is None in a label that has none."""

    end: int
    name: str | None = None
    time: str | None = None
    changes: bool = False


@cache
def listed(key: str, topic: str = "speech") -> frozenset[str]:
    """A list of the lexicon, in every language."""
    return frozenset(word for language in LANGUAGES for word in word_set(topic, language, key))


def is_shouted(text: str) -> bool:
    """Whether it is written in capitals."""
    return sum(map(str.isupper, text)) > 2 * sum(map(str.islower, text))


def _person(written: str) -> str:
    """Without party, role or pronouns. In "The Minister (Ann Lee)" the person is the one in brackets."""
    head, asides = _ASIDE.sub("", written).strip(" ~*\u200e\u202a\u202c\u202f"), _ASIDE.findall(written)
    if asides and (head.startswith("The ") or {*words(asides[0])[:1]} & listed("titles")):
        return str(asides[0])
    first = head.partition(", ")[0]
    return str(first if " " in first or len(head.split()) > 2 else head)


def _is_numbered(name: str) -> bool:
    """As "SPEAKER_00", "Speaker 2" and a telephone number are."""
    said = words(name)
    return bool(_NUMBERED.fullmatch(name)) or (len(said) == 2 and said[0] in listed("roles") and len(said[1]) < 3)


def is_name(name: str) -> bool:
    """Whether it could be one, in whatever case, and is not the start of a sentence or a heading."""
    said = words(name)
    if _is_numbered(name):
        return True
    grammar = {word for word in said if len(word) > 1 and any(word in stop_words(each) for each in LANGUAGES)}
    grammar -= listed("particles") | (listed("also_names") if len(said) < 3 or not is_shouted(name) else set())
    known = listed("headings", "words") | listed("directions")
    return 0 < len(said) <= _MOST_WORDS and not grammar and " ".join(said) not in known and not _has_figure(said)


def _has_figure(said: list[str]) -> bool:
    return any(word.isdecimal() for word in said)


def is_capitalised(name: str) -> bool:
    """As names are in running text."""
    return not name[:1].islower() and all(
        {*words(part)} <= listed("particles") for part in name.split() if part.islower()
    )


def is_proper(name: str) -> bool:
    """Whether it is more than ordinary words."""
    said = words(name)
    rare = any(not any(is_common(word, language) for language in LANGUAGES) for word in said)
    return rare or said[0] in listed("titles") or _is_numbered(name)


def names_nobody(name: str) -> bool:
    """As "Q" and "UNIDENTIFIED MALE" do."""
    said = words(name)
    return len(name) < 2 or any(word in listed("nobody") and len(word) > 1 for word in said)


def labels(line: str) -> dict[str, Label]:
    """The label that the line would have in each layout that it fits. A header whose name is none takes no words."""
    found = {}
    for layout, pattern in _PATTERNS.items():
        if match := pattern.match(line):
            name, time = _person(match["name"] or ""), match.groupdict().get("time")
            if layout == "message" or is_name(name):
                found[layout] = Label(match.end(), name or None, time, bool(match["change"]))
            elif layout == "header":
                found[layout] = Label(0)
    return found


def nameless(line: str) -> Label | None:
    """A time at the head of a line, or a sign that someone else speaks."""
    stamp = _ONLY_STAMP.match(line)
    change = _NOBODY.match(line, stamp.end() if stamp else 0)
    if last := change or stamp:
        return Label(last.end(), None, stamp["time"] if stamp else None, bool(change or last["change"]))
    return None
