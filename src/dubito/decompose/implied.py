"""Implied questions by pattern: the checks that a fact-checker makes on any trend, ranking or cause."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from dubito.decompose.cues import cues
from dubito.decompose.parts import parts
from dubito.decompose.references import contract
from dubito.lexicon import LANGUAGES, lexicon
from dubito.records import Claim, Question
from dubito.text.grammar import english
from dubito.text.grammar.english_clauses import Clause
from dubito.text.grammar.english_words import among, is_plural

_MOST_PARTS = 12


def _is_plural(subject: str, language: str) -> bool:
    if language != "en":
        return bool(re.match(lexicon("implied", language)["plural"], subject))
    words = subject.split()
    head = next((at for at, word in enumerate(words) if at and among(word, "prepositions")), len(words))
    return "and" in words[:head] or (is_plural(words[head - 1]) and not words[head - 1].istitle())


def _question(subject: str, verbs: str, rest: str, language: str) -> Question:
    verb = verbs.split("/")[-1 if _is_plural(subject, language) else 0]
    if language == "en":
        clause = Clause((), tuple(subject.split()), verb, tuple(rest.split()))
        text, statement = english.sentence([verb, subject, rest], "?"), english.sentence([subject, *clause.tensed()])
        negation = english.deny(clause)
    else:
        text, statement = english.sentence([subject, verb, rest], "?"), english.sentence([subject, verb, rest])
        negation = english.sentence([subject, "non", verb, re.sub(r"^già |(?<=ndo )anche ", "", rest)])
    return Question(text=text, kind="implied", statement=statement, negation=negation)


def _filled(pattern: Mapping[str, Any], found: Mapping[str, str], language: str) -> Question | None:
    slots = {*re.findall(r"\{(\w+)\}", " ".join(pattern["ask"])), *pattern.get("needs", [])}
    if not slots <= found.keys() or found.keys() & set(pattern.get("unless", [])):
        return None
    subject, verbs, rest = (contract(piece.format_map(found), language) for piece in pattern["ask"])
    return _question(subject, verbs, rest, language)


def implied_questions(claim: Claim, table: Literal["patterns", "reserve"] = "patterns") -> list[Question]:
    """The questions that the claim's words call for, in the lexicon's order, which has the most telling first."""
    if claim.language not in LANGUAGES:
        return []
    found = [cues(part.text, claim.language) for part in parts(claim)[:_MOST_PARTS]]
    patterns = lexicon("implied", claim.language)[table]
    questions = (_filled(pattern, own, claim.language) for pattern in patterns for own in found)
    return list({question.text: question for question in questions if question}.values())
