"""From the text of a question to its record: its kind, its statement and its place in the claim."""

import re
from collections.abc import Sequence

from dubito.check.questions.overlap import keys, kind_of
from dubito.errors import InputError
from dubito.records import Claim, Kind, Question, Span
from dubito.text.periods import periods
from dubito.text.social import clean
from dubito.text.statements import is_open, to_statement

_WORD = re.compile(r"[$€£]?\w+(?:[.,'’-]\w+)*%?")
_LONGEST = 2000


def month(claim: Claim) -> str | None:
    """The month and year in which the claim was made."""
    from babel.dates import format_date

    return format_date(claim.date, "MMMM y", "it" if claim.language == "it" else "en") if claim.date else None


def times(claim: Claim) -> list[str]:
    """What "last year" and the like mean on the claim's date. Code works this out, since a model cannot count."""
    from babel.dates import format_date

    meant, locale = [], "it" if claim.language == "it" else "en"
    for period in periods(claim.text, claim.language, claim.date) if claim.date else []:
        if period.relative and (first := period.first) and (last := period.last) and first.year == last.year:
            # "Today" mostly means "nowadays".
            whole_year = first.month != last.month or first == last == claim.date
            pattern = "y" if whole_year else "long" if first == last else "MMMM y"
            meant.append(f"{period.text} = {format_date(first, pattern, locale)}")
    return meant


def known_text(claim: Claim) -> str:
    """All that the user has said about the claim."""
    facts = (claim.speaker, claim.venue, month(claim), claim.text, clean(claim.text), *times(claim))
    return " . ".join(str(fact) for fact in facts if fact)


def locate(question: str, claim: Claim) -> Span:
    """The stretch of the claim that has most of the question's words and fewest others."""
    wanted = set(keys(question, claim.language))
    words = [(word, set(said)) for word in _WORD.finditer(claim.text) if (said := keys(word[0], claim.language))]
    best, span = 0.0, Span(start=0, end=len(claim.text))
    for at in (at for at, (_, own) in enumerate(words) if own & wanted):
        seen: set[str] = set()
        for length, (last, own) in enumerate(words[at : at + 40], 1):
            seen |= own & wanted
            if (score := len(seen) - 0.2 * length) > best:
                best, span = score, Span(start=words[at][0].start(), end=last.end())
    return span


def from_text(claim: Claim, text: str, kind: Kind | None = None) -> Question:
    """A question with its statement and negation. Its kind, unless given, is judged by its words."""
    kind = kind or kind_of(text, known_text(claim), claim.language)
    if is_open(text, claim.language):
        return Question(text=text, kind=kind, statement="", negation="", weight=0.0)
    statement, negation = to_statement(text, claim.language)
    span = locate(text, claim) if kind == "literal" else None
    return Question(text=text, kind=kind, statement=statement, negation=negation, span=span)


def from_texts(claim: Claim, texts: Sequence[str]) -> list[Question]:
    """The user's own questions, as typed."""
    for text in texts:
        if not any(char.isalnum() for char in text):
            raise InputError("One of the questions is empty. Write it out or remove it.")
        if len(text) > _LONGEST:
            raise InputError(f"The question {text[:40]!r} is over {_LONGEST:,} characters. Ask one thing at a time.")
    return [from_text(claim, text.strip()) for text in texts]
