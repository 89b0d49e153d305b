"""Filling in who "I" is and when "last year" was, so that a question can be read without its claim."""

import datetime as dt
import re
from collections.abc import Sequence

from dubito.lexicon import LANGUAGES, lexicon
from dubito.records import Claim
from dubito.text import social
from dubito.text.dates import periods
from dubito.text.grammar.english_words import among, forms, inflect, is_plural, split
from dubito.text.names import names
from dubito.text.words import word_set, words

_REMEMBERED = 400


def speaker_of(claim: Claim) -> str | None:
    """The speaker, unless it is a source such as "Facebook posts" or the claim reports someone else's words."""
    anonymous = word_set("questions", claim.language, "anonymous")
    if not claim.speaker or anonymous & set(words(claim.speaker)):
        return None
    reported = re.search(lexicon("questions", claim.language)["reported"], claim.text)
    return None if reported else " ".join(claim.speaker.split()[:6])


def _third_person(found: re.Match[str]) -> str:
    verb = found["verb"]
    present = "VB" in forms(verb) and "VBD" not in forms(verb) and verb not in ("can", "will")
    return f"I{found['between']} {inflect(verb, 'VBZ') if present else verb}"


def _first_person(text: str, speaker: str, language: str) -> str:
    table = lexicon("questions", language)["first_person"]["swaps"]
    if language == "en":
        text = re.sub(
            r"(?<!and )\bI(?P<between>(?: \w+ly| never| also| still)?) (?P<verb>(?!am\b)[a-z]+)\b(?!['’]t)",
            _third_person,
            text,
        )
    for pattern, replacement in table:
        text = re.sub(pattern, replacement, text)
    return text.replace("{speaker}", speaker)


def _named(first: dt.date, last: dt.date, language: str) -> tuple[str, str] | None:
    """A calendar year, month or day in words, and which of them it is."""
    from babel.dates import format_date

    if first == last:
        return "day", format_date(first, "long", language)
    if first.day != 1 or (last + dt.timedelta(1)).day != 1 or first.year != last.year:
        return None
    if first.month == last.month:
        return "month", format_date(first, "MMMM y", language)
    return ("year", str(first.year)) if (first.month, last.month) == (1, 12) else None


def _dated(text: str, date: dt.date, language: str) -> str:
    table = lexicon("questions", language)["times"]
    for period in reversed(periods(text, language, date)):
        vague = re.search(table["vague"], period.text, re.IGNORECASE)
        named = period.first and period.last and _named(period.first, period.last, language)
        if not period.relative or vague or not named:
            continue
        before, after = text[: period.start], text[period.end :]
        if language == "it":
            before = re.sub(r"(?i)\b(?:l['’]|lo |il |la )$", "", before)
        governed = re.search(table["governed"], before, re.IGNORECASE) or after.startswith(("'s", "’s"))
        frame = table["after_preposition"] if governed else table[named[0]]
        text = before + frame.format(named[1]) + after
    return contract(text, language)


def contract(text: str, language: str) -> str:
    """Joins prepositions and articles, as Italian does: "di il" is "del"."""
    for pattern, replacement in lexicon("questions", language)["contractions"]["swaps"]:
        text = re.sub(pattern, replacement, text)
    return text


def _pronoun(text: str, subjects: Sequence[str], before: str) -> str:
    """An opening pronoun stands for an earlier subject that it agrees with, or else for the one person named."""
    pronoun, *rest = split(text) or [""]
    known = [
        subject for subject in subjects if not among(subject, "pronouns", "determiners") and len(subject.split()) <= 8
    ]
    last = known[-1] if known and known[-1] == subjects[-1] else ""
    people = [subject for subject in known if subject.split()[-1].istitle()]
    named = {name.text for name in names(before, "en") if not name.place and name.text.istitle()}
    person = people[-1] if people else named.pop() if len(named) == 1 else ""
    plural = bool(last) and is_plural(last.split()[-1])
    empty = re.match(r"(?:\w+ ){0,3}(?:that|to)\b|(?:\w+ )?(?:cost|take)", " ".join(rest))  # "It is true that"
    meant = {
        **dict.fromkeys(("he", "she"), person),
        "they": last if plural else "",
        "it": "" if plural or empty or last in people or "," in last else last,
    }.get(pronoun.lower())
    return " ".join([meant, *rest]) if meant else text


def resolve(text: str, claim: Claim, subjects: Sequence[str] = (), before: str = "") -> str:
    """The text with what is known filled in. `subjects` are those of the words `before` it."""
    if claim.language not in LANGUAGES:
        return text
    speaker = speaker_of(claim)
    if claim.language == "en":
        about_self = re.match(r"Says (?:that )?s?he\b", claim.text)
        text = _pronoun(text, [speaker, *subjects] if speaker and about_self else subjects, before[-_REMEMBERED:])
    if speaker:
        text = _first_person(text, speaker, claim.language)
    return _dated(text, claim.date, claim.language) if claim.date else text


def known_text(claim: Claim) -> str:
    """All that the user has said about the claim, as typed and as filled in."""
    facts = (claim.speaker, claim.venue, claim.date and claim.date.year, claim.text, social.clean(claim.text))
    return " . ".join([*(str(fact) for fact in facts if fact), resolve(claim.text, claim)])
