"""Spelling out what a yes and a no assert, in Italian, where a question has the word order of a statement."""

import re
from collections.abc import Sequence

from dubito.lexicon import lexicon
from dubito.text.gazetteer import gazetteer
from dubito.text.grammar.english import sentence
from dubito.text.grammar.italian_verbs import among, bare, group_start, is_finite, main_verb
from dubito.text.words import fold, stem, word_set

_FRAME = re.compile(r"(?:non )?(?:è|e) (?:vero|corretto(?: dire| affermare)?|esatto) che (.+)", re.IGNORECASE)
_TAG = re.compile(r"^Ma |,\s*(?:vero|giusto|no|non è vero)$|\s+o no$")
_SHARE = re.compile(r"%|\bper cento\b|\bsu (?:\d|due|tre|quattro|cinque|dieci)|^un (?:terzo|quarto|quinto)\b")
_OPENING = re.compile(
    r"(?:(?:ne|da|a|su)(?:l|llo|lla|i|gli|lle)|a|ad|da|in|con|per|tra|fra|dopo|durante|secondo|sotto|grazie|oggi|ieri|ora),?$"
    r"|(?:ne|da|a|su)ll'"
)
# A denial after one of these would leave it standing: "Grazie alla legge non è calata".
_SCOPED = re.compile(r"^(?:grazie|a causa|per colpa)|\b(?:solo|soltanto|in tutt[ie]|ognuno|né)")
_COMPARISON = re.compile(r"^(?:alt|bass|grand|piccol|car|ricc|pover)\w{1,2}\b|\b(?:di|del\w*|dei|degli|che|rispetto)\b")
_YEAR = re.compile(r"(1[89]|20)\d\d")


def split(text: str) -> list[str]:
    """The words, with the "e'" of keyboards without accents put right."""
    return re.sub(r"\b([Ee])'(?=\s)", lambda found: "È" if found[1] == "E" else "è", text.replace("’", "'")).split()


def uncapitalised(words: Sequence[str]) -> list[str]:
    """The words as they would stand inside a sentence. Only a word that is surely no name loses its capital."""
    if not words:
        return []
    head = words[0].partition("'")[0]
    common = stem(fold(bare(head)), "it") in word_set("common", "it", "stems") and not "".join(words[1:2]).istitle()
    closed = among(head, "articles", "openers", "amounts", "subordinators", "clitics", "finite")
    listed = (fold(bare(head)),) in gazetteer("it") or among(head, "names")
    surname = head in ("Di", "De", "Del") and "".join(words[1:2]).istitle()
    if head[1:] == head[1:].lower() and not surname and (closed or (not listed and (common or is_finite(words, 0)))):
        return [words[0][0].lower() + words[0][1:], *words[1:]]
    return list(words)


def _swapped(words: Sequence[str], table: str) -> list[str]:
    swaps = lexicon("grammar", "it")[table]
    return [word.lower().replace(bare(word), swaps[bare(word)]) if bare(word) in swaps else word for word in words]


def _is_counted(subject: Sequence[str]) -> bool:
    """Whether the subject is an amount: "Il 6% non lavora" is no denial of "Il 6% lavora"."""
    text = " ".join(subject).lower()
    numbered = any(bare(word)[:1].isdigit() and not _YEAR.fullmatch(bare(word)) for word in subject)
    return numbered or bool(_SHARE.search(text)) or any(among(word, "amounts") for word in subject)


