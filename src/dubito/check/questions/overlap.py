"""How much questions and claims share, judged by their words alone."""

from collections.abc import Iterable, Sequence

from dubito.records import Question
from dubito.records.questions import Kind
from dubito.text.words import stem, word_set, words

_LITERAL_SHARE = 0.65
_DUPLICATE_SHARE = 0.6


def keys(text: str, language: str = "en") -> list[str]:
    """The stems of the words that say what a question asks, in order."""
    empty = word_set("questions", language, "empty")
    return [stem(word, language) for word in words(text.replace("%", " percent ")) if word not in empty]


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


def adding(candidates: Iterable[Question], language: str, taken: Sequence[Question]) -> list[Question]:
    """The candidates that have a word which each earlier question lacks. One word can be the point: "per head"."""
    kept: list[Question] = []
    for candidate in candidates:
        if all(share_within(candidate.text, other.text, language) < 1 for other in (*taken, *kept)):
            kept.append(candidate)
    return kept
