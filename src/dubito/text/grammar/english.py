"""Spelling out what a yes and a no assert, in English."""

import re
from collections.abc import Sequence
from dataclasses import replace

from dubito.lexicon import lexicon
from dubito.text.grammar.english_checks import is_plain
from dubito.text.grammar.english_clauses import Clause, parse_question, parse_statement, uncapitalised
from dubito.text.grammar.english_words import among, bare, can_be, is_number, split

_FRAME = re.compile(
    r"(?:is|was)(?: not)? it (?:not |really |actually |also )?(?:true|the case|correct|accurate|a fact)(?: to say)?"
    r"(?: that\b|,|(?= (?!(?:for|of|in|to)\b)))\s*(.+)",
    re.IGNORECASE,
)
_TAG = re.compile(r",\s*(?:right|correct|(?:\w+ not|is|did|does) (?:it|he|she|they|we|there))$")
_DENIED_MODALS = {"can": "cannot", "may": "cannot", "might": "could not", "must": "need not"}
_FREE_CHOICE = ("than", "almost", "nearly", "virtually", "without", "if", "not", "never", "before")


def sentence(words: Sequence[str], end: str = ".") -> str:
    """The words with a capital and a full stop."""
    text = re.sub(r"\bcan not\b", "cannot", " ".join(word for word in words if word)).rstrip(" ,;:")
    return text[:1].upper() + text[1:] + ("" if text.endswith(end) else end)


def _swap(word: str, table: str, after: str = "") -> str:
    other = str(lexicon("grammar", "en")[table].get(bare(word), bare(word)))
    other = "none" if other == "no" and after == "of" else other
    return word if other == bare(word) else word.lower().replace(bare(word), other)


def _is_superlative(word: str) -> bool:
    return among(word, "ranks") or (bare(word).endswith("est") and not among(word, "nouns", "either"))


def _affirmed(words: Sequence[str], open_choice: bool = False) -> list[str]:
    """Drops "ever" and turns "any" into "some", except where they mean "of all": "the best ever", "than any state"."""
    kept, ranked = [], open_choice
    for at, word in enumerate(words):
        ranked = ranked or _is_superlative(word) or bare(word) in _FREE_CHOICE
        if ranked:
            kept.append(word)
        elif bare(word) == "all" and at == len(words) - 1 and kept[-1:] == ["at"]:
            kept.pop()
        elif word == "either" and at == 0:
            kept.append("at least one")
        elif bare(word) not in ("ever", "yet"):
            kept.append(_swap(word, "affirmed"))
    return kept


def _stated(clause: Clause) -> list[str]:
    predicate = _affirmed(clause.predicate, open_choice=clause.auxiliary in ("can", "may"))
    lead = uncapitalised(clause.lead) if clause.lead else []
    return [*lead, *_affirmed(clause.subject), *replace(clause, predicate=tuple(predicate)).tensed()]


def affirm(clause: Clause) -> str:
    """The clause as a statement."""
    return sentence(_stated(clause))


def _undenied(clause: Clause) -> Clause | None:
    """The positive of a clause that is negative already."""
    subject, predicate = list(clause.subject), list(clause.predicate)
    plain = [bare(word) for word in predicate]
    if [bare(word) for word in subject[:2]] == ["no", "one"]:
        return replace(clause, subject=("someone", *subject[2:]))
    if bare(subject[0]) in lexicon("grammar", "en")["undenied"]:
        return replace(clause, subject=(_swap(subject[0], "undenied"), *subject[1:]))
    if bare(subject[0]) == "not":
        return replace(clause, subject=tuple(subject[1:]))
    if plain[:2] == ["no", "longer"]:
        return replace(clause, predicate=("still", *predicate[2:]))
    for at, word in enumerate(plain[: clause.verb + 3]):
        if word in ("not", "never") and at <= clause.verb and plain[at + 1 : at + 2] != ["only"]:
            front = [word for word in predicate[:at] if word not in ("just", "still")]
            return replace(clause, predicate=(*front, *predicate[at + 1 + (plain[at + 1 : at + 2] == ["even"]) :]))
        if word in lexicon("grammar", "en")["undenied"] and plain[at + 1 : at + 2] not in (["more"], ["less"]):
            swapped = ["someone"] if plain[at : at + 2] == ["no", "one"] else [_swap(predicate[at], "undenied")]
            return replace(
                clause, predicate=(*predicate[:at], *swapped, *predicate[at + 1 + (swapped == ["someone"]) :])
            )
    return None


