"""Finding the lexicon's cue phrases in a text."""

from typing import NamedTuple

from dubito.text.tokens import Tokens


class Cue(NamedTuple):
    """A listed phrase: its meaning, and its characters `start` to `end`."""

    meaning: str
    start: int
    end: int


def cues(tokens: Tokens, key: str) -> list[Cue]:
    """Every phrase of one list, in order."""
    found, at = [], 0
    while at < len(tokens):
        if listed := tokens.ahead(at, key):
            found.append(Cue(listed[0], tokens.spans[at][0], tokens.spans[listed[1] - 1][1]))
        at = listed[1] if listed else at + 1
    return found


def cues_in(text: str, language: str, key: str) -> list[Cue]:
    """The same, for a text not yet cut into tokens."""
    return cues(Tokens(text, language, "evidence"), key)
