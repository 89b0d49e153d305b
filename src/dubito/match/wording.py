"""A claim read for comparison: what it asserts once its framing is taken off."""

import datetime as dt
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from dubito.lexicon import lexicon
from dubito.records import Claim, Entry, Span
from dubito.text.language import detect
from dubito.text.names import Name, names
from dubito.text.numbers.analysed import Analysed
from dubito.text.sentences import sentences
from dubito.text.social import clean
from dubito.text.statements import to_statement
from dubito.text.words import fold, stems

_CLOSING_TAGS = re.compile(r"(?:\s#\w+){1,30}\W{0,20}$")
_EDITORS_MARKS = re.compile(r"[\[(](?:\.\.\.|…|min\.[^)]{1,12})[\])]|[«»“”\"\[\]]")
_CONTRACTED = {"won't": "will", "can't": "can", "cannot": "can"}


@cache
def cue(name: str, language: str) -> re.Pattern[str]:
    """A pattern of the lexicon, as whole words."""
    return re.compile(rf"(?<![\w-])(?:{lexicon('match', language)['cues'][name]})(?:(?<!\w)|(?!\w))", re.IGNORECASE)


@dataclass(frozen=True)
class Wording(Analysed):
    """`text` is an assertion. The user's `typed` words make it or, if `denied`, say that it is not true."""

    typed: str
    text: str
    language: str
    denied: bool = False
    tags: str = ""
    speaker: str | None = None
    date: dt.date | None = None

    @classmethod
    def of(cls, claim: Claim) -> "Wording":
        """A new claim."""
        tags = _CLOSING_TAGS.search(claim.text.rstrip())
        # Closing hashtags are comment, unless they finish the sentence: "Prices doubled in #Ohio".
        if tags and not stems(" ".join(claim.text[: tags.start()].split()[-1:]), claim.language):
            tags = None if claim.text[: tags.start()].rstrip()[-1:].isalpha() else tags
        body = clean(claim.text[: tags.start()] if tags else claim.text) or clean(claim.text) or claim.text
        text = _unmarked(body)
        text = _after(cue("lead_in", claim.language), text) or text
        denial = _after(cue("denial", claim.language), text)
        text = denial or text
        if text.endswith("?") and len(sentences(text, claim.language)) == 1:
            text = to_statement(text, claim.language)[0]
        return cls(
            claim.text, text, claim.language, bool(denial), clean(tags[0]) if tags else "", claim.speaker, claim.date
        )

    @classmethod
    def of_entry(cls, entry: Entry) -> "Wording":
        """The claim of an earlier check."""
        return cls.of(as_claim(entry))

    def part(self, text: str) -> "Wording":
        """Other words of the same speaker and date."""
        return self if text == self.text else replace(self, text=text)

    @cached_property
    def prose(self) -> str:
        """The typed words with their framing, for the language model: it reads a question or a denial as it stands."""
        return _unmarked(clean(self.typed))

    @cached_property
    def sentences(self) -> list["Wording"]:
        """The sentences that say something; the whole text if none does."""
        parts = [self.part(self.text[span.start : span.end]) for span in sentences(self.text, self.language)]
        return [part for part in parts if len(part.stems) >= 2] or [self]

    @cached_property
    def names(self) -> list[Name]:
        """Names. A place in the closing hashtags counts if the text has none."""
        found = names(self.text, self.language)
        if self.tags and not any(name.place for name in found):
            found += [name for name in names(self.tags, self.language) if name.place]
        return found

    def says(self, name: str) -> str | None:
        """The first words that match a cue."""
        found = cue(name, self.language).search(self.text)
        return found[0] if found else None

    @property
    def negative(self) -> bool:
        """Whether it says that something is not so, in its framing or in its words."""
        return self.denied != bool(self.says("negation"))

    def affirmed(self) -> "Wording":
        """The text with its negation struck out."""

        def positive(found: re.Match[str]) -> str:
            word = found[0].lower()
            return _CONTRACTED.get(word) or (word[:-3] if word.endswith("n't") else "")

        return self.part(" ".join(cue("negation", self.language).sub(positive, self.text).split()))

    def locate(self, words: str) -> Span | None:
        """Where `words` stand in the text as typed."""
        found = re.search(rf"(?<!\w){re.escape(fold(words))}(?!\w)", fold(self.typed))
        return Span(start=found.start(), end=found.end()) if found and words else None


def as_claim(entry: Entry) -> Claim:
    """An entry's claim, dated by when it was made or else checked."""
    language = (entry.language or "")[:2].lower() or detect(entry.claim)
    return Claim(text=entry.claim, language=language, speaker=entry.speaker, date=entry.claim_date or entry.review_date)


def _unmarked(text: str) -> str:
    return " ".join(_EDITORS_MARKS.sub(" ", text.replace("’", "'")).split()) or text


def _after(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :].strip() if found else ""
