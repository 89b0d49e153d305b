"""What to search for. Only plain words are sent, so that nothing in a claim acts as a search operator."""

import re

from dubito.text.names import names
from dubito.text.social import clean
from dubito.text.words import stems

_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
# No search syntax gives a meaning to these marks inside a word or beside a figure.
_AS_WRITTEN = re.compile(r"(?:[$€£](?=\d))?[^\W_]+(?:[.,]\d+|['’-][^\W_]+)*(?:(?<=\d)%)?")


def sentence(text: str) -> str:
    """The words of a claim, for a service that takes a whole one."""
    return " ".join(_AS_WRITTEN.findall(clean(text))[:32])


def keywords(text: str, language: str) -> list[str]:
    """The content words, most telling first: names, then the longest. Figures are left out, as they may be wrong."""
    text = clean(text)
    named = [word.lower() for name in names(text, language) for word in _WORD.findall(name.text)]
    others = sorted((w.lower() for w in _WORD.findall(text) if not w[0].isdigit()), key=len, reverse=True)
    return [word for word in dict.fromkeys(named + others) if word in named or stems(word, language)]
