"""A long story read as a whole. Its answer is often spread over sentences, and no one of them settles it."""

from collections.abc import Sequence
from dataclasses import dataclass

from dubito.check.reading.quick.findings import Weighed
from dubito.models import Models
from dubito.records import Claim, Paragraph
from dubito.text.hearsay import voice
from dubito.text.numbers.statement import Statement
from dubito.text.passages import passages

_PARAGRAPHS = 3
# In characters.
_PARAGRAPH, _STORY = 600, 1300


@dataclass(frozen=True)
class SecondReading:
    """What NLI makes of the nearest sentences together, and the generator's logit for yes on their paragraphs."""

    nearest: Weighed
    support: float
    refute: float
    yes: float | None


def read_again(
    claim: Claim, question: str, statement: Statement, nearest: Sequence[Weighed], models: Models, generator: bool
) -> SecondReading:
    """`nearest` have passed the guards, and are in order of relevance. The generator reads only English."""
    joined = " ".join(each.passage.premise for each in nearest)[:_STORY]
    support, _, refute = models.entailer.entail([(joined, statement.text)])[0].tolist()
    yes = None
    if generator and {claim.language, *(each.passage.language for each in nearest)} == {"en"}:
        paragraphs = list(dict.fromkeys(each.passage.paragraph for each in nearest))[:_PARAGRAPHS]
        story = " ".join(_own_words(paragraph, nearest, claim, statement) for paragraph in paragraphs)
        yes = models.generator().yes_or_no(story[:_STORY], question)
    return SecondReading(nearest[0], support, refute, yes)


def _own_words(paragraph: Paragraph, nearest: Sequence[Weighed], claim: Claim, statement: Statement) -> str:
    """The part of a paragraph around its nearest sentence, less what it only passes on."""
    span = next(each.passage.span for each in nearest if each.passage.paragraph == paragraph)
    around = [p for p in passages(paragraph) if span.end - _PARAGRAPH <= p.span.start < span.start + _PARAGRAPH]
    return " ".join(p.text for p in around if voice(p, claim, statement.text).kind != "passed-on")[:_PARAGRAPH]
