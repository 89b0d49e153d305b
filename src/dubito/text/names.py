"""The people, places and bodies that a text names."""

from dataclasses import dataclass

from dubito.lexicon import LANGUAGES
from dubito.text.gazetteer import LONGEST, first_words, gazetteer
from dubito.text.numerals import numeral
from dubito.text.tokens import Tokens, phrases
from dubito.text.words import is_common, stop_words, word_set

# After any other sign a word may have its capital only because it opens a sentence or a quotation.
_INSIDE = frozenset(",;-/&%")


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
    if tokens[at] not in first_words(tokens.language):
        return None
    known, typed = gazetteer(tokens.language), tokens.typed(at)
    for end in range(min(at + LONGEST, len(tokens)), at, -1):
        if entry := known.get(tuple(tokens.words[at:end])):
            if end == at + 1 and tokens.among(at, "needs_capitals") and not typed.isupper():
                return None
            if end == at + 1 and tokens.among(at, "needs_capital") and typed.islower():
                return None
            shouted = tokens.among(at, "needs_capitals") and loud and tokens.text.isupper()
            return None if shouted and tokens[at - 1] != "the" else (end, entry.key, entry.place)
    return None


def _capitalised(tokens: Tokens, at: int, loud: bool) -> tuple[int, str, bool]:
    if not tokens.typed(at)[0].isupper() or not _starts_name(tokens, at, loud):
        return at + 1, "", False
    end = at + 1
    while _goes_on(tokens, step := end + (tokens[end] in ("-", "'") and tokens.joined(end)), loud):
        end = step + 1
    # Without particles, "Di Maio" has one key whether or not it opens the sentence.
    return (
        end,
        " ".join(tokens[i] for i in range(at, end) if tokens[i].isalnum() and not tokens.among(i, "particles")),
        False,
    )


def _starts_name(tokens: Tokens, at: int, loud: bool) -> bool:
    code = tokens.joined(at + 1) and tokens[at + 1 + (tokens[at + 1] == "-")].isdecimal()
    if code and tokens[at].isalpha() and tokens.typed(at).isupper():
        return True
    if _is_particle(tokens, at, loud):
        return True
    if not _is_name_word(tokens, at, loud):
        return False
    before = at - 1 - (tokens[at - 1] in ("#", "(", "[", "'"))
    if tokens[before].isalnum() or tokens[before] in _INSIDE:
        return True
    return not _is_ordinary(tokens, at) or tokens.among(at + 1, "name_cues")


def _goes_on(tokens: Tokens, at: int, loud: bool) -> bool:
    if tokens.joined(at) and tokens[at].isalnum() and (tokens[at].isdecimal() or tokens[at - 1].isdecimal()):
        return True
    if _is_particle(tokens, at, loud):
        return True
    return _is_name_word(tokens, at, loud) and (tokens.among(at, "surnames") or not _listed(tokens, at, loud))


def _is_particle(tokens: Tokens, at: int, loud: bool) -> bool:
    if tokens.typed(at) == "O" and tokens[at + 1] == "'":
        return True
    capital = tokens.among(at, "particles") and tokens.typed(at).istitle()
    return capital and _is_name_word(tokens, at + 1, loud) and not _listed(tokens, at + 1, loud)


def _is_name_word(tokens: Tokens, at: int, loud: bool) -> bool:
    word, typed = tokens[at], tokens.typed(at)
    if len(word) < 2 or not word.isalpha() or not typed[0].isupper() or word in stop_words(tokens.language):
        return False
    if tokens.among(at, "titles") or (len(word) > 2 and word in phrases("dates", tokens.language, "months").firsts):
        return False
    return not ((loud or (typed.isupper() and len(word) > 3)) and _is_ordinary(tokens, at))


def _is_ordinary(tokens: Tokens, at: int) -> bool:
    """Whether the word would be written small inside a sentence. In a language without a word list, any may be."""
    word = tokens[at]
    if tokens.language not in LANGUAGES or is_common(word, tokens.language) or tokens.among(at, "ordinary"):
        return True
    endings = tuple(word_set("names", tokens.language, "ordinary_endings"))
    return word.endswith(endings) or numeral(tokens.under("quantities"), at) is not None
