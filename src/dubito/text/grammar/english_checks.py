"""How far the reading of an English clause can be trusted."""

from itertools import pairwise, takewhile

from dubito.text.grammar.english_clauses import Clause, joins_verbs
from dubito.text.grammar.english_subjects import verbness
from dubito.text.grammar.english_words import (
    AUXILIARIES,
    among,
    can_be,
    forms,
    is_adverb,
    is_number,
    lemma,
    needs_more,
)

_BASE, _TENSED = frozenset({"VB"}), frozenset({"VBD", "VBZ"})


def _opens_relative(word: str, after: str) -> bool:
    """As in "the concern | Crist had" or "the firms | the state paid", where the next verb is not the main one."""
    subject = after.istitle() or among(after, "articles")
    return word.islower() and subject and can_be(word, "NOUN") and not can_be(word, "ADJ") and not needs_more(word)


def _has_plain_subject(clause: Clause) -> bool:
    subject = clause.subject
    if any(word.endswith((",", ":")) or among(word, "relatives", "subordinators") for word in subject[1:]):
        return False
    if any(_opens_relative(*pair) for pair in pairwise(subject)):
        return False
    opens = any(among(word, "subordinators") for word in (*clause.lead[-1:], subject[0])) or subject[0].endswith(
        (",", ":")
    )
    opens = opens or (among(subject[0], "prepositions") and not any(map(is_number, subject[1:3])))
    return not opens and len(subject) <= 9 and not any(among(word, "pronouns", *AUXILIARIES) for word in subject[1:])


def _has_second_verb(clause: Clause) -> bool:
    """Whether the verb found may be the wrong one, as in "people [convicted] of felonies can buy"."""
    own = list(takewhile(lambda word: not among(word, "relatives", "subordinators", "pronouns"), clause.predicate))
    own = list(takewhile(lambda word: word != "than", own))[clause.verb :]
    if len(own) < 2 or among(lemma(own[0]), "reporting"):
        return False
    later = [word for before, word in pairwise(own) if before not in ("to", "have") and word.islower()]
    passive = clause.auxiliary == "did" and among(own[1], "prepositions")
    return any(
        among(word, "be", "modals") or word == "has" or (passive and forms(word) == _BASE and verbness(word) >= 2)
        for word in later
    )


def is_plain(clause: Clause) -> bool:
    """Whether a statement is simple enough to be turned round. Any other is framed by "it is true that"."""
    words = [word for word in clause.predicate if not is_adverb(word)]
    joined = joins_verbs(words, _TENSED) or "but" in words or "yet" in clause.predicate[:-1]
    return _has_plain_subject(clause) and not joined and not _has_second_verb(clause)
