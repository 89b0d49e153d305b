"""Where an English subject ends. Each possible place is scored by the words on both sides of it."""

from collections.abc import Sequence

from dubito.text.grammar.english_words import (
    AUXILIARIES,
    among,
    bare,
    can_be,
    forms,
    is_adverb,
    is_number,
    is_plural,
    lemma,
    needs_more,
)

FINITE = frozenset({"VB", "VBZ", "VBD"})
_SURE = 1.0
_IMPOSSIBLE = -6.0
_LONGEST_SUBJECT = 40


def _at(words: Sequence[str], at: int) -> str:
    return words[at] if 0 <= at < len(words) else ""


def before_adverbs(words: Sequence[str], at: int) -> int:
    """The place of the first of the adverbs that lead up to `at`."""
    while at > 1 and (is_adverb(words[at - 1]) or bare(" ".join(words[at - 2 : at])) in ("no longer", "in fact")):
        at -= 1 if is_adverb(words[at - 1]) else 2
    return max(at, 1)


def _ends_subject(words: Sequence[str], at: int) -> bool:
    alone = at == 1 and among(words[0], "determiners") and bare(words[0]) not in ("any", "every")
    inside = sum(word.count("(") - word.count(")") for word in words[:at]) > 0
    dangling = words[at - 1].endswith(",") and not any(word.endswith(",") for word in words[: at - 1])
    return not inside and not dangling and (alone or not needs_more(words[at - 1]))


def _verbness(word: str) -> float:
    if among(word, *AUXILIARIES):
        return 4
    if not can_be(word, "NOUN") and not among(word, "nouns", "either"):
        return 2
    if forms(word) & {"VBD", "VBN"} and lemma(word) != bare(word) and not among(word, "nouns"):
        return 2
    base = lemma(word)
    return -2.5 if among(word, "nouns") or among(base, "nouns") else 0 if among(base, "either") else 1.5


def _opens_object(word: str) -> bool:
    return among(word, "articles", "determiners", "objects") or is_number(word) or word[:1].isupper()


def _embedded(words: Sequence[str], at: int) -> bool:
    """Whether the verb at `at` belongs to a clause inside the subject: "people who [vote] by mail"."""
    for back in range(at - 1, 0, -1):
        word = words[back]
        opens = among(word, "relatives", "subordinators") and not among(words[back - 1], "prepositions")
        if opens or (among(word, "pronouns") and not among(words[back - 1], "prepositions", "relatives")):
            return True
        if among(word, "have", "do", "modals", "be"):
            return before_adverbs(words, at) == back + 1
        if forms(word) & FINITE and _verbness(word) >= 0 and not needs_more(words[back - 1].replace("that", "who")):
            return False
        if forms(word) and among(words[back - 1], "relatives", "pronouns"):
            return False
    return False


def _main_verb_follows(words: Sequence[str], at: int) -> bool:
    """Whether an auxiliary comes later in the same clause: "the jobs [created] last year were..."."""
    if among(lemma(words[at]), "reporting") and not among(_at(words, at + 1), "prepositions", *AUXILIARIES):
        return False
    for before, word in zip(words[at:], words[at + 1 :], strict=False):
        if among(word, "relatives", "subordinators", "conjunctions", "pronouns") or before.endswith((",", ":")):
            return False
        if bare(word) in ("than", "as", "after", "before", "since", "until", "to"):
            return False
        if among(word, *AUXILIARIES):
            return True
    return False


def _agrees(words: Sequence[str], at: int, end: int) -> bool:
    subject = words[:end]
    head = next(
        (place for place, word in enumerate(subject) if place and among(word, "prepositions", "relatives")), end
    )
    plural = is_plural(subject[head - 1]) or any(bare(word) in ("and", "i") or is_number(word) for word in subject)
    return plural or bool(forms(words[at]) & {"VBZ", "VBD"}) or (is_plural(subject[-1]) and head < end)


