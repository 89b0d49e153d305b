"""Which language a text is in.

Statistical identifiers take a second to load and go wrong on short claims full of names, so function words and
word shapes decide between English and Italian. py3langid is asked only when there are signs of another language.
"""

from functools import cache
from typing import Any

import regex

from dubito.text.words import WORD, fold, is_common, word_set

_SAMPLE = 2000
_RARE = frozenset({"an", "br", "co", "eo", "fy", "gl", "ht", "ia", "la", "lb", "oc", "qu", "sc", "vo", "wa"})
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
    lead = italian - english if abs(italian - english) > 4 else italian - english + sum(map(_lean, found)) / 2
    likely = "it" if lead > 0 else "en"
    if _may_be_foreign(found, likely, max(english, italian)) and (other := _identify(sample)) not in ("en", "it"):
        return other
    return likely


def _may_be_foreign(found: list[str], likely: str, markers: float) -> bool:
    plain = [word for word in found if word.islower()]
    signs = _markers(found, "en", "foreign") + sum(bool(_FOREIGN_LETTER.search(word)) for word in plain)
    signs += len(found) > 1 and found[1].islower() and fold(found[0]) in word_set("words", "en", "foreign")
    if signs >= 1 and 3 * signs > markers:
        return True
    long = [fold(word) for word in plain[:40] if len(word) > 3]
    return (
        len(long) >= 2 + bool(markers)
        and 5 * markers < len(found)
        and 3 * sum(is_common(word, likely) for word in long) < len(long)
    )


def _markers(found: list[str], language: str, key: str) -> float:
    """Inside a sentence a capital makes a word part of a name (Los Angeles, Di Maio), which counts for little."""
    markers = word_set("words", language, key)
    cased = any(word.islower() for word in found) or (key == "foreign" and not all(map(str.isupper, found)))
    capital = 0.25 if cased else 1
    weights = (1 if word.islower() else capital for word in found if fold(word) in markers)
    opening = key != "foreign" and any(word.istitle() and fold(word) in markers and len(word) > 2 for word in found[:1])
    return sum(weights) + 0.5 * opening


def _lean(word: str) -> float:
    """Above zero for a word that is or looks Italian, below for English. The shape of a name counts for little."""
    if len(word) < 4:
        return 0
    folded = fold(word)
    shape = -1 if _ENGLISH_SHAPE.search(folded) else 1 if _ITALIAN_SHAPE.search(folded) else 0
    known = (is_common(folded, "it") and folded[-1] in "aeiou") - is_common(folded, "en")
    return known + shape * (1 if word.islower() else 0.2)


def _identify(text: str) -> str:
    return str(_identifier().classify(text)[0])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Regional and learned languages would take short Italian, Spanish and English texts.
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2 and code not in _RARE])
    return identifier


def language_name(code: str) -> str:
    """A language's name in English, for a prompt."""
    from babel import Locale

    return str(Locale("en").languages.get(code, "English"))
