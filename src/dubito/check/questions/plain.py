"""Questions with no model: each sentence of the claim, asked as it stands."""

from collections.abc import Sequence

from dubito.check.questions.overlap import keys
from dubito.check.questions.protocol import Context
from dubito.lexicon import LANGUAGES, say
from dubito.records import Claim, Question, Span
from dubito.text import social
from dubito.text.sentences import sentences
from dubito.text.statements import negate, to_question, to_statement

MOST_LITERAL = 5
_FEWEST_WORDS = 2


def as_it_stands(claim: Claim, span: Span) -> Question:
    """The question whose yes is a stretch of the claim."""
    said, language = social.clean(claim.text[span.start : span.end]).strip() or claim.text, claim.language
    if said.endswith("?"):
        text, (statement, negation) = said, to_statement(said, language)
    else:
        statement = f"{said.rstrip('.!')}."
        text, negation = to_question(statement, language), negate(statement, language)
    return Question(text=text, kind="literal", statement=statement, negation=negation, span=span, weight=1.0)


def whole(claim: Claim) -> Question:
    """The claim itself as one question."""
    return as_it_stands(claim, Span(start=0, end=len(claim.text)))


class PlainWriter:
    """For the quick profile. It has no means to split a sentence, or to write an implied question."""

    def first(self, claim: Claim, context: Context) -> list[Question]:
        """One question a sentence."""
        spans = sentences(claim.text, claim.language)
        worded = [s for s in spans if len(keys(claim.text[s.start : s.end], claim.language)) >= _FEWEST_WORDS]
        return [as_it_stands(claim, span) for span in worded[: claim.count or MOST_LITERAL]] or [whole(claim)]

    def more(self, claim: Claim, asked: Sequence[Question], context: Context) -> list[Question]:
        """None."""
        return []

    def warning(self, claim: Claim) -> str | None:
        """Says so if the language has no grammar."""
        return None if claim.language in LANGUAGES else say("questions", "en", "unsupported", language=claim.language)
