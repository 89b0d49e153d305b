"""The separate things that a claim asserts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from dubito.decompose.overlap import keys
from dubito.decompose.references import resolve
from dubito.lexicon import LANGUAGES, lexicon
from dubito.records import Claim, Span
from dubito.text import social
from dubito.text.grammar.english_subjects import FINITE
from dubito.text.grammar.english_words import AUXILIARIES, among, forms, is_number, split
from dubito.text.names import names
from dubito.text.quantities import quantities
from dubito.text.sentences import sentences
from dubito.text.statements import carry_over, subject_of

_MARKS = re.compile(r"[\"“”«»\[\]]|\(\s*(?:\.\.\.|…)\s*\)|\.{3}|…|(?<!\w)['‘](?=\w)(?!\d\d)|(?<=[.,!?])['’]")
_ASIDES = re.compile(r"\(min\.? [^)]*\)|,? n\.?d\.?r\.?(?=[\])])|(?:\. ){2}\.")
_SINGLE_QUOTES = re.compile(r"(?<!\w)['‘](?=\D)([^'‘’]{1,80})['’](?!\w)")
_GLOSSED = re.compile(r"(?i:\b(?:he|she|they|it|we)) [(\[]([^()\[\]]{2,60})[)\]]")
_EDGES = ' \t\n"“”«»,;:.!-—–'
_LONGEST_SENTENCE = 600
_LONGEST_QUOTATION = 250
_MOST_SENTENCES = 60
_COMMENT_WORDS = 3
_DASHES = ("--", "—", "–")


@dataclass(frozen=True)
class Part:
    """A statement that stands alone, and the words of the claim that make it. It ends in "?" if it was asked."""

    text: str
    span: Span


def _pattern(language: str, key: str) -> re.Pattern[str]:
    return re.compile(lexicon("questions", language)[key], re.VERBOSE)


def tidy(text: str, language: str) -> str:
    """The words without quotation marks, social-media noise or an opening "Well,"."""
    plain = _SINGLE_QUOTES.sub(r"\1", _ASIDES.sub(" ", _GLOSSED.sub(r"\1", social.clean(text))))
    plain = " ".join(_MARKS.sub(" ", plain).split())
    plain = re.sub(r"\s+(?=[,.;:?!](?!\d)|['’]s\b)", "", re.sub(r"\(([^()\d]{0,60}[a-z'])\)", r"\1", plain))
    if language in LANGUAGES:
        plain = _pattern(language, "preamble").sub("", plain.lstrip(_EDGES))
        plain = re.sub(r"^(?:\w+ )?[Qq]uotes (.{3,60}?) as saying\b", r"\1 said", plain)
    plain = re.sub(r"\. Because\b", " because", plain)
    ending = "." if re.search(r"\b[A-Z]\.[A-Z]\.$", plain) else ""
    return plain.strip(_EDGES) + ending


def _is_clause(text: str, joint: str, language: str) -> bool:
    """Whether what follows a joint has a subject and verb of its own, and is not the next item of a list."""
    subject = subject_of(text, language)
    if subject is None or "," in subject or _pattern(language, "relative").match(text):
        return False
    if joint not in (",", "and", "e"):
        return True
    return len(subject.split()) <= (2 if joint == "," else 6) and not (
        joint == "and" and _pattern("en", "item").match(text)
    )


def _relative(left: str, right: str, language: str) -> str | None:
    """The name or sum that a ", which" goes on about, if it is the subject of what follows."""
    pronoun, _, rest = right.partition(" ")
    named = _pattern("en", "antecedent").search(left) if language == "en" and pronoun in ("which", "who") else None
    if not named or _pattern("en", "dependent").search(left) or len(keys(rest)) < 3:
        return None
    return named[0] if subject_of(f"{named[0]} {rest}", "en") == named[0] else None


def _pieces(text: str, sentence: Span, language: str) -> Iterator[tuple[Span, str]]:
    """The clauses of a sentence, each with the subject that it takes over from the one before, if any."""
    start, shared = sentence.start, ""
    whole = sentence.end - start > _LONGEST_SENTENCE or text[start : sentence.end].rstrip(_EDGES).endswith("?")
    for joint in [] if whole else _pattern(language, "joints").finditer(text, start, sentence.end):
        if joint[0].strip() in _DASHES and sum(map(text[start : sentence.end].count, _DASHES)) > 1:
            continue
        left = f"{shared} {tidy(text[start : joint.start()], language)}".strip()
        right, subject = tidy(text[joint.end() : sentence.end], language), subject_of(left, language)
        if subject is not None and (relative := _relative(left, right, language)):
            yield Span(start=start, end=joint.start()), shared
            start, shared = text.index(" ", joint.end()) + 1, relative
            continue
        if subject is None or _pattern(language, "dependent").search(left) or len(keys(right, language)) < 2:
            continue
        inherits = carry_over(left, right, language)
        if inherits and _is_comment(left, language) and start > sentence.start:
            inherits = subject_of(tidy(text[sentence.start : start], language), language) or inherits
        if inherits or _is_clause(right, joint[0].strip(), language):
            yield Span(start=start, end=joint.start()), shared
            start, shared = joint.end(), inherits or ""
    yield Span(start=start, end=sentence.end), shared


def _sentences(claim: Claim) -> list[Span]:
    """The first sentences. One that goes on from the last ("Because he did.") or with its quotation is joined to it."""
    found: list[Span] = []
    for span in sentences(claim.text, claim.language)[:_MOST_SENTENCES]:
        sequel = _pattern(claim.language, "sequel").match(claim.text[span.start : span.end].lstrip(_EDGES))
        if found and (sequel or (_still_quoted(claim, span) and span.end - found[-1].start <= _LONGEST_QUOTATION)):
            span = Span(start=found.pop().start, end=span.end)
        found.append(span)
    return found


def _trimmed(text: str, span: Span) -> Span:
    piece = text[span.start : span.end]
    return Span(start=span.end - len(piece.lstrip(_EDGES)), end=span.start + len(piece.rstrip(_EDGES)))


def _still_quoted(claim: Claim, span: Span) -> bool:
    """Whether the words go on with a quotation. The claim is then that they were said, not that they are true."""
    opening = re.search(lexicon("questions", "en")["quotation"], claim.text[: span.start])
    return claim.language == "en" and opening is not None


def _effect(text: str, language: str) -> str | None:
    """What is said to have happened, apart from why: it may be true where the cause is not."""
    cause = _pattern(language, "because").search(text) if language in LANGUAGES else None
    effect = text[: cause.start()].rstrip(_EDGES) if cause else ""
    denied = _pattern(language, "dependent").search(effect) or _pattern(language, "denial").search(effect)
    return effect if effect and not denied and subject_of(effect, language) is not None else None


def _before_cause(claim: Claim, span: Span) -> Span:
    cause = _pattern(claim.language, "because").search(claim.text, span.start, span.end)
    return Span(start=span.start, end=cause.start()) if cause else span


@lru_cache(maxsize=16)
def parts(claim: Claim) -> Sequence[Part]:
    """Each clause that says something, with "I", "last year" and an opening "it" filled in."""
    language = claim.language
    found: list[Part] = []
    subjects: list[str] = []
    for sentence in _sentences(claim):
        divisible = language in LANGUAGES and not _still_quoted(claim, sentence)
        pieces = _pieces(claim.text, sentence, language) if divisible else [(sentence, "")]
        for span, shared in pieces:
            text = f"{shared} {tidy(claim.text[span.start : span.end], language)}".strip()
            if found and _is_comment(text, language):
                continue
            quoted = subjects and _still_quoted(claim, span)
            text = resolve(
                f"{subjects[-1]} said: {text}" if quoted else text, claim, subjects, claim.text[: span.start]
            )
            subjects += filter(None, [subject_of(text, language)])
            if effect := _effect(text, language):
                found.append(Part(effect, _trimmed(claim.text, _before_cause(claim, span))))
            if keys(text, language):
                found.append(Part(text, _trimmed(claim.text, span)))
    solid = [part for part in found if _says_something(part.text, language)]
    # Beside an assertion, a question is rhetoric.
    return (
        [part for part in solid if not part.text.endswith("?")]
        or solid
        or found[:1]
        or [Part(claim.text.strip(), Span(start=0, end=len(claim.text)))]
    )


def _is_comment(text: str, language: str) -> bool:
    """Such as "This is a moral outrage": a few words with no figure and no name."""
    if language not in LANGUAGES or not _pattern(language, "comment").match(text):
        return False
    return len(keys(text, language)) <= _COMMENT_WORDS and not quantities(text, language) and not names(text, language)


def _may_assert(word: str) -> bool:
    return bool(forms(word) & FINITE and not among(word, "nouns")) or among(word, *AUXILIARIES) or is_number(word)


def _says_something(text: str, language: str) -> bool:
    if language not in LANGUAGES:
        return True
    if _pattern(language, "aside").search(text):
        return False
    if language == "en" and subject_of(text, "en") is None and not any(map(_may_assert, split(text))):
        return False
    return len(keys(text, language)) >= (2 if subject_of(text, language) is not None else 3)
