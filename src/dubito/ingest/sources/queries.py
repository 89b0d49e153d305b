"""What to search for. Only plain words are sent, so that nothing in a claim acts as a search operator."""

import re

from dubito.text.names import names
from dubito.text.social import clean
from dubito.text.words import stems

_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
# No search syntax gives a meaning to these marks inside a word or beside a figure.
_AS_WRITTEN = re.compile(r"(?:[$€£](?=\d))?[^\W_]+(?:[.,]\d+|['’-][^\W_]+)*(?:(?<=\d)%)?")
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
# In words, and in characters: the search APIs refuse a longer query.
_SHORT, _LONGEST = 8, 380


def sentence(text: str) -> str:
    """The words of a claim, for a service that takes a whole one."""
    return " ".join(_AS_WRITTEN.findall(clean(text))[:32])[:_LONGEST]


def short(text: str, language: str, speaker: str | None = None) -> str:
    """What a researcher would type: the names, the topic and any year. With no name in the text, the speaker's."""
    wanted = keywords(text, language)[:_SHORT]
    kept = [word for word in _WORD.findall(clean(text)) if word.lower() in wanted or _YEAR.fullmatch(word)]
    lead = sentence(speaker).split()[:4] if speaker and kept and not names(text, language) else []
    return sentence(" ".join(dict.fromkeys(lead + kept)))


def named(text: str, language: str) -> list[str]:
    """The names in a text, as plain words."""
    return list(dict.fromkeys(" ".join(_WORD.findall(name.text)).lower() for name in names(clean(text), language)))


def keywords(text: str, language: str) -> list[str]:
    """The content words, most telling first: names, then the longest. Figures are left out, as they may be wrong."""
    first = " ".join(named(text, language)).split()
    others = sorted((w.lower() for w in _WORD.findall(clean(text)) if not w[0].isdigit()), key=len, reverse=True)
    return [word for word in dict.fromkeys(first + others) if word in first or stems(word, language)]
