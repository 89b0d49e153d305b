"""Where the sentences of a text begin and end."""

import re
from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from dubito.lexicon import LANGUAGES
from dubito.records import Span
from dubito.text.words import fold, is_common, stop_words, word_set

# sentencex keeps a quotation in one piece, however many sentences it has. It is shown the text without the marks.
_UNQUOTE = str.maketrans(dict.fromkeys('"“”«»', " "))
_LINE_BREAK = re.compile(r"\n(?=[^\S\n]*(?:[-*•#>]|\d{1,3}[.)] ))")
_LAST_WORD = re.compile(r"(\w[\w.]*)\.$")
_SHORT_WORD = re.compile(r"(?<=\s)([a-z]{2,4})\.(?=\s[A-ZÈ])")
_GOES_ON = re.compile(r"\s+(?:[a-zà-ù]+\b|[$€£] )")
_ABBREVIATED = 4
_FIGURE = re.compile(r"[^\S\n]+[$€£]?\d")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[^\S\n]+(\w+)")
# The logit from which a full stop before a figure ends a sentence. In the English speeches few sentences open with one.
_ENDS_FROM = {"en": -4.5, "it": -1.0}
_LOOKED_AT = 200
_CLOSING = '"”»'


def sentences(text: str, language: str) -> list[Span]:
    """Each sentence, without the white space around it. A single line break ends one only before a list item."""
    spans, start = [], 0
    # sentencex takes "me." for Maine and "in." for inches.
    missed = (found.end() for found in _SHORT_WORD.finditer(text) if found[1] in stop_words(language))
    listed = (found.end() for found in _LINE_BREAK.finditer(text))
    for end in sorted({*_ends(text, language), *missed, *listed, len(text)}):
        piece = text[start:end]
        if piece.strip():
            spans.append(Span(start=end - len(piece.lstrip()), end=start + len(piece.rstrip())))
        start = end
    return spans


def _is_abbreviation(word: str, before: str, after: str, language: str) -> bool:
    """For a word with a full stop that is on no list, as in "9 p.m. Monday" or "abt. 40 million"."""
    if language not in LANGUAGES:
        return False
    if _DOTTED.fullmatch(word) and (following := _NEXT_WORD.match(after)):
        return not (following[1].istitle() and fold(following[1]) in stop_words(language))
    if not (word.isalpha() and _FIGURE.match(after)) or word in stop_words(language):
        return False
    ordinary = word.istitle() or is_common(fold(word), language)
    if ordinary and len(word) > _ABBREVIATED:
        return False
    if not ordinary and word.islower() and len(word) <= _ABBREVIATED:
        return True
    from dubito.text.boundaries import logit

    return logit(before[-_LOOKED_AT:], after, language) < _ENDS_FROM[language]


def _ends(text: str, language: str) -> Iterator[int]:
    shown = text.translate(_UNQUOTE).encode(errors="replace").decode()
    abbreviations = word_set("words", language, "abbreviations")
    # sentencex's Italian abbreviations include "Pil", "Ue", "fa" and "mai", so ours are used with its English rules.
    for boundary in get_sentence_boundaries("en" if language == "it" else language, shown):
        piece = boundary["text"].rstrip()
        if (last := _LAST_WORD.search(piece[-30:])) and last[1].lower() in abbreviations:
            continue
        end = boundary["start_index"] + len(piece)
        # "5 mln. di euro": a short word with a full stop, in a text that would open a new sentence with a capital.
        if last and len(last[1]) <= _ABBREVIATED and _GOES_ON.match(text, end) and not text[:200].islower():
            continue
        if last and _is_abbreviation(last[1], piece, text[end : end + _LOOKED_AT], language):
            continue
        while end < len(text) and text[end] in _CLOSING:
            end += 1
        yield end