def _positive(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """A negative clause without its "non"."""
    rest = _swapped(after, "undenied")
    at = (main_verb(rest) or 0) + 1
    word, following = "".join(rest[at : at + 1]), " ".join(rest[at + 1 :])
    if word == "più" and not _COMPARISON.search(following):
        rest[at] = "ancora"
    elif word in ("ancora", "mai", "affatto", "neanche", "nemmeno", "neppure"):
        rest[at] = "già" if word == "ancora" else ""
    return [*before, *rest]


def _negative(before: Sequence[str], after: Sequence[str]) -> list[str]:
    rest = _swapped(after, "denied")
    at = (main_verb(rest) or 0) + 1
    if at < len(rest) and rest[at + 1 : at + 2] not in (["più"], ["meno"]):
        rest[at] = {"ancora": "più", "già": "ancora", "anche": ""}.get(rest[at], rest[at])
    return [*before, "non", *rest]


def _quoted(headline: str) -> str:
    """Words with no verb that is known cannot follow "che", but they can be quoted."""
    return f"«{headline.strip('. ').replace('«', '').replace('»', '')}»"


def negate(statement: str) -> str:
    """The denial of a statement."""
    words = uncapitalised(split(statement.rstrip(". ")))
    untrue, verb = sentence(["Non è vero che", *words]), main_verb(words)
    if verb is None or any(word.endswith(":") for word in words[:verb]):
        untrue = f"Non è corretto dire {_quoted(statement)}."
    if verb is None:
        return untrue
    start = group_start(words, verb)
    before, after = words[:start], words[start:]
    joined = any(word in ("e", "ed", "ma") and is_finite(after, at + 1) for at, word in enumerate(after[:-1]))
    scoped = joined or any(word.endswith(":") for word in after) or _SCOPED.search(" ".join(before))
    limited = among(words[verb], "obligations") or {"solo", "qualche", "né"} & set(after)
    if scoped or limited or _is_counted(_subject(before)):
        return untrue
    if before[-1:] == ["non"]:
        return sentence(_positive(before[:-1], after))
    for table in ("undenied", "denied"):
        if (swapped := _swapped(before, table)) != before:
            return sentence([*swapped, *after])
    if before and bare(before[0]) in ("tutti", "tutte"):
        return sentence(["non", *words])
    return untrue if "qualche" in before else sentence(_negative(before, after))


def ask(statement: str) -> str:
    """The yes/no question to which the statement is the yes."""
    words = uncapitalised(split(statement.rstrip(". ")))
    verb = main_verb(words)
    if verb is None:
        return f"È corretto dire {_quoted(statement)}?"
    plain = not {"non", "nessuno", "nessun", "nessuna"} & set(words[:verb])
    return sentence(words if plain else ["È vero che", *words], "?")


def statements(question: str) -> tuple[str, str]:
    """What a yes and a no to the question assert."""
    text = _TAG.sub("", " ".join(word for word in split(question.rstrip("?! ")) if not among(word, "hedges")))
    framed = _FRAME.fullmatch(text) or re.fullmatch(r"È corretto dire «(.+)»", text)
    words = (framed[1] if framed else text or question).split()
    negative = any(bare(word) in ("non", "nessuno", "nessun", "nessuna") for word in words)
    verb = main_verb(words)
    near = range(verb + 1, verb + 3) if verb is not None and not negative else range(0)
    kept = [word for at, word in enumerate(words) if not (bare(word) == "mai" and at in near)]
    if not negative:
        kept = ["qualche" if word in ("alcun", "alcuna") else word for word in kept]
    denial = negate(sentence(words))
    return sentence(kept), negate(sentence(kept)) if denial.startswith("Non è vero che") else denial


def _subject(opening: Sequence[str]) -> list[str]:
    """The words before the main verb, less a first phrase such as "Nel 2014"."""
    before = [word for word in opening if word != "non"]
    if before and among(before[0], "subordinators") and before[0] != "chi":
        return []
    if before and _OPENING.match(before[0]):
        starts = [at for at in range(1, len(before)) if _starts_subject(before[at - 1], before[at])]
        before = before[starts[0] :] if starts else []
    return before


def _starts_subject(previous: str, word: str) -> bool:
    if _OPENING.match(word) or _OPENING.match(previous):
        return False
    return previous.endswith(",") or bool(re.match(r"(?:il|lo|la|i|gli|le)$|l'", word) or previous.isdecimal())
