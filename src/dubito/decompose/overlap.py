"""How much questions and claims share, judged by their words alone."""

import re
from functools import cache

from dubito.lexicon import lexicon
from dubito.records.questions import Kind

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_STEM_LENGTH = 5
_LITERAL_SHARE = 0.65
_DUPLICATE_SHARE = 0.6


@cache
def _empty(language: str) -> frozenset[str]:
    return frozenset(lexicon("questions", language)["empty"].split())


def _key(word: str) -> str:
    if word[0].isdigit():
        return word.replace(",", "")
    return re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word)[:_STEM_LENGTH]


def keys(text: str, language: str = "en") -> list[str]:
    """The content words in order, cut so short that "taxes", "taxed" and "tax" are one."""
    found = _WORD.findall(text.lower().replace("%", " percent "))
    return [_key(word) for word in found if word not in _empty(language)]


def share_within(text: str, source: str, language: str = "en") -> float:
    """The share of the text's content words that the source has too."""
    own = set(keys(text, language))
    return len(own & set(keys(source, language))) / len(own) if own else 0.0


def kind_of(question: str, source: str, language: str = "en") -> Kind:
    """A literal question is made mostly of the claim's own words."""
    return "literal" if share_within(question, source, language) >= _LITERAL_SHARE else "implied"


def near_duplicates(first: str, second: str, language: str = "en") -> bool:
    """Whether two questions share most of their words and do not ask about different numbers."""
    one, other = set(keys(first, language)), set(keys(second, language))
    if all(any(key[0].isdigit() for key in own) for own in (one - other, other - one)):
        return False
    return len(one & other) >= _DUPLICATE_SHARE * len(one | other)
