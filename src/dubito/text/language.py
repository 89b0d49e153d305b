"""Which language a text is in.

Statistical identifiers take a second to load and go wrong on short claims full of names, so function words and
word shapes decide between English and Italian. py3langid is asked only when there are signs of another language.
"""

from functools import cache
from typing import Any

import regex

from dubito.text.words import WORD, fold, word_set

_SAMPLE = 2000
_NOT_PROSE = regex.compile(r"https?://\S+|\b(?:www|pic\.twitter)\.\S+|@\w+")
_FOREIGN_LETTER = regex.compile(r"[\p{L}--[a-zA-ZàèéìòùÀÈÉÌÒÙºª]]", regex.V1)
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_ENGLISH_SHAPE = regex.compile(r"[kwy]|th|sh|ph|ou|ee|oo|ea.|[^aeiou]$|(?:[cg]e|ve|ise|ose|ure|ude)$")
_ITALIAN_SHAPE = regex.compile(r"(?:[aio]|zione|sione|[ae]nte|ione|[^aeiou][cglnprstz]{2}e)$")


def detect(text: str) -> str:
    """The ISO 639-1 code of the text's language. English when nothing tells."""
    sample = _NOT_PROSE.sub(" ", text[:_SAMPLE])
    found = [word for word in WORD.findall(sample) if word.isalpha() or not word.isascii()]
    if 2 * sum(bool(_OTHER_SCRIPT.search(word)) for word in found) > len(found):
        return _identify(sample)
    english, italian = (_markers(found, language, "markers") for language in ("en", "it"))
    foreign = _markers(found, "en", "foreign") + sum(w.islower() and bool(_FOREIGN_LETTER.search(w)) for w in found)
    known, plain = max(english, italian), sum(word.islower() for word in found)
    if 3 * foreign > known or plain >= 6 + 8 * known:
        language = _identify(sample)
        if language not in ("en", "it"):
            return language
    return "it" if 2 * (italian - english) + sum(map(_shape, found)) > 0 else "en"


def _markers(found: list[str], language: str, key: str) -> float:
    """Inside a sentence a capital makes a word part of a name (Los Angeles, Di Maio), which counts for little."""
    markers = word_set("words", language, key)
    named = any(word.islower() for word in found)
    return sum(0.25 if named and not word.islower() else 1 for word in found if fold(word) in markers)


def _shape(word: str) -> float:
    """Above zero for a word that looks Italian, below for one that looks English."""
    if len(word) < 4:
        return 0
    weight, folded = 1 if word.islower() else 0.2, fold(word)
    return -weight if _ENGLISH_SHAPE.search(folded) else weight if _ITALIAN_SHAPE.search(folded) else 0


def _identify(text: str) -> str:
    return str(_identifier().classify(text)[0])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Regional languages have three-letter codes, and would take short Italian, Spanish and English texts.
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2 and code not in _RARE])
    return identifier


_RARE = frozenset({"an", "br", "co", "eo", "fy", "gl", "ht", "ia", "la", "lb", "oc", "qu", "sc", "vo", "wa"})
