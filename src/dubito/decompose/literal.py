"""Literal questions by rule, and questions that come from elsewhere as text."""

import re
from collections.abc import Sequence

from dubito.decompose.overlap import keys, kind_of
from dubito.decompose.parts import Part, parts
from dubito.decompose.references import known_text, resolve
from dubito.errors import InputError
from dubito.lexicon import LANGUAGES, lexicon
from dubito.records import Claim, Kind, Question, Span
from dubito.text.statements import negate, to_question, to_statement

_WORD = re.compile(r"[$€£]?\w+(?:[.,'’-]\w+)*%?")
_SPEECH = re.compile(r"\b(say|said|write|wrote|tweet|tweeted)[,:] ([A-Z].+)\?$")


def is_open(text: str, language: str) -> bool:
    """Whether a question asks who, why or how much, so that neither yes nor no answers it."""
    return language in LANGUAGES and bool(re.match(lexicon("questions", language)["open"], text))


def ask_part(part: Part, language: str) -> Question:
    """The question whose yes is the part."""
    if part.text.endswith("?"):
        text, (statement, negation) = part.text, to_statement(part.text, language)
    else:
        statement = f"{part.text[0].upper()}{part.text[1:].removesuffix('.')}."
        text, negation = to_question(part.text, language), negate(part.text, language)
    text = _SPEECH.sub(r"\1 “\2”?", text[0].upper() + text[1:])
    return Question(text=text, kind="literal", statement=statement, negation=negation, span=part.span)


def literal_questions(claim: Claim) -> list[Question]:
    """One question for each thing that the claim asserts."""
    return [ask_part(part, claim.language) for part in parts(claim)]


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
    statement, negation = to_statement(resolve(text, claim), claim.language)
    span = locate(text, claim) if kind == "literal" else None
    return Question(text=text, kind=kind, statement=statement, negation=negation, span=span)


def from_texts(claim: Claim, texts: Sequence[str]) -> list[Question]:
    """The user's own questions, as typed."""
    for text in texts:
        if not any(char.isalnum() for char in text):
            raise InputError("One of the questions is empty. Write it out or remove it.")
        if len(text) > 2000:
            raise InputError(f"The question {text[:40]!r} is over 2,000 characters long. Ask one thing at a time.")
        if is_open(text.strip(), claim.language):
            raise InputError(f"{text.strip()[:80]!r} cannot be answered yes or no. Reword it so that it can.")
    return [from_text(claim, text.strip()) for text in texts]