def _verb_score(words: Sequence[str], at: int, wanted: frozenset[str]) -> float:
    word, after, end = words[at], _at(words, at + 1), before_adverbs(words, at)
    auxiliary = wanted == FINITE and among(word, *AUXILIARIES) and word.islower()
    if not (auxiliary or forms(word) & wanted) or not _ends_subject(words, end):
        return _IMPOSSIBLE
    if end == 1 and among(words[0], "pronouns") and (bare(words[0]) != "there" or bare(word) != "of"):
        return 5
    last = words[end - 1]
    score = _verbness(word) + 2.5 * _opens_object(after) + 2 * (end < at) - 5 * _embedded(words, at)
    score += 1.5 * (is_plural(last) and "VBZ" not in forms(word)) + 0.5 * (last[:1].isupper() or bare(after) == "to")
    score -= 3 * (bare(after) == "of" and can_be(word, "NOUN"))
    if can_be(word, "NOUN") and forms(after) & wanted and _verbness(after) >= 1.5:
        score -= 3
    if end == 1 and among(words[0], "determiners") and can_be(word, "NOUN"):
        score -= 2
    if "VB" not in forms(word) and bare(after) == "by" and any(forms(w) & wanted for w in words[at + 3 :]):
        score -= 2.5 * (not any(is_number(w) for w in words[at + 2 : at + 5]))
    if wanted == FINITE and not auxiliary:
        score -= 5 * _main_verb_follows(words, at) + 5 * (not _agrees(words, at, end))
    return score


def find_verb(words: Sequence[str], wanted: frozenset[str], *, sure: bool = False) -> int | None:
    """The place of the main verb, which has one of the wanted forms. With `sure`, a guess counts as none."""
    scores = {at: _verb_score(words, at, wanted) for at in range(1, min(len(words), _LONGEST_SUBJECT))}
    first = next((at for at, score in scores.items() if score >= _SURE), None)
    if first is not None or sure:
        return first or next((at for at, score in scores.items() if score > 0 and at < 5), None)
    possible = [at for at, score in scores.items() if score > _IMPOSSIBLE]
    return max(possible, key=lambda at: scores[at] - 0.2 * at, default=None)


def _complement_score(words: Sequence[str], at: int) -> float:
    word, last, after = words[at], words[at - 1], _at(words, at + 1)
    closes = not after or among(after, "prepositions", "subordinators", "relatives", "conjunctions") or is_adverb(after)
    verbal = bool(forms(last) & {"VBG", "VBN"}) and not among(last, "nouns", "nouns_in_ing", "either")
    if is_adverb(last) or bare(last) == "least":
        return -2
    if is_adverb(word):
        return 5 if after and not verbal else 0
    if "VBG" in forms(word) and not among(word, "prepositions"):
        if among(word, "nouns_in_ing"):
            return 4.5 if among(after, "articles") or is_number(after) or is_plural(last) else 0.8
        return 3.2 if closes and after else 5
    if "VBN" in forms(word) and not among(word, "nouns"):
        return 1.5 if among(word, "either") and not is_plural(last) else 3.2 if closes else 3.8
    if word.islower() and (among(word, "predicative") or (can_be(word, "ADJ") and not among(word, "prepositions"))):
        firm = among(word, "predicative") or not can_be(word, "NOUN") or not after
        if closes and not ("VBN" in forms(last) and verbal):
            return 4.5 if firm and bare(after) != "of" else 3.5 if among(word, "predicative") else 1.5
        return 3.6 if bare(word) in ("more", "less", "worth") else 2 * (is_plural(last) or last[:1].isupper())
    if among(word, "articles") or (bare(word), bare(after)) in (("one", "of"), ("among", "the"), ("at", "least")):
        return 0 if verbal else 2 if among(after, "times") else 4.4
    if is_number(word) or (among(word, "amounts", "determiners") and is_number(after)):
        return 0 if verbal or is_number(last) else 3
    if among(word, "prepositions"):
        return -2 if bare(word) in ("of", "per", "than") else 1.2 + 0.6 * (bare(word) in ("at", "on", "up", "under"))
    return 2 if is_plural(last) and word.islower() and not among(word, "conjunctions", "relatives") else 0


def find_complement(words: Sequence[str]) -> int:
    """Where the subject ends in a question that opens with "is": "[the flow of guns] the best measure"."""
    first, second = words[0], _at(words, 1)
    pointer = bare(first) in ("this", "that") and (among(second, "articles", "predicative", "subordinators"))
    if pointer or (among(first, "pronouns") and not among(second, "relatives")):
        return 1
    scores, depth = {}, 0.0
    for at in range(1, min(len(words), _LONGEST_SUBJECT)):
        if _ends_subject(words, at) and not (at == 1 and among(first, "determiners") and not is_adverb(second)):
            inside = _embedded(words, at) or among(words[at - 1], *AUXILIARIES)
            scores[at] = _complement_score(words, at) - 0.12 * at - depth - 4 * inside
        if among(words[at], "subordinators") or bare(words[at]) in ("than", "to", "as"):
            depth += 1.5
    return max(scores, key=lambda at: scores[at], default=max(len(words) - 1, 1))
