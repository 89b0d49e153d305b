"""Finding the verbs of a sentence without a tagger: word lists, endings and the neighbouring words."""

import re
from functools import cache

from dubito.text.words import word_set

_WORD = re.compile(r"\w+|[,:;]")
_ITALIAN_ENDING = re.compile(
    r"\w{2,}(?:iamo|[aei]vano|[ei]ranno|rebbe(?:ro)?|[ai]rono|isce|iscono|[ei]rà|[^\Wc]ò|izza)"
)
_ENDINGS = {
    "are": ("a", "ano", "ava", "ato", "ata", "ati", "ate"),
    "ere": ("e", "ono", "eva", "uto", "uta", "uti", "ute"),
    "ire": ("e", "ono", "iva", "ito", "ita", "iti", "ite"),
}


def finite_verbs(text: str, plain: str, language: str) -> list[int]:
    """The position of each group of verbs ("has not been cut" is one). `plain` is the folded text."""
    found = list(_WORD.finditer(plain))
    words = ["", *(word[0] for word in found), "", ""]
    test = _is_italian_verb if language == "it" else _is_english_verb
    groups, last = [], -3
    for at, word in enumerate(found):
        typed = text[word.start() : word.end()]
        if test(typed, words[at], words[at + 1], words[at + 2]):
            if at - last > 2:
                groups.append(word.start())
            last = at
    return groups


def _listed(word: str, language: str, key: str) -> bool:
    return word in word_set("predicates", language, key)


def _is_english_verb(typed: str, before: str, word: str, after: str) -> bool:
    if word == "s":
        return _listed(before, "en", "contracted")
    if _listed(word, "en", "finite"):
        return before not in ("the", "a", "of", "in") and not (word == "may" and typed == "May")
    if not before.isalnum() or _listed(word, "en", "not_verbs") or _listed(before, "en", "determiners"):
        return False
    if word.endswith("ed") and len(word) > 3:
        return word != "explained" or bool(after)
    bases = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    if any(_listed(base, "en", "verbs") for base in bases):
        return True
    if any(_listed(base, "en", "doubtful") for base in bases):
        return _listed(before, "en", "subjects") or _is_used_as_verb(before, word, after)
    return word.endswith("s") and typed.islower() and len(word) > 4 and _listed(after, "en", "objects")


def _is_used_as_verb(before: str, word: str, after: str) -> bool:
    """ "Vaccines cause autism" and "Ohio cut taxes", but not "tax cuts and jobs" or "the minimum wage increase"."""
    if word in ("cut", "hit", "put", "set", "cost", "hurt", "quit", "shut", "spread"):
        agrees = True
    else:
        agrees = before.endswith("s") != word.endswith("s") or _listed(after, "en", "objects") or after.isdecimal()
    if not agrees or _listed(after, "en", "links"):
        return False
    return after.isalnum() or before.endswith("s")


@cache
def _italian_forms() -> frozenset[str]:
    infinitives = word_set("predicates", "it", "verbs")
    return frozenset(verb[:-3] + ending for verb in infinitives for ending in _ENDINGS[verb[-3:]])


def _is_italian_verb(typed: str, before: str, word: str, after: str) -> bool:
    if _listed(word, "it", "finite"):
        return word == "è" or before not in ("il", "un", "del", "dell", "al", "i", "di", "nell")
    if _listed(before, "it", "determiners"):
        return False
    if _listed(word, "it", "not_verbs"):
        return word in _italian_forms() and bool(before) and _listed(after, "it", "objects")
    if before in ("non", "si") and typed.islower() and word[-1] in "aeo" and word not in ("solo", "piu"):
        return True
    if word in _italian_forms():
        # A participle makes a statement at the head of a headline ("Tagliati i fondi"); later it is an adjective.
        participle = re.search("[aiu]t[aeio]$", word) and word[:-1] + "are" not in word_set("predicates", "it", "verbs")
        return not participle or not before.isalnum() or after in ("da", "dal", "dalla", "per", "a", "del", "in")
    if _ITALIAN_ENDING.fullmatch(typed.lower()) and (typed.islower() or not before):
        return True
    return bool(typed.islower() and before and re.search("[ao]no$", word) and _listed(after, "it", "objects"))
