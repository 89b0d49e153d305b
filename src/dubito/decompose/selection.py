"""Choosing a few questions from many: the literal ones to cover the claim, the implied ones to differ."""

import re
from collections.abc import Iterable, Sequence

from dubito.decompose.guard import stands_alone
from dubito.decompose.literal import literal_questions
from dubito.decompose.overlap import keys, near_duplicates
from dubito.lexicon import lexicon
from dubito.records import Claim, Question

_MOST_LITERAL = 5
_EASY_LENGTH = 16
_COMPLEX_WORDS = 12


def distinct(candidates: Iterable[Question], language: str, taken: Sequence[Question] = ()) -> list[Question]:
    """The candidates in order, less any that repeats one before it or one already taken."""
    kept: list[Question] = []
    for candidate in candidates:
        if not any(near_duplicates(candidate.text, other.text, language) for other in (*taken, *kept)):
            kept.append(candidate)
    return kept


def _gain(question: Question, wanted: set[str], language: str) -> float:
    """The claim's words that a question would add. Numbers count double; a long or leaning question less."""
    new = wanted & set(keys(question.text, language))
    ease: float = min(1, _EASY_LENGTH / len(question.text.split())) ** 1.5
    return _weight(new) * ease * (1 if stands_alone(question.text) else 0.6)


def _weight(words: set[str]) -> int:
    return sum(2 if word[0].isdigit() else 1 for word in words)


def _cover(clause: Question, others: Sequence[Question], language: str) -> list[Question]:
    """Short questions that between them ask all that the clause does, or else the clause itself."""
    wanted, pool = set(keys(clause.text, language)), [clause, *others]
    allowed = _weight(wanted) // 4
    chosen: list[Question] = []
    while pool and (_weight(wanted) > allowed or any(word[0].isdigit() for word in wanted)):
        best = max(pool, key=lambda question: _gain(question, wanted, language))
        if best is clause or not _gain(best, wanted, language):
            return [clause]
        chosen.append(best)
        wanted -= set(keys(best.text, language))
        pool = [other for other in pool if not near_duplicates(other.text, best.text, language)]
    # One question that merely drops a few words is no easier to answer, and they may be the point: "by a child".
    whole = not wanted or (len(chosen) > 1 and _weight(wanted) <= allowed)
    return chosen if chosen and whole and not any(word[0].isdigit() for word in wanted) else [clause]


def _shortens(question: str, clause: str, named: set[str], language: str) -> bool:
    """Whether a question only leaves words out. Moving them, or dropping a "no" or an "if", asks something else."""
    if re.search(lexicon("questions", language)["qualifier"], clause):
        return False
    own = [key for key in keys(question, language) if key not in named]
    remaining = iter(keys(clause, language))
    denials = [len(re.findall(lexicon("questions", language)["denial"], text)) for text in (question, clause)]
    return len(own) >= 3 and all(key in remaining for key in own) and denials[0] == denials[1]


def covering(claim: Claim, written: Sequence[Question] = ()) -> list[Question]:
    """The literal questions that the claim needs, weightiest first. `written` ones may stand in for a clause."""
    language, speaker = claim.language, set(keys(claim.speaker or "", claim.language))
    chosen: list[Question] = []
    for clause in literal_questions(claim):
        own = [other for other in written if _shortens(other.text, clause.text, speaker, language)]
        chosen += _cover(clause, own, language)
    weights = {question.text: _weight(set(keys(question.text, language))) for question in chosen}
    ranked = sorted(chosen, key=lambda question: -weights[question.text])
    return distinct(ranked, language)[: claim.count or _MOST_LITERAL]


def _implied_share(claim: Claim, literal: int) -> int:
    """One for a simple claim, and up to three for a complex one."""
    if literal == 1 and len(keys(claim.text, claim.language)) <= _COMPLEX_WORDS:
        return 1
    return 2 if literal < 3 else 3


def choose(claim: Claim, core: Sequence[Question], others: Sequence[Question]) -> list[Question]:
    """The core and the best of the others, literal ones first. Spare literal ones serve only to reach a count."""
    wanted = [question for question in others if claim.count or question.kind == "implied"]
    room = claim.count - len(core) if claim.count else _implied_share(claim, len(core))
    chosen = [*core, *distinct(wanted, claim.language, core)[:room]]
    return sorted(chosen, key=lambda question: question.span.start if question.span else len(claim.text))
