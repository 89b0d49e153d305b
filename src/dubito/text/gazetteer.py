"""Places and bodies known by name, under one key in English and Italian."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from dubito.lexicon import LANGUAGES, lexicon
from dubito.text.tokens import Tokens
from dubito.text.words import fold

_ENDINGS = ("o", "a", "i", "e", "hi", "he")
LONGEST = 6


class Known(NamedTuple):
    key: str
    place: bool


@cache
def gazetteer(language: str) -> dict[tuple[str, ...], Known]:
    """Folded tokens to what they name. Keys are English names, and are known in every language."""
    known = dict(_countries(language if language in LANGUAGES else "en"))
    for source in LANGUAGES:
        table = lexicon("names", source)
        for name in table["more"]["places"].split():
            known[tuple(name.split("_"))] = Known(name.replace("_-_", " ").replace("_", " "), True)
        for kind in ("places", "bodies"):
            for key, others in table[kind].items():
                forms = [*_forms(others)] if source == language or language not in LANGUAGES else []
                known.update(dict.fromkeys([_tokens(key), *forms], Known(key, kind == "places")))
    if language == "en":
        for (*head, last), entry in list(known.items()):
            for ending in ("n", "ns") if entry.place and last.endswith("a") and len(last) > 5 else ():
                known.setdefault((*head, last + ending), entry)  # Arizonans
    return known


@cache
def first_words(language: str) -> frozenset[str]:
    """The tokens that a listed name can start with."""
    return frozenset(name[0] for name in gazetteer(language))


def _countries(language: str) -> Iterator[tuple[tuple[str, ...], Known]]:
    from babel import Locale

    english = Locale("en").territories
    for code, name in Locale(language).territories.items():
        if code not in ("001", "ZZ"):
            yield _tokens(name), Known(fold(english[code]), True)


def _forms(listed: str) -> Iterator[tuple[str, ...]]:
    for name in listed.split():
        for form in [name[:-1] + ending for ending in _ENDINGS] if name.endswith("*") else [name]:
            yield tuple(form.split("_"))


def _tokens(name: str) -> tuple[str, ...]:
    return tuple(Tokens(name, "en", "names").words)
