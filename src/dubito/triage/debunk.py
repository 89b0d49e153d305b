"""Discordant label: a headline that denies the claim its rating is about."""

from typing import NamedTuple

import regex

from dubito.lexicon import lexicon
from dubito.triage.reading import Finding, Sentence

_HEADLINE_WORDS = 35
# After these markers stands the claim itself. After the others ("No,") stands its denial.
_STATES_CLAIM = regex.compile(
    r"(?:that|che|cui|claims?|claimed|says?|said|evidence|proof)\s*$|^(?:myth|hoax|fake|false|bufala|falso|debunked|notizia)"
)


class Debunk(NamedTuple):
    finding: Finding
    denied: str | None


def debunk(sentences: list[Sentence]) -> Debunk | None:
    """The marker of a debunk and, where the wording gives it, the claim denied. A plain negation is no debunk."""
    if sum(sentence.length for sentence in sentences) > _HEADLINE_WORDS:
        return None
    first = sentences[0]
    if len(sentences) > 1 and (found := _verdict_apart(first, sentences[1])):
        return found
    if first.asks or first.find("reported"):
        return None
    match = first.find("debunk") or (first.find("negation") and first.find("fact_check"))
    if match:
        rest = first.text[match.end() :].strip()
        inner = Sentence(rest, list(range(len(rest))), first.language).find("debunk")
        stated = _STATES_CLAIM.search(inner[0] if inner else match[0])
        rest = rest[inner.end() :] if inner else rest
        labelled = match[0].rstrip()[-1] in ":!,—-" and not inner
        denied = (_affirm(rest, first) or rest if labelled else rest) if stated else _affirm(rest, first)
        return Debunk(first.finding("debunk", match), _tidy(_without_aside(denied, first)))
    return _aside(first)


def _verdict_apart(first: Sentence, second: Sentence) -> Debunk | None:
    """ "Did X happen? No." and "False! X did not happen."."""
    if regex.fullmatch(r"(?:no|nope|false|falso|bufala|fake news)\W*", first.plain):
        return Debunk(Finding("debunk", first.span()), _tidy(_affirm(second.text, second)))
    if regex.match(
        r"(?:no|nope|not (?:really|true|quite)|non (?:proprio|è vero|è cosi)|(?:it's |that's |è (?:una )?)?(?:false|falso|bufala))(?:[,.!:]|$)",
        second.plain,
    ):
        return Debunk(Finding("debunk", second.span()), None if first.asks else _tidy(first.text))
    return None


def _aside(sentence: Sentence) -> Debunk | None:
    padded = Sentence(" " + sentence.text, [0, *range(len(sentence.text))], sentence.language)
    if match := padded.find("debunk_aside"):
        rest = (padded.text[: match.start()] + padded.text[match.end() :]).strip()
        verdict = (
            match.end() == len(padded.text)
            and match.end("at") >= len(padded.plain.rstrip(" .!"))
            and not regex.match("despite|contrary|in spite|as |come |nonostante|whatever|malgrado", match["at"])
        )
        denied = _affirm(rest, sentence) or (rest if verdict else None)
        if denied:
            return Debunk(Finding("debunk", sentence.span(match.start("at") - 1, match.end("at") - 1)), _tidy(denied))
    if match := sentence.find("debunk_media"):
        return Debunk(sentence.finding("debunk", match), _tidy(_affirm(sentence.text, sentence)))
    return None


def _without_aside(text: str | None, sentence: Sentence) -> str | None:
    match = text and Sentence(text, [], sentence.language).find("debunk_aside")
    return text[: match.start()] if text and match else text


def _affirm(text: str, sentence: Sentence) -> str | None:
    """The text without its negation. None when it has none, or more than one."""
    for rule in lexicon("triage", sentence.language)["affirm"]:
        affirmed, count = regex.subn(rule["find"], rule["put"], text, count=1, flags=regex.I)
        if count:
            return None if Sentence(affirmed, [], sentence.language).find("negation") else str(affirmed)
    return None


def _tidy(text: str | None) -> str | None:
    body = (text or "").strip(" ,.:;!—-")
    return f"{body[0].upper()}{body[1:]}." if body else None
