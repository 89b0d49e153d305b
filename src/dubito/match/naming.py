"""Where two claims part in whom and where they are about, or in who says them."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache

from dubito.lexicon import LANGUAGES, lexicon
from dubito.match.differences import difference
from dubito.match.gate import ONE_STATEMENT
from dubito.match.similarity import alike
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.names import Name, names
from dubito.text.words import stems, stop_words, words

_USED_FOR_EACH_OTHER = [{"europe", "european union"}]


@cache
def _home(language: str) -> set[str]:
    listed = names(lexicon("match", language)["home"], language) if language in LANGUAGES else []
    return {name.key for name in listed}


def _mentions(text: Wording, name: Name) -> bool:
    if any(name.key == other.key or {name.key, other.key} in _USED_FOR_EACH_OTHER for other in text.names):
        return True
    mine, theirs = words(name.text), words(f"{text.text} {text.tags} {text.speaker or ''}")
    others = [words(other.text) for other in text.names]
    if name.place:
        # Virginia is not mentioned by West Virginia.
        larger = any(set(mine) < set(words(other.text)) for other in text.names if other.place)
        return f" {' '.join(mine)} " in f" {' '.join(theirs)} " and not larger
    # A surname is enough, but not one with another first name.
    namesakes = [other for other in others if other[-1:] == mine[-1:]]
    if len(mine) == 2 and namesakes and all(len(other) == 2 and other[0][:2] != mine[0][:2] for other in namesakes):
        return False
    if any(alike(word, other) for word in mine[-1:] for other in [*theirs, *map(_initials, others)]):
        return True
    if any(_misspelt(word, other) for word in mine[-1:] for other in theirs):
        return True
    return mine[:1] in others or [_initials(mine)] in others


def _misspelt(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= 7 and SequenceMatcher(None, one, other).ratio() >= 0.85


def _initials(name: list[str]) -> str:
    return "".join(word[0] for word in name)


def _neighbours(text: Wording, name: Name) -> set[str]:
    before, after = text.text[max(0, name.start - 60) : name.start], text.text[name.end : name.end + 60]
    return {*stems(before, text.language)[-2:], *stems(after, text.language)[:2]}


def _replaces(name: Name, here: Wording, other: Name, there: Wording) -> bool:
    """Whether one name stands where the other stood. A long quotation names much that a retelling drops."""
    if name.place != other.place:
        return False
    if here.language != there.language:
        return name.place  # An unlisted name may be a translation, which is for the entailment model to judge.
    return len(there.text) <= ONE_STATEMENT or bool(_neighbours(here, name) & _neighbours(there, other))


def named(here: Wording, core: Wording, there: Wording) -> Iterator[Difference]:
    """Another person, body or place; or a place that only one of the two is about.

    `core` is the sentence that holds the claim. In the comment around it, only places count.
    """
    added = [name for name in here.names if not _mentions(there, name)]
    dropped = [name for name in there.names if not _mentions(here, name)]
    home = _home(there.language)
    for name in added:
        rival = next((other for other in dropped if _replaces(name, here, other, there)), None)
        if (rival and (name.place or name.text in core.text)) or (name.place and name.key not in home):
            yield difference("place" if name.place else "name", here, name.text, there, rival.text if rival else "")
    if len(dropped) == len(there.names) and not added and len(there.text) <= ONE_STATEMENT:
        for name in [name for name in dropped if name.place and name.key not in home and name.text[0].isupper()][:1]:
            yield difference("place", here, "", there, name.text)


def speakers(here: Wording, there: Wording) -> Iterator[Difference]:
    """The same words about oneself, from someone else."""
    if here.speaker and there.speaker and here.says("first_person"):
        mine, theirs = (set(words(speaker)) - stop_words(here.language) for speaker in (here.speaker, there.speaker))
        if not (mine <= theirs or theirs <= mine) and not mine & set(words(there.text)):
            yield difference("speaker", here, here.speaker, there, there.speaker, message="speaker")
