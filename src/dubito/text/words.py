"""Words and stems, in any script."""

import unicodedata
from functools import cache, lru_cache
from threading import Lock

import regex
import Stemmer

from dubito.lexicon import LANGUAGES, lexicon

# Scripts written without spaces give one word a character.
WORD = regex.compile(r"[\p{Han}\p{Hiragana}]|[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{M}\p{N}]--\p{Han}]*", regex.V1)
_PLAIN = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "–": "-", "‑": "-", "‐": "-", "−": "-", "\xa0": " "}
_STEMMING = Lock()


class _Folding(dict[int, str]):
    """A translation table that fills itself, one character for one."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        base = unicodedata.normalize("NFKD", char)
        # Only Latin letters lose their marks: in most other scripts a mark makes another letter.
        bare = base[0].isascii() and base[0].isalpha() and all(map(unicodedata.combining, base[1:]))
        self[code] = _PLAIN.get(char) or (base if bare and char not in "ºª" else char).lower()[0]
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Lower case, no accents, plain apostrophes and hyphens. Every character keeps its position."""
    return text.translate(_FOLDING)


def words(text: str) -> list[str]:
    """The folded words, in order."""
    return list(WORD.findall(fold(unicodedata.normalize("NFC", text))))


@cache
def word_set(topic: str, language: str, key: str) -> frozenset[str]:
    """One of the lexicon's space-separated lists. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in lexicon(topic, language).get(key, "").split())


def stop_words(language: str) -> frozenset[str]:
    """Words that carry no topic. None are known outside English and Italian."""
    return word_set("words", language, "stop") if language in LANGUAGES else frozenset()


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language)
    except (KeyError, UnicodeError):
        return None


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """The Snowball stem of a folded word, or the word itself where the language has no stemmer."""
    stemmer = _stemmer(language)
    with _STEMMING:
        return str(stemmer.stemWord(word)) if stemmer else word


def is_common(word: str, language: str) -> bool:
    """Whether a folded word is an ordinary one of English or Italian, rather than a name or a foreign word."""
    if language not in LANGUAGES or word in word_set("common", language, "proper"):
        return False
    return stem(word, language) in word_set("common", language, "stems")


def stems(text: str, language: str) -> list[str]:
    """The stems of the content words, in order."""
    stop = stop_words(language)
    return [stem(word, language) for word in words(text) if word not in stop]
