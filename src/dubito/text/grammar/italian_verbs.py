"""Finding the main verb of an Italian clause."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from dubito.text.words import word_set

_ENDINGS = {
    "are": "a ano iamo ava avano ò arono erà eranno erebbe erebbero",
    "ere": "e ono iamo eva evano erà eranno erebbe erebbero",
    "ire": "e ono iamo iva ivano ì irono irà iranno irebbe irebbero",
    "ire+": "isce iscono iamo iva ivano ì irono irà iranno irebbe irebbero",
}
_SURE_ENDING = re.compile(r"\w{2,}(?:[ei]rà|[ei]ranno|rebbe|rebbero|[aei]vano|[ai]rono|isce|iscono|iamo|izza|izzano|ò)")
_ELIDED = re.compile(r"^(?:c|l|s|n|v|m|gliel)['’]")


def bare(word: str) -> str:
    """The word in lower case, without the punctuation around it."""
    return word.strip("\"'“”‘’«»()[],.;:!?…").lower()


def among(word: str, *lists: str) -> bool:
    """Whether the word is in one of the lexicon's lists."""
    return any(bare(word) in word_set("grammar", "it", name) for name in lists)


def _conjugate(infinitive: str) -> Iterator[str]:
    for group, endings in _ENDINGS.items():
        if infinitive.endswith(group):
            root = infinitive.removesuffix(group)
            for ending in endings.split():
                hardened = root + "h" if group == "are" and root[-1] in "cg" and ending[0] in "ei" else root
                yield ((hardened + ending).replace("ii", "i").replace("cier", "cer").replace("gier", "ger"))


@cache
def _finite_forms() -> frozenset[str]:
    regular = {form for verb in word_set("grammar", "it", "verbs") for form in _conjugate(verb)}
    return word_set("grammar", "it", "finite") | regular


def is_finite(words: Sequence[str], at: int) -> bool:
    """Whether the word at `at` is a verb with a tense."""
    typed = words[at].lstrip('"“«(')
    word, before = _ELIDED.sub("", bare(typed)), words[at - 1] if at else ""
    if at and typed[:1].isupper() and not before.endswith((":", ".")):
        return False
    if word not in _finite_forms():
        return bool(_SURE_ENDING.fullmatch(word)) and word not in ("però", "perciò", "richiamo")
    if word == "fa" and re.fullmatch(r"ann[oi]|mes[ei]|giorn[oi]|settiman[ae]|tempo|poco|secol[oi]|ore", bare(before)):
        return False
    if not among(word, "nouns"):
        return not among(before, "articles") or among(before, "clitics") or among(word, "finite")
    after = bare(words[at + 1]) if at + 1 < len(words) else ""
    nominal = among(before, "articles") or after in ("di", "del", "della", "dei") or (word != bare(typed) != "c'era")
    return word != "sei" and not (nominal and word != "era") and not typed.startswith(("l'", "L'"))


def main_verb(words: Sequence[str]) -> int | None:
    """The place of the first verb that no "che", "se" or "quando" has claimed."""
    claimed = 0
    for at, word in enumerate(words):
        if among(word, "subordinators") and bare(word) not in ("come", "quanto"):
            claimed += not (bare(word) == "se" and "ne" in words[at + 1 : at + 2])
        elif is_finite(words, at):
            if not claimed:
                return at
            claimed -= 1
    return None


def group_start(words: Sequence[str], verb: int) -> int:
    """The place of the first of the pronouns that lean on the verb: "[se ne] va"."""
    while verb and among(words[verb - 1], "clitics") and not words[verb - 1].endswith(","):
        verb -= 1
    return verb
