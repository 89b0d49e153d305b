"""Choosing a few questions from many: the literal ones to cover the claim, the implied ones to differ."""

from collections.abc import Iterable, Sequence

from dubito.decompose.overlap import keys, near_duplicates
from dubito.decompose.parts import parts
from dubito.records import Claim, Question

_MOST_LITERAL = 5
_EASY_LENGTH = 22
_COMPLEX_WORDS = 12


def distinct(candidates: Iterable[Question], language: str, taken: Sequence[Question] = ()) -> list[Question]:
    """The candidates in order, less any that repeats one before it or one already taken."""
    kept: list[Question] = []
    for candidate in candidates:
        if not any(near_duplicates(candidate.text, other.text, language) for other in (*taken, *kept)):
            kept.append(candidate)
    return kept


def _gain(question: Question, wanted: set[str], language: str) -> float:
    """The claim's words that a question would add. Numbers count double, and a long question less."""
    new = wanted & set(keys(question.text, language))
    length = len(question.text.split())
    return sum(2 if key[0].isdigit() else 1 for key in new) * min(1, (_EASY_LENGTH / length) ** 2)


def covering(claim: Claim, literal: Sequence[Question]) -> list[Question]:
    """Few literal questions that leave little of the claim unasked, in the claim's order. Ties go to the earlier."""
    language, pool = claim.language, list(literal)
    chosen: list[Question] = []
    wanted = {key for part in parts(claim) for key in keys(part.text, language)}
    while pool and len(chosen) < max(_MOST_LITERAL, claim.count or 0):
        best = max(pool, key=lambda question: _gain(question, wanted, language))
        if chosen and _gain(best, wanted, language) < 2:
            break
        chosen.append(best)
        wanted -= set(keys(best.text, language))
        pool = [other for other in pool if not near_duplicates(other.text, best.text, language)]
    return chosen


def _implied_share(claim: Claim, literal: int) -> int:
    """One for a simple claim, and up to three for a complex one."""
    if literal == 1 and len(keys(claim.text, claim.language)) <= _COMPLEX_WORDS:
        return 1
    return 2 if literal < 3 else 3


def choose(claim: Claim, candidates: Sequence[Question]) -> list[Question]:
    """The claim's questions, literal ones first. Candidates come best first."""
    language, count = claim.language, claim.count
    literal = [question for question in candidates if question.kind == "literal"]
    core = covering(claim, literal)[:count]
    implied = distinct((question for question in candidates if question.kind == "implied"), language, core)
    implied = implied[: count - len(core) if count else _implied_share(claim, len(core))]
    spare = distinct(literal, language, [*core, *implied])[: count - len(core) - len(implied)] if count else []
    return [*sorted([*core, *spare], key=lambda question: question.span.start if question.span else 0), *implied]
