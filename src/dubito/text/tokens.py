"""A text as a row of numbers, words and signs, for readers that look left and right."""

import re
from copy import copy
from functools import cache

from dubito.lexicon import lexicon
from dubito.text.words import fold

# Links and handles are one token each, so that no number is read out of them.
_TOKEN = re.compile(
    r"(?:https?://|www\.|pic\.twitter\.)\S+|@\w+|\d{1,2}(?::\d\d)+(?!\d)|\(min\. ?[-\d:.]+\)"
    r"|(?<![\d.,])\d{1,3}(?:[ \u202f\u2009']\d00|[\u202f\u2009']\d{3})(?:[ \u202f\u2009']\d{3})*(?![\d%]|[.,]\d)"
    r"|(?:(?<![\w.])\.)?\d+(?:[.,]\d+)*|[^\W\d_]+|\S"
)


class Phrases:
    """Phrases of one or more tokens, each with a meaning."""

    def __init__(self, meanings: dict[str, str]) -> None:
        self.meanings = {tuple(p.split("_")): meaning for meaning, listed in meanings.items() for p in listed.split()}
        self.firsts = frozenset(phrase[0] for phrase in self.meanings)
        self.longest = max(map(len, self.meanings), default=0)


@cache
def phrases(topic: str, language: str, key: str) -> Phrases:
    """A list of the lexicon, or a table of lists whose keys are their meanings."""
    entry = lexicon(topic, language)[key]
    return Phrases(entry if isinstance(entry, dict) else {key: entry})


class Tokens:
    """Folded tokens with their positions. Reading past either end gives an empty string."""

    def __init__(self, text: str, language: str, topic: str) -> None:
        self.text, self.language, self.topic = text, language, topic
        found = list(_TOKEN.finditer(fold(text)))
        self.words = [token[0] for token in found]
        self.spans = [token.span() for token in found]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def under(self, topic: str) -> "Tokens":
        """The same tokens, looked up in another topic's lists."""
        other = copy(self)
        other.topic = topic
        return other

    def typed(self, at: int) -> str:
        """The token as it stands in the text."""
        return self.text[slice(*self.spans[at])] if self[at] else ""

    def joined(self, at: int) -> bool:
        """Whether the token touches the one before it."""
        return 0 < at < len(self.words) and self.spans[at - 1][1] == self.spans[at][0]

    def among(self, at: int, key: str) -> bool:
        """Whether the token is in one of the topic's lists."""
        return (self[at],) in phrases(self.topic, self.language, key).meanings

    def ahead(self, at: int, key: str) -> tuple[str, int] | None:
        """The meaning and the end of the longest listed phrase that starts at this token."""
        listed = phrases(self.topic, self.language, key)
        if self[at] not in listed.firsts:
            return None
        for end in range(min(at + listed.longest, len(self.words)), at, -1):
            if meaning := listed.meanings.get(tuple(self.words[at:end])):
                return meaning, end
        return None

    def behind(self, at: int, key: str) -> tuple[str, int] | None:
        """The meaning and the start of the longest listed phrase that ends just before this token."""
        listed = phrases(self.topic, self.language, key)
        for start in range(max(at - listed.longest, 0), at):
            if meaning := listed.meanings.get(tuple(self.words[start:at])):
                return meaning, start
        return None
