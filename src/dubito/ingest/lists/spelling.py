"""Comparing column names and ratings however they are typed."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation. Marks that are vowels, as in Hindi, stay."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())
