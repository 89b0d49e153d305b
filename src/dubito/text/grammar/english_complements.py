"""Where the subject ends in a question that opens with "is", which may have no other verb to go by."""

from collections.abc import Sequence

from dubito.text.grammar.english_subjects import (
    FINITE,
    LONGEST_SUBJECT,
    embedded,
    ends_subject,
    opens_object,
    verbness,
    word_at,
)
from dubito.text.grammar.english_words import (
    AUXILIARIES,
    among,
    bare,
    can_be,
    forms,
    is_adverb,
    is_number,
    is_plural,
    needs_more,
)


def _is_verbal(words: Sequence[str], at: int) -> bool:
    """Whether the word is a verb that the next one belongs to, and so no end for a subject."""
    word, before = words[at], word_at(words, at - 1)
    if forms(word) & FINITE and at > 1 and (among(before, "relatives") or (before == "to" and verbness(word) > 0)):
        return True
    nominal = among(word, "nouns", "either") or (among(word, "nouns_in_ing") and not is_plural(before))
    return bool(forms(word) & {"VBG", "VBN"}) and not nominal


def _closes(word: str) -> bool:
    return not word or among(word, "prepositions", "subordinators", "relatives", "conjunctions") or is_adverb(word)


def _later_participle(words: Sequence[str], at: int) -> bool:
    """Whether this participle is in the subject: "ballots [postmarked] by Monday counted"."""
    for place in range(at + 2, len(words)):
        if among(words[place], "relatives", "subordinators", "conjunctions", *AUXILIARIES) or words[place] in (
            "to",
            "being",
        ):
            return False
        if "VBN" in forms(words[place]) and verbness(words[place]) >= 2 and not needs_more(words[place - 1]):
            return _closes(word_at(words, place + 1)) and words[place] not in ("compared", "combined", "based")
    return False


def _participle_score(words: Sequence[str], at: int) -> float:
    word, last, after = words[at], words[at - 1], word_at(words, at + 1)
    if among(word, "nouns_in_ing"):
        return 4.5 if among(after, "articles") or is_number(after) or is_plural(last) else 0.8
    if "VBG" in forms(word):
        compound = bare(word_at(words, at - 2)) in ("a", "an") and at > 2 and not opens_object(after)
        return 3.2 if after and (compound or _closes(after)) else 5
    if among(word, "either") and not is_plural(last):
        return 1.5
    if "VBG" in forms(after) and not among(after, "prepositions", "nouns_in_ing") and last.istitle():
        return 5
    if not after or (is_adverb(after) and at == len(words) - 2):
        return 4.2
    return 3.8 if not _closes(after) else 1.5 if _later_participle(words, at) else 3.2


def _adjective_score(words: Sequence[str], at: int) -> float:
    word, last, after = words[at], words[at - 1], word_at(words, at + 1)
    if word in ("more", "less", "worth", "very", "too", "twice") and not _is_verbal(words, at - 1):
        return 4.2
    if not _closes(after) or ("VBN" in forms(last) and _is_verbal(words, at - 1)):
        return 2 * (is_plural(last) or last[:1].isupper())
    firm = among(word, "predicative") or not can_be(word, "NOUN") or not after
    return 4.5 if firm and bare(after) != "of" else 3.5 if among(word, "predicative") else 1.5


def _phrase_score(words: Sequence[str], at: int) -> float:
    word, last, after = words[at], words[at - 1], word_at(words, at + 1)
    verbal = _is_verbal(words, at - 1)
    if among(word, "articles") or (bare(word), bare(after)) in (("one", "of"), ("among", "the"), ("at", "least")):
        return 0 if verbal else 2 if among(after, "times") else 4.4 + 0.6 * (at <= 3)
    if is_number(word) or (among(word, "amounts", "determiners") and is_number(after)):
        return 0 if verbal or is_number(last) else 5 if after == "times" else 3
    if among(word, "prepositions"):
        return -2 if bare(word) in ("of", "per", "than") else 1.2 + 0.6 * (bare(word) in ("at", "on", "up", "under"))
    plain = word.islower() and not among(word, "conjunctions", "relatives")
    return 2 if plain and is_plural(last) else float(not after)


def _complement_score(words: Sequence[str], at: int) -> float:
    word, last = words[at], words[at - 1]
    if is_adverb(last) or last in ("least", "more", "less", "very", "too", "being"):
        return -2
    if word == "to" and any(among(head, "aims") for head in words[: min(at, 4)]):
        return 4.8
    if is_adverb(word):
        return 5 if at + 1 < len(words) and not _is_verbal(words, at - 1) else 0
    if forms(word) & {"VBG", "VBN"} and not among(word, "prepositions", "nouns"):
        return _participle_score(words, at)
    adjective = among(word, "predicative") or (can_be(word, "ADJ") and not among(word, "prepositions"))
    return _adjective_score(words, at) if adjective and word.islower() else _phrase_score(words, at)


def find_complement(words: Sequence[str]) -> int:
    """The place of the first word after the subject: "the flow of guns [the] best measure"."""
    first, second = words[0], word_at(words, 1)
    pointer = bare(first) in ("this", "that") and (among(second, "articles", "predicative", "subordinators"))
    if pointer or (among(first, "pronouns") and not among(second, "relatives")):
        return 1
    scores, depth = {}, 0.0
    for at in range(1, min(len(words), LONGEST_SUBJECT)):
        if ends_subject(words, at) and not (at == 1 and among(first, "determiners") and not is_adverb(second)):
            inside = embedded(words, at) or among(words[at - 1], *AUXILIARIES)
            scores[at] = _complement_score(words, at) - 0.12 * at - depth - 4 * inside
        if among(words[at], "subordinators") or bare(words[at]) in ("than", "to", "as"):
            depth += 1.5
    return max(scores, key=lambda at: scores[at], default=max(len(words) - 1, 1))
