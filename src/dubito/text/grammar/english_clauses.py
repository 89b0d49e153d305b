"""An English clause in the parts that a question, a statement and a denial put in different orders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from dubito.text.grammar.english_complements import find_complement
from dubito.text.grammar.english_subjects import FINITE, before_adverbs, find_verb
from dubito.text.grammar.english_words import (
    AUXILIARIES,
    among,
    bare,
    can_be,
    forms,
    inflect,
    is_adverb,
    is_number,
    lemma,
    split,
)

_BASE, _PARTICIPLE = frozenset({"VB"}), frozenset({"VBN"})
_TENSES = {"did": "VBD", "does": "VBZ"}


@dataclass(frozen=True)
class Clause:
    """As in "In 2014, | Ohio | did | cut taxes". After "do", the predicate's verb is in its base form."""

    lead: tuple[str, ...]
    subject: tuple[str, ...]
    auxiliary: str
    predicate: tuple[str, ...]

    @property
    def verb(self) -> int:
        """The place of the predicate's first word that is no adverb."""
        words = self.predicate
        if [bare(word) for word in words[:2]] in (["no", "longer"], ["in", "fact"]):
            return 2
        return next((at for at, word in enumerate(words) if not is_adverb(word)), 0)

    def tensed(self) -> list[str]:
        """The auxiliary and predicate as a statement has them: "cut taxes", "has cut taxes"."""
        words, at = list(self.predicate), self.verb
        plain = among(self.auxiliary, "do") and at < len(words) and "VB" in forms(words[at]) and "not" not in words[:at]
        plain = plain and "/" not in words[at]
        if not plain or (self.auxiliary != "do" and joins_verbs(words, _BASE)):
            return [self.auxiliary, *words]
        if self.auxiliary in _TENSES:
            base = bare(words[at])
            words[at] = words[at].replace(base, inflect(base, _TENSES[self.auxiliary]))
        return words


def joins_verbs(words: Sequence[str], wanted: frozenset[str]) -> bool:
    """Whether "and" or "or" brings in a second verb."""
    return any(
        among(word, "conjunctions") and forms(after) & wanted and not among(lemma(after), "nouns")
        for word, after in pairwise(words)
    )


def uncapitalised(words: Sequence[str]) -> list[str]:
    """The words as they would stand inside a sentence. Only a word that is surely no name loses its capital."""
    first, second = [*words, "", ""][:2]
    host = re.split("['’]", first)[0]
    closed = among(host, "articles", "determiners", "pronouns", "prepositions", "subordinators", "amounts", "numbers")
    known = any(can_be(first, part) for part in ("NOUN", "ADJ", "ADV", "VERB"))
    common = known and not among(first.removesuffix("'s"), "names") and not second[:1].isupper()
    if host != "I" and first[1:] == first[1:].lower() and (closed or common):
        return [first.lower(), *words[1:]]
    return list(words)


def parse_question(words: Sequence[str]) -> Clause | None:
    """The parts of a yes/no question, or None if the words are not in that order."""
    starts = [0, *(at + 1 for at, word in enumerate(words[:-1]) if word.endswith((",", ":", ";")))]
    if len(starts) == 1 and words and among(words[0], "prepositions"):
        starts = list(range(len(words)))
    at = next((at for at in starts if words and among(words[at].lower(), *AUXILIARIES)), None)
    if at is None or len(words) < at + 3 or (at and not _is_lead(words[:at])):
        return None
    auxiliary, rest = words[at].lower(), list(words[at + 1 :])
    if rest[0] == "not":  # "Didn't he win?" expects the yes that "Did he win?" asks for.
        rest = rest[1:]
    if among(auxiliary, "be"):
        end = find_complement(rest)
    else:
        verb = find_verb(rest, _PARTICIPLE if among(auxiliary, "have") else _BASE)
        if verb is None:
            return None
        end = before_adverbs(rest, verb)
    return Clause(tuple(words[:at]), tuple(rest[:end]), auxiliary, tuple(rest[end:]))


def _is_lead(words: Sequence[str]) -> bool:
    first, second = [*words, ""][:2]
    if among(first, "prepositions", "subordinators", "leads") or is_adverb(first.lower()):
        return first.lower() not in ("what", "how", "why")
    return bool(forms(first.lower()) & {"VBG", "VBN"}) and among(second, "prepositions")


def _lead_length(words: Sequence[str]) -> int | None:
    """How many words come before the subject. None if there are some, and nothing says how many."""
    first, second = (bare(word) for word in [*words, ""][:2])
    bounds = among(first, "amounts") and (is_number(second) or second in ("least", "to", "all", "every", "a"))
    if first in ("each", "every", "last", "this") and among(second, "times"):
        return None
    if not _is_lead(words) or bounds or (first in ("only", "just", "even") and not among(second, "prepositions")):
        return 0
    comma = next((at + 1 for at, word in enumerate(words[:-2]) if word.endswith(",")), None)
    if among(first, "subordinators"):
        return comma
    verb = find_verb(words, FINITE, sure=True)
    return comma if verb is None or verb >= (comma or 0) - 1 else None


def parse_statement(text: str) -> Clause | None:
    """The parts of a statement, or None if its main verb is in doubt."""
    words = split(text)
    start = _lead_length(words) if words else None
    if start is None:
        return None
    rest = words[start:] if start else uncapitalised(words)
    at = find_verb(rest, FINITE, sure=True)
    if at is None or _has_own_verb(rest[:at]):
        return None
    end, verb, after = before_adverbs(rest, at), bare(rest[at]), rest[at + 1 :]
    clause = Clause(tuple(words[:start]), tuple(rest[:end]), verb, (*rest[end:at], *after))
    following = next((word for word in after if not is_adverb(word)), "")
    helps = (among(verb, "have") and ("VBN" in forms(following) or following == "got")) or (
        among(verb, "do") and after[:1] == ["not"]
    )
    if helps or among(verb, "be", "modals"):
        return clause
    # For a verb that the dictionary lacks, the base is a guess, and one that drops a letter may be misspelt.
    if not can_be(verb, "VERB") and len(verb) - len(lemma(verb)) > len("ed"):
        return None
    base = rest[at].replace(verb, lemma(verb))
    return replace(clause, auxiliary=_support(rest[at]), predicate=(*rest[end:at], base, *after))


def _has_own_verb(subject: Sequence[str]) -> bool:
    """An auxiliary outside a relative clause shows that the real main verb was passed over."""
    plain = takewhile(lambda word: not among(word, "relatives", "subordinators", "pronouns"), subject)
    return any(word.islower() and among(word, "be", "have", "do") for word in plain)


def _support(verb: str) -> str:
    """A verb such as "cut" is read as a past."""
    return "does" if "VBZ" in forms(verb) else "did" if "VBD" in forms(verb) else "do"
