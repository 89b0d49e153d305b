"""The terms under which a text is indexed. They are stored, so a change to `terms` needs a migration that reindexes."""

from functools import lru_cache

import regex

from dubito.lexicon import LANGUAGES
from dubito.text.words import stop_words, words

# Cutting words short stems them nearly as well as Snowball, and needs nobody to know the language.
_STEM_LETTERS = 6
_LONGEST_TERM = 40
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")


def terms(text: str) -> list[str]:
    """The terms of `text`, in order and with repeats. None holds a space."""
    return [term for word in words(text) for term in _of_word(word)]


def topic_terms(text: str) -> set[str]:
    """The terms to search for: without stop words, unless the text has nothing else."""
    said = set(words(text))
    topical = said.difference(*map(stop_words, LANGUAGES))
    return {term for word in topical or said for term in _of_word(word)}


@lru_cache(maxsize=50_000)
def _of_word(word: str) -> tuple[str, ...]:
    if _UNSPACED.match(word):  # A whole phrase, in these scripts.
        return tuple(word[start : start + 3] for start in range(max(len(word) - 2, 1)))
    return (word[: _STEM_LETTERS if word.isalpha() else _LONGEST_TERM],)
