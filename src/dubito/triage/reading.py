"""What the rules of triage see of a claim, and what they report."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import regex

from dubito.lexicon import lexicon
from dubito.records import Span
from dubito.text.numbers.analysed import Analysed
from dubito.text.sentences import sentences
from dubito.text.social import mask
from dubito.text.words import fold
from dubito.triage.kinds import Chances

# Quotation marks and an editor's brackets change nothing of what a sentence asserts.
_DECORATION = regex.compile(r"""\[(?:\.\.\.|…)\]|\((?:\.\.\.|…)\)|[«»“”"\[\]*_]|(?<!\w)'(?=\w)""")
_QUESTION_MARK = regex.compile(r"(?r)[?？؟][^\w?？؟]*")
_EXTRA_SPACE = regex.compile(r"(?<!\s)\s++(?=[,.:;?!](?!\w))|(?<=[lL]['’])\s+|(?<=\s)\s+")
_IS = regex.compile(r"(?<!\w)(?:[èÈé]|[eE]['’]|[eE]\u0300)(?!\w)")


class Flaw(NamedTuple):
    """A message of the lexicon, and the characters of the claim that it is about."""

    message: str
    span: Span


@cache
def _pattern(language: str, key: str) -> regex.Pattern[str] | None:
    source = lexicon("triage", language)["patterns"].get(key)
    return regex.compile(source.replace("\n", "")) if source else None


class Sentence(Analysed):
    """One sentence, its noise removed. Whatever costs time is worked out only when a rule asks."""

    def __init__(self, text: str, positions: list[int], language: str) -> None:
        self.text, self.language, self._positions = text, language, positions
        folded = list(fold(text))
        for found in _IS.finditer(text):
            folded[found.start()] = "è"
        self.plain = "".join(folded)
        self.length = len(regex.findall(r"\w+", self.plain))
        self.asks = bool(_QUESTION_MARK.match(text))

    def find(self, key: str) -> regex.Match[str] | None:
        """The first match of one of the lexicon's patterns."""
        pattern = _pattern(self.language, key)
        return pattern.search(self.plain) if pattern else None

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Where a part of the sentence stands in the claim as typed."""
        return Span(start=self._positions[start], end=self._positions[(end or len(self.text)) - 1] + 1)

    def part(self, start: int, end: int) -> "Sentence":
        """A stretch of the sentence, to be read as one."""
        return Sentence(self.text[start:end], self._positions[start:end], self.language)

    def finding(self, message: str, match: regex.Match[str]) -> Flaw:
        """A finding that points at a match."""
        start, end = match.span("at") if match.groupdict().get("at") else match.span()
        return Flaw(message, self.span(start, start + len(self.plain[start:end].rstrip(" .!,"))))


KindsOf = Callable[[Sentence], Chances]
"""Runs the embedder, so it is asked last."""


def read(text: str, language: str) -> list[Sentence]:
    """The sentences that hold words, with single spaces and no links, emoji or quotation marks."""
    masked = _DECORATION.sub(lambda found: " " * len(found[0]), mask(text))
    found = []
    for span in sentences(masked, language):
        dropped = {at for gap in _EXTRA_SPACE.finditer(masked, span.start, span.end) for at in range(*gap.span())}
        kept = [at for at in range(span.start, span.end) if at not in dropped]
        found.append(Sentence("".join(" " if masked[at].isspace() else masked[at] for at in kept), kept, language))
    return [sentence for sentence in found if sentence.length]
