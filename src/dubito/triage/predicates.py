"""Flaw the verbs of a sentence without a tagger: word lists, endings and the neighbouring words."""

import re
from typing import NamedTuple

from dubito.text.grammar import english_words, italian_verbs
from dubito.text.words import is_common, stop_words, word_set

_WORD = re.compile(r"\w+|[,:;]")
_PARTICIPLE = re.compile(r"\w{3,}[aiu]t[aeio]")
_SAME_IN_THE_PAST = ("cut", "hit", "put", "set", "cost", "hurt", "quit", "shut", "spread")


class _Seat(NamedTuple):
    """A word and its neighbours, folded and as typed."""

    before: str
    word: str
    after: str
    typed: tuple[str, str, str]


def finite_verbs(text: str, plain: str, language: str) -> list[int]:
    """The position of each group of verbs ("has not been cut" is one). `plain` is the folded text."""
    test = _is_italian_verb if language == "it" else _is_english_verb
    groups, last = [], -3
    for at, (position, seat) in enumerate(_seats(text, plain)):
        if test(seat) or _sits_like_a_verb(seat, language):
            if at - last > 2:
                groups.append(position)
            last = at
    return groups


def has_rare_verb(text: str, plain: str) -> bool:
    """Whether the English dictionary knows a word only as a verb. It is slow to load, so this is the last resort."""
    seats = [seat for _, seat in _seats(text, plain) if seat.before and not _listed(seat.before, "en", "determiners")]
    found = [seat.word for seat in seats if seat.word not in stop_words("en") and not seat.word.endswith(("ing", "ed"))]
    can_be = english_words.can_be
    return any(can_be(word, "VERB") and not (can_be(word, "NOUN") or can_be(word, "ADJ")) for word in found)


def _seats(text: str, plain: str) -> list[tuple[int, _Seat]]:
    found = list(_WORD.finditer(plain))
    words, typed = (["", *(source[word.start() : word.end()] for word in found), ""] for source in (plain, text))
    return [
        (word.start(), _Seat(words[at], words[at + 1], words[at + 2], (typed[at], typed[at + 1], typed[at + 2])))
        for at, word in enumerate(found)
    ]


def _listed(word: str, language: str, key: str) -> bool:
    return word in word_set("predicates", language, key)


def _sits_like_a_verb(seat: _Seat, language: str) -> bool:
    """An unlisted word between a subject and an object: "Apple sues Samsung", "Il limone sgonfia la pancia"."""
    before, word, after, (_, typed, typed_after) = seat
    if word in stop_words(language) or not word.isalpha() or len(word) < 4 or _listed(word, language, "not_verbs"):
        return False
    if not before.isalnum() or _listed(before, language, "determiners"):
        return False
    if after in ("off", "up", "out", "down", "away") and _agrees(seat):
        return True
    named = typed.islower() and typed_after[:1].isupper()
    takes_object = _listed(after, language, "objects") or (after.isdecimal() and len(after) != 4) or named
    if language == "it":
        return typed.islower() and takes_object and word.endswith(("a", "e", "ano", "ono"))
    # English nouns seldom modify in the plural, so a plural inside a run of words is a subject or a verb.
    if not _agrees(seat) or word.endswith(("ing", "ly")) or not (typed.islower() or is_common(word, language)):
        return False
    return takes_object or (after.isalpha() and after not in stop_words(language))


def _agrees(seat: _Seat) -> bool:
    """A singular subject and a verb in -s, or a plural one and a verb without. "Sanders" may be either."""
    if seat.typed[0].istitle() and seat.typed[1].islower() and _is_plural(seat.before):
        return True
    return _is_plural(seat.word) != _is_plural(seat.before)


def _is_plural(word: str) -> bool:
    regular = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "ics", "news"))
    return regular or _listed(word, "en", "plurals")


def _is_english_verb(seat: _Seat) -> bool:
    before, word, after, typed = seat
    if word == "s":
        return _listed(before, "en", "contracted")
    if _listed(word, "en", "finite"):
        return before not in ("the", "a", "of", "in") and typed[1] != "May"
    if not before.isalnum() or _listed(word, "en", "not_verbs") or _listed(before, "en", "determiners"):
        return word == "says" or (word.endswith("ed") and _listed(after, "en", "objects"))
    if (
        before in ("it", "he", "she", "they", "we", "rarely", "never")
        and word not in stop_words("en")
        and word.isalpha()
    ):
        return True
    if word.endswith("ed") and len(word) > 3:
        return word not in ("explained", "answered", "examined", "revisited") or bool(after)
    bases = {word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"}
    if bases & word_set("predicates", "en", "verbs"):
        return True
    return bool(bases & word_set("predicates", "en", "doubtful")) and _is_used_as_verb(seat)


def _is_used_as_verb(seat: _Seat) -> bool:
    """Tells "vaccines cause autism" and "Ohio cut taxes" from "tax cuts and jobs" and "the wage increase"."""
    before, word, after, _ = seat
    if _listed(before, "en", "subjects") or _listed(after, "en", "objects") or after.isdecimal():
        return True
    if _listed(after, "en", "links") or not (word in _SAME_IN_THE_PAST or _agrees(seat)):
        return False
    return after.isalnum() or _is_plural(before)


def _is_italian_verb(seat: _Seat) -> bool:
    before, word, after, typed = seat
    if word == "è" or italian_verbs.is_finite(typed[not before :], int(bool(before))):
        return before not in ("dell", "all", "nell", "dall", "sull")
    if typed[1].isupper() and len(word) > 1 and italian_verbs.is_finite([each.lower() for each in typed], 1):
        return True
    if _listed(before, "it", "subjects"):
        return typed[1].islower() and word[-1] in "aeo" and word not in stop_words("it")
    if not _PARTICIPLE.fullmatch(word) or _listed(word, "it", "not_verbs") or _listed(before, "it", "determiners"):
        return False
    # A participle makes a headline a statement: "Tagliati i fondi", "Legge bocciata dalla Consulta".
    return _listed(after, "it", "agents") if before.isalnum() else _listed(after, "it", "objects") or after.isdecimal()
