"""How far the reading of an English clause can be trusted."""

from itertools import pairwise, takewhile

from dubito.text.grammar.english_clauses import Clause, joins_verbs, parse_statement
from dubito.text.grammar.english_subjects import find_verb, verbness
from dubito.text.grammar.english_words import (
    AUXILIARIES,
    among,
    can_be,
    forms,
    is_adverb,
    is_number,
    is_plural,
    lemma,
    needs_more,
    split,
)

_BASE, _TENSED = frozenset({"VB"}), frozenset({"VBD", "VBZ"})


def shared_opening(left: str, right: str) -> str | None:
    """The subject of `left`, with its auxiliary if the verb that opens `right` needs that too."""
    clause = parse_statement(left)
    verb, after = [*(word for word in split(right)[:4] if not is_adverb(word)), "", ""][:2]
    if clause is None or not verb or any(word.endswith((",", ":")) for word in clause.subject):
        return None
    subject = " ".join(clause.subject)
    if among(verb, *AUXILIARIES):
        return None if verb == "am" else subject
    if (among(lemma(verb), "nouns") and not verb.endswith("ed")) or after == "by" or among(after, "be", "modals"):
        return None
    if "VB" in forms(verb) and any(
        word in ("to", "not") and "VB" in forms(then) for word, then in pairwise(clause.predicate)
    ):
        return None
    helped = "VB" if among(clause.auxiliary, "modals") else "VBN" if among(clause.auxiliary, "have") else ""
    return f"{subject} {clause.auxiliary}" if helped in forms(verb) else subject


def is_sound(clause: Clause) -> bool:
    """Whether the subject agrees with the auxiliary, and the place of the verb is more than a guess."""
    phrase = list(takewhile(lambda word: not among(word, "prepositions", "relatives"), clause.subject))
    if not phrase or not clause.predicate:
        return not phrase and bool(clause.predicate)
    if clause.auxiliary in ("does", "is", "was", "has") and phrase[-1].islower() and is_plural(phrase[-1]):
        return any(map(is_number, phrase)) or phrase[0].endswith("ing") or phrase[-1] in ("data", "media")
    if among(clause.auxiliary, "do") and clause.predicate[clause.verb] == "be":
        return False
    if clause.auxiliary in ("are", "were") and clause.predicate[0] in ("a", "an") and len(clause.predicate) == 2:
        return False
    if among(clause.auxiliary, "have") and clause.predicate[1:2] == ("by",) and clause.predicate[0] != "been":
        return any(map(is_number, clause.predicate[2:3]))  # "Has it [been] signed by", but "has it risen by 5%"
    if among(clause.auxiliary, "do", "modals"):
        return find_verb([*clause.subject, *clause.predicate], _BASE, sure=True) is not None
    return not (among(clause.auxiliary, "be") and clause.predicate[0] == "of")


def _opens_relative(word: str, after: str) -> bool:
    """As in "the only concern | Crist had", where the verb that follows is not the main one."""
    return (
        word.islower() and after.istitle() and can_be(word, "NOUN") and not can_be(word, "ADJ") and not needs_more(word)
    )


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
    spliced = any(
        word.endswith(",") and among(after, "pronouns", "prepositions") and "not" in words[at:]
        for at, (word, after) in enumerate(pairwise(words))
    )
    return _has_plain_subject(clause) and not joined and not spliced and not _has_second_verb(clause)
