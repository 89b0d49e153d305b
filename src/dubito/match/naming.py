"""Where two claims part in whom and where they are about, or in who says them."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache

from dubito.lexicon import LANGUAGES, lexicon
from dubito.match.differences import difference
from dubito.match.similarity import alike
from dubito.match.wording import Wording
from dubito.records import Difference
from dubito.text.names import Name, names
from dubito.text.words import stop_words, words


@cache
def _home(language: str) -> set[str]:
    listed = names(lexicon("match", language)["home"], language) if language in LANGUAGES else []
    return {name.key for name in listed}


def _mentions(text: Wording, name: Name) -> bool:
    if any(name.key == other.key for other in text.names):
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
    if any(alike(word, other) or _misspelt(word, other) for word in mine[-1:] for other in theirs):
        return True
    return mine[:1] in others or [_initials(mine)] in others or mine in ([_initials(other)] for other in others)


def _misspelt(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= 7 and SequenceMatcher(None, one, other).ratio() >= 0.85


def _initials(name: list[str]) -> str:
    return "".join(word[0] for word in name)


def named(here: Wording, there: Wording) -> Iterator[Difference]:
    """Another person, body or place; or a place that only one of the two is about. These are signals, not vetoes."""
    added = [name for name in here.names if not _mentions(there, name)]
    dropped = [name for name in there.names if not _mentions(here, name)]
    home = _home(there.language)
    for name in added:
        rival = next((other.text for other in dropped if other.place == name.place), "")
        if rival or (name.place and name.key not in home):
            yield difference("place" if name.place else "name", here, name.text, there, rival)
    if len(dropped) == len(there.names) and not added:
        for name in [name for name in dropped if name.place and name.key not in home and name.text[0].isupper()][:1]:
            yield difference("place", here, "", there, name.text)


def speakers(here: Wording, there: Wording) -> Iterator[Difference]:
    """The same words about oneself, from someone else. No reading of the words can show this."""
    if here.speaker and there.speaker and here.says("first_person"):
        mine, theirs = (set(words(speaker)) - stop_words(here.language) for speaker in (here.speaker, there.speaker))
        if not (mine <= theirs or theirs <= mine) and not mine & set(words(there.text)):
            yield difference("speaker", here, here.speaker, there, there.speaker, message="speaker")