def _denied_predicate(clause: Clause) -> list[str]:
    words = ["any" if word == "some" else word for word in clause.predicate]
    front = [word for word in words[: clause.verb] if word not in ("also", "already")]
    rest = words[clause.verb :]
    for trigger, denial in (("ever", ["never"]), ("still", ["no", "longer"])):
        if trigger in front:
            return replace(clause, predicate=(*denial, *(word for word in front if word != trigger), *rest)).tensed()
    if bare(clause.subject[0]) == "there" and among(clause.auxiliary, "be") and not front:
        rest = rest[rest[:1] in (["a"], ["an"], ["any"]) :]
        if rest and can_be(rest[0], "NOUN") and not (is_number(rest[0]) or among(rest[0], "amounts", "portions")):
            return [clause.auxiliary, "no", *rest]
        rest = words
    kept = ["already"] if "already" in words[: clause.verb] else []
    return [_DENIED_MODALS.get(clause.auxiliary, f"{clause.auxiliary} not"), *kept, *front, *rest]


def _untrue(words: Sequence[str]) -> str:
    return sentence(["It is not true that", *words])


def _is_counted(subject: Sequence[str]) -> bool:
    """Whether the subject is an amount: "6% do not agree" is no denial of "6% agree"."""
    vague = bare(subject[0]) in ("a", "an", "large", "very", "just")
    portion = vague and any(among(word, "portions", "amounts") for word in subject[1:3])
    return portion or is_number(subject[0]) or among(subject[0], "amounts")


def deny(clause: Clause) -> str:
    """The statement that holds when the clause does not."""
    first, rest = clause.subject[0], clause.subject[1:]
    if _is_counted(clause.subject) or any(among(word, "causes") for word in clause.lead[:1]):
        return _untrue(_stated(clause))
    if positive := _undenied(clause):
        return affirm(positive)
    if bare(first) in lexicon("grammar", "en")["denied"]:
        return sentence([*clause.lead, _swap(first, "denied", "".join(rest[:1])), *rest, *clause.tensed()])
    if bare(first) in ("all", "every", "each", "everyone", "everybody", "everything"):
        return sentence([*clause.lead, "not", first.lower().replace("each", "every"), *rest, *clause.tensed()])
    if any(bare(word) in ("and", "only") for word in (*clause.subject, *clause.predicate[: clause.verb + 2])):
        return _untrue(_stated(clause))
    return sentence([*clause.lead, *clause.subject, *_denied_predicate(clause)])


def negate(statement: str) -> str:
    """The denial of a statement."""
    clause = parse_statement(statement.rstrip(". "))
    if clause is None or not is_plain(clause):
        return _untrue(uncapitalised(statement.split()))
    return deny(clause)


def ask(statement: str) -> str:
    """The yes/no question to which the statement is the yes."""
    text = statement.rstrip(".! ") if not re.search(r"\b[A-Z]\.$", statement) else statement
    clause = parse_statement(text)
    # Where no comma ends a fronted phrase, the subject cannot be told from it. "May …?" would ask for leave.
    doubtful = clause and ((clause.lead and not clause.lead[-1].endswith(",")) or clause.auxiliary == "may")
    if clause is None or doubtful or _undenied(clause) or not is_plain(clause):
        return sentence(["Is it true that", *uncapitalised(text.split())], "?")
    return sentence([*clause.lead, clause.auxiliary, *clause.subject, *clause.predicate], "?")


def statements(question: str) -> tuple[str, str]:
    """What a yes and a no to the question assert."""
    words = [word for word in split(question.rstrip("?! ")) if not among(word, "hedges")] or question.split()
    text = _TAG.sub("", " ".join(words))
    if framed := _FRAME.fullmatch(text):
        text = framed[1]
    elif clause := parse_question(text.split()):
        return affirm(clause), deny(clause)
    statement = sentence(text.split())
    return statement, negate(statement)
