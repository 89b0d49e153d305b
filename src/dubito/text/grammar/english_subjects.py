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
LONGEST_SUBJECT = 40


def word_at(words: Sequence[str], at: int) -> str:
    """The word, or nothing past either end."""
    return words[at] if 0 <= at < len(words) else ""


def before_adverbs(words: Sequence[str], at: int) -> int:
    """The place of the first of the adverbs that lead up to `at`."""
    while at > 1 and (is_adverb(words[at - 1]) or bare(" ".join(words[at - 2 : at])) in ("no longer", "in fact")):
        at -= 1 if is_adverb(words[at - 1]) else 2
    return max(at, 1)


def ends_subject(words: Sequence[str], at: int) -> bool:
    """Whether the words before `at` can be a whole noun phrase."""
    alone = at == 1 and among(words[0], "determiners") and bare(words[0]) not in ("any", "every")
    inside = sum(word.count("(") - word.count(")") for word in words[:at]) > 0
    dangling = words[at - 1].endswith(",") and not any(word.endswith(",") for word in words[: at - 1])
    return not inside and not dangling and (alone or not needs_more(words[at - 1]))


def verbness(word: str) -> float:
    """Above zero for a word that is mostly a verb, below for one that is mostly a noun."""
    if among(word, *AUXILIARIES):
        return 4
    if not can_be(word, "NOUN") and not among(word, "nouns", "either"):
        return 2
    if forms(word) & {"VBD", "VBN"} and lemma(word) != bare(word) and not among(word, "nouns"):
        return 2
    base = lemma(word)
    return -2.5 if among(word, "nouns") or among(base, "nouns") else 0 if among(base, "either") else 1.5


def opens_object(word: str) -> bool:
    """Whether the word starts a noun phrase, which speaks for a verb before it."""
    return among(word, "articles", "determiners", "objects") or is_number(word) or word[:1].isupper()


def embedded(words: Sequence[str], at: int) -> bool:
    """Whether the verb at `at` belongs to a clause inside the subject: "people who [vote] by mail"."""
    for back in range(at - 1, 0, -1):
        word = words[back]
        opens = among(word, "relatives", "subordinators") and not among(words[back - 1], "prepositions")
        opens = opens and (word, words[back + 1]) != ("because", "of")
        if opens or (among(word, "pronouns") and not among(words[back - 1], "prepositions", "relatives")):
            return True
        if among(word, "have", "do", "modals", "be"):
            return before_adverbs(words, at) == back + 1
        if forms(word) & FINITE and verbness(word) >= 0 and not needs_more(words[back - 1]):
            return False
        if forms(word) and among(words[back - 1], "relatives", "pronouns"):
            return False
    return False


def _main_verb_follows(words: Sequence[str], at: int) -> bool:
    """Whether an auxiliary comes later in the same clause: "the jobs [created] last year were..."."""
    if among(lemma(words[at]), "reporting") and not among(word_at(words, at + 1), "prepositions", *AUXILIARIES):
        return False
    # A name, a past and an article are a clause: "Lunde [pretended] the boxes were full".
    if words[at - 1].istitle() and "VBD" in forms(words[at]) and among(word_at(words, at + 1), "articles"):
        return False
    # After what may be a plural noun, a plain past will do: "bus [journeys] in Ohio rose".
    noun = is_plural(words[at]) and among(word_at(words, at + 1), "prepositions")
    for before, word in zip(words[at:], words[at + 1 :], strict=False):
        if among(word, "relatives", "subordinators", "conjunctions", "pronouns") or before.endswith((",", ":")):
            return False
        if bare(word) in ("than", "as", "after", "before", "since", "until", "to"):
            return False
        if among(word, *AUXILIARIES) or (
            noun and "VBD" in forms(word) and verbness(word) >= 2 and not needs_more(before)
        ):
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
    word, after, end = words[at], word_at(words, at + 1), before_adverbs(words, at)
    auxiliary = wanted == FINITE and among(word, *AUXILIARIES) and word.islower()
    if not (auxiliary or forms(word) & wanted) or not ends_subject(words, end):
        return _IMPOSSIBLE
    particle = bare(word) in ("up", "down") or (among(word, "prepositions") and bare(word) != "like")
    if particle or words[end - 1] in ("be", "been", "being"):
        return _IMPOSSIBLE
    if end == 1 and among(words[0], "pronouns") and (bare(words[0]) != "there" or bare(word) != "of"):
        return 5
    last = words[end - 1]
    score = verbness(word) + 2.5 * opens_object(after) + 2 * (end < at) - 5 * embedded(words, at)
    score += 1.5 * (is_plural(last) and "VBZ" not in forms(word)) + 0.5 * (last[:1].isupper() or bare(after) == "to")
    score += 0.5 * ("VBZ" in forms(word) and is_plural(after))
    score += 3 * (word in ("attempt", "plan", "promise", "aim") and after == "to" and last.istitle())
    score -= 3 * (bare(after) == "of" and can_be(word, "NOUN"))
    if can_be(word, "NOUN") and forms(after) & wanted and verbness(after) >= 1.5 and word_at(words, at + 2) != "to":
        score -= 3
    if (
        end == 2
        and among(words[0], "articles")
        and can_be(last, "ADJ")
        and "VBN" in forms(word)
        and can_be(after, "NOUN")
    ):
        score -= 3
    if end == 1 and among(words[0], "determiners") and can_be(word, "NOUN"):
        score -= 2
    if "VB" not in forms(word) and bare(after) == "by" and any(forms(w) & wanted for w in words[at + 3 :]):
        score -= 2.5 * (not any(is_number(w) for w in words[at + 2 : at + 5]))
    if wanted == FINITE and not auxiliary:
        score -= 2 * (not after and is_plural(word) and end > 2)
        score -= 5 * _main_verb_follows(words, at) + 5 * (not _agrees(words, at, end))
    return score


def find_verb(words: Sequence[str], wanted: frozenset[str], *, sure: bool = False) -> int | None:
    """The place of the main verb, which has one of the wanted forms. With `sure`, a guess counts as none."""
    scores = {at: _verb_score(words, at, wanted) for at in range(1, min(len(words), LONGEST_SUBJECT))}
    first = next((at for at, score in scores.items() if score >= _SURE), None)
    if first is not None or sure:
        return first or next((at for at, score in scores.items() if score > 0 and at < 5), None)
    possible = [at for at, score in scores.items() if score > _IMPOSSIBLE]
    return max(possible, key=lambda at: scores[at] - 0.2 * at, default=None)
