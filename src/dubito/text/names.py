"""The people, places and bodies that a text names."""

from dataclasses import dataclass

from dubito.text.gazetteer import LONGEST, gazetteer
from dubito.text.tokens import Tokens
from dubito.text.words import stem, stop_words, word_set

_OPENERS = frozenset([*'.!?:"“«(—•…|', ""])


@dataclass(frozen=True)
class Name:
    """Characters `start` to `end` name something. `key` is the same for Italy, Italia, italiano and Italian.

    The key of a name that is not listed is its folded words, so "Joe Biden" and "Biden" share only a word of it.
    """

    start: int
    end: int
    text: str
    key: str
    place: bool


def names(text: str, language: str) -> list[Name]:
    """Listed places and bodies in any case, and other runs of capitalised words, in order."""
    tokens, found, at = Tokens(text, language, "names"), [], 0
    worded = [tokens.typed(i) for i, word in enumerate(tokens.words) if len(word) > 3 and word.isalpha()]
    # In a headline or a shout, capitals say nothing.
    loud = len(worded) > 3 and sum(word[0].isupper() for word in worded) > 0.85 * len(worded)
    while at < len(tokens):
        end, key, place = _listed(tokens, at, loud) or _capitalised(tokens, at, loud)
        if key:
            start, stop = tokens.spans[at][0], tokens.spans[end - 1][1]
            found.append(Name(start, stop, text[start:stop], key, place))
        at = end
    return found


def _listed(tokens: Tokens, at: int, loud: bool) -> tuple[int, str, bool] | None:
    known, typed = gazetteer(tokens.language), tokens.typed(at)
    for end in range(min(at + LONGEST, len(tokens)), at, -1):
        if entry := known.get(tuple(tokens.words[at:end])):
            if end == at + 1 and tokens.among(at, "needs_capitals") and (loud or not typed.isupper()):
                return None
            if end == at + 1 and tokens.among(at, "needs_capital") and typed.islower():
                return None
            return end, entry.key, entry.place
    return None


def _capitalised(tokens: Tokens, at: int, loud: bool) -> tuple[int, str, bool]:
    if not _starts_name(tokens, at, loud):
        return at + 1, "", False
    end = at + 1
    while True:
        step = end + (tokens[end] in ("-", "'") and tokens.joined(end))
        coded = (
            tokens.joined(step)
            and tokens[step].isalnum()
            and (tokens[step].isdecimal() or tokens[step - 1].isdecimal())
        )
        if not (coded or (_is_name_word(tokens, step, loud) and not _listed(tokens, step, loud))):
            return end, " ".join(word for word in tokens.words[at:end] if word.isalnum()), False
        end = step + 1


def _starts_name(tokens: Tokens, at: int, loud: bool) -> bool:
    if tokens[at].isalpha() and tokens.typed(at).isupper() and tokens.joined(at + 1):
        if tokens[at + 1 + (tokens[at + 1] == "-")].isdecimal():
            return True
    if tokens.among(at, "particles") and tokens.typed(at).istitle() and tokens[at - 1] not in _OPENERS:
        return _is_name_word(tokens, at + 1, loud)
    if not _is_name_word(tokens, at, loud):
        return False
    opening = tokens[at - 1] in _OPENERS or not tokens[at - 1].isprintable()
    return not opening or not _is_common(tokens, at)


def _is_name_word(tokens: Tokens, at: int, loud: bool) -> bool:
    word, typed = tokens[at], tokens.typed(at)
    if len(word) < 2 or not word.isalpha() or not typed[0].isupper() or word in stop_words(tokens.language):
        return False
    if tokens.among(at, "titles") or (len(word) > 4 and word in _months(tokens.language)):
        return False
    return not ((loud or typed.isupper()) and _is_common(tokens, at))


def _months(language: str) -> set[str]:
    from dubito.text.tokens import phrases

    return {name for (name,) in phrases("dates", language, "months").meanings}


def _is_common(tokens: Tokens, at: int) -> bool:
    return stem(tokens[at], tokens.language) in word_set("common", tokens.language, "stems")
