"""Paragraphs cut into what a model reads best: a sentence, with the one before it where it leans on that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from dubito.records import Evidence, Paragraph, Span, Stance
from dubito.text.language import detect
from dubito.text.sentences import sentences
from dubito.text.tokens import Tokens
from dubito.text.words import stems

# In characters. Even in a script with one token a character, a window leaves the model room for the hypothesis.
WINDOW, OVERLAP = 400, 120
_WORD_WEIGHT = 0.35
_CITATION = 60
_SITE = re.compile(r"\w+://(?:[^/@]*@)?(?:www\.)?([^/:?#]+)")


@dataclass(frozen=True)
class Passage:
    """A sentence of a paragraph, or a window of a very long one. `previous` is the sentence before it."""

    paragraph: Paragraph
    span: Span
    language: str
    previous: str = ""

    @cached_property
    def text(self) -> str:
        """The passage's own words."""
        return self.paragraph.text[self.span.start : self.span.end]

    @cached_property
    def tokens(self) -> Tokens:
        """For looking up the lexicon's cues."""
        return Tokens(self.text, self.language, "evidence")

    @cached_property
    def stems(self) -> list[str]:
        """The content words of the premise."""
        return stems(self.premise, self.language)

    @cached_property
    def premise(self) -> str:
        """What the models read: "It reopened" means nothing without the sentence before it."""
        opening = [word for word in self.tokens.words[:4] if word.isalpha()][:2]
        leans = Tokens(" ".join(opening), self.language, "evidence")
        if self.previous and (leans.among(0, "leaning") or leans.among(1, "pronouns")):
            return f"{self.previous[-WINDOW // 2 :]} {self.text}"
        return self.text

    @property
    def before(self) -> str:
        """The paragraph's words that lead up to the passage."""
        return self.paragraph.text[max(0, self.span.start - 2 * WINDOW) : self.span.start]

    def quoted(self, score: float, stance: Stance) -> Evidence:
        """The whole paragraph as evidence, with this passage marked."""
        fields = {name: getattr(self.paragraph, name) for name in Paragraph.model_fields}
        return Evidence(**fields, score=round(score, 4), stance=stance, deciding=self.span)


@dataclass(frozen=True)
class FoundPassage:
    """A passage and how near a query it is. `overlap` is the share of the query's words that it has."""

    passage: Passage
    words: float
    overlap: float
    cosine: float

    @property
    def nearness(self) -> float:
        """Words and embeddings together."""
        return self.cosine + _WORD_WEIGHT * self.words


@lru_cache(maxsize=20_000)
def passages(paragraph: Paragraph) -> tuple[Passage, ...]:
    """Every word of the paragraph is in at least one passage."""
    language, found, previous = detect(paragraph.text), [], ""
    for sentence in sentences(paragraph.text, language):
        found += [Passage(paragraph, span, language, previous) for span in _windows(paragraph.text, sentence)]
        previous = found[-1].text
    return tuple(found)


def _windows(text: str, sentence: Span) -> Iterator[Span]:
    start = sentence.start
    while sentence.end - start > WINDOW:
        end = _at_space(text, start + WINDOW)
        yield Span(start=start, end=end)
        start = _at_space(text, end - OVERLAP)
        start += text[start] == " "
    yield Span(start=start, end=sentence.end)


def _at_space(text: str, at: int) -> int:
    space = text.rfind(" ", at - 40, at + 1)
    return space if space > 0 else at


def attributed(found: Sequence[Passage]) -> list[str]:
    """The passages' words for a prompt. The first of each source opens with its name and date, where it has them."""
    lines, last = [], None
    for passage in found:
        source = passage.paragraph
        name = source.citation and (site[1] if (site := _SITE.match(source.citation)) else source.citation)
        about = ", ".join(str(fact)[:_CITATION] for fact in (name, source.date) if fact)
        lines.append(f"({about}) {passage.text}" if about and about != last else passage.text)
        last = about
    return lines
