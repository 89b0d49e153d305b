"""The small words on which two claims part: negation, quantifiers, hedges, direction."""

import re
from functools import cache

from dubito.lexicon import lexicon


@cache
def cue(name: str, language: str, table: str = "cues") -> re.Pattern[str]:
    """A pattern of the lexicon, as whole words."""
    return re.compile(rf"(?<![\w-])(?:{lexicon('match', language)[table][name]})(?:(?<!\w)|(?!\w))", re.IGNORECASE)


def classes(table: str, text: str, language: str) -> dict[str, str]:
    """Which classes of a table occur in the text, each with the words that show it."""
    found = {name: cue(name, language, table).search(text) for name in lexicon("match", language)[table]}
    return {name: words[0] for name, words in found.items() if words}
