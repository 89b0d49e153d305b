"""Errors and warnings as a page's reader needs them: in the page's language, with a remedy that the page offers.

They are raised in English, for the command line. `lexicon/errors/` gives a page's words for their phrases, and `{}`
stands for a name or a number.
"""

import re
from functools import cache, partial

from dubito.lexicon import lexicon

_FOR_A_TERMINAL = re.compile(r"`dubito |(?:^| )--[a-z]|\bDUBITO_[A-Z]")
_FIELD = re.compile(r"(^|; )([a-z_]+): ")
_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+")


@cache
def phrases(language: str) -> list[tuple[re.Pattern[str], str]]:
    """The longest first, since one phrase may hold another."""
    table: dict[str, str] = lexicon("errors", language)["phrases"]
    longest_first = sorted(table, key=len, reverse=True)
    return [(re.compile(re.escape(key).replace(r"\{\}", "(.{1,300}?)")), table[key]) for key in longest_first]


def told(message: str, language: str) -> str:
    """A phrase that the lexicon lacks stays as it is, unless it is advice for a terminal."""
    errors = lexicon("errors", language)

    def worded(words: str, found: re.Match[str]) -> str:
        blanks = (
            each.replace(",", errors["thousands"]) if _THOUSANDS.fullmatch(each) else each for each in found.groups()
        )
        return words.format(*blanks)

    message = _FIELD.sub(lambda found: f"{found[1]}{errors['fields'].get(found[2], found[2])}: ", message)
    for pattern, words in phrases(language):
        message = pattern.sub(partial(worded, words), message)
    cause, *rest = re.split(r"(?<=\.) ", message)
    return " ".join([cause, *(sentence for sentence in rest if not _FOR_A_TERMINAL.search(sentence))])
