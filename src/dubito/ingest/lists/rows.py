"""What every reader of archives and claim lists yields."""

import datetime as dt
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dubito.lexicon import LANGUAGES, lexicon

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")
_LOOSE_ACCENT = re.compile("[A-Za-z][\u0300-\u036f]+")  # as macOS writes them


@dataclass(frozen=True)
class Row:
    """Values under Dubito's field names, or the `fault` that keeps them from being used."""

    place: str
    values: dict[str, Any] = field(default_factory=dict)
    fault: str | None = None
    unread: tuple[str, ...] = ()

    def text(self, name: str) -> str | None:
        """A field as trimmed text. None if it is empty, or if a detail is only a placeholder such as "n/a"."""
        text = as_text(self.values.get(name)).strip()
        text = _LOOSE_ACCENT.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
        return (
            None if not text or (name not in ("claim", "id", "rating", "label") and text.lower() in _blanks()) else text
        )

    def language(self) -> str | None:
        """The language as a code, from "it", "it-IT" or "Italiano"."""
        words = (self.text("language") or "").lower()
        names = {name: code for each in LANGUAGES for name, code in lexicon("columns", each)["languages"].items()}
        return names.get(words) or re.split("[-_]", words)[0] or None


@cache
def _blanks() -> frozenset[str]:
    return frozenset(word for language in LANGUAGES for word in lexicon("columns", language)["blank"])


def as_text(value: Any) -> str:
    """A cell as a person sees it. Spreadsheets turn "False" into a Boolean and 7 into 7.0."""
    if isinstance(value, str):
        # A tweet cut in the middle of an emoji leaves half a character, which no database takes.
        return _HALF_CHARACTER.sub("\ufffd", value).replace("\0", "")
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.date):
        return value.isoformat()
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return as_text(value.get("name"))
    return str(value)


def plain(text: str) -> str:
    """A name or a rating in lower case without accents or punctuation. Hindi's vowel marks stay."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())
