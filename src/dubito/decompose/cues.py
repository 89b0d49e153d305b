"""What a clause offers to ask about: a trend, a cause, a ranking, a vote, a law."""

import re

from dubito.lexicon import lexicon
from dubito.text.dates import periods
from dubito.text.grammar.english_words import forms, lemma
from dubito.text.names import names
from dubito.text.quantities import quantities
from dubito.text.statements import subject_of, uncapitalised
from dubito.text.words import stems

_LONGEST_SLOT = 9


def _by_pattern(text: str, language: str) -> dict[str, str]:
    table, found = lexicon("implied", language), {}
    for slot, patterns in table["slots"].items():
        matches = (re.search(pattern.replace("<stop>", table["stop"]), text) for pattern in patterns)
        if value := next((match[1] for match in matches if match), None):
            for pattern, article in table.get("articles", []):
                value = re.sub(pattern, article, value)
            found[slot] = value
    return found


def _trend(text: str, subject: str, measure: str | None, language: str) -> dict[str, str]:
    """The thing that rose or fell, and the words for its direction. A denied trend has no baseline to ask for."""
    table = lexicon("implied", language)
    found = [(match, way) for way in ("rise", "fall") if (match := re.search(rf"\b(?:{table[way]['words']})\b", text))]
    if not found:
        return {}
    match, way = min(found, key=lambda pair: pair[0].start())
    if re.search(lexicon("questions", language)["denial"], text[: match.start()]):
        return {}
    _, _, after = text.partition(subject) if subject else ("", "", "")
    moved = re.match(rf"(?:\s\w+){{0,2}}\s{re.escape(match[0])}(?:{table['stop']}|\s\w+(?:ly|mente)\b)", after)
    clausal = language == "en" and any(forms(word) & {"VBD"} and word.endswith("ed") for word in subject.split()[2:])
    if not measure and moved and not clausal and stems(subject, language) and not quantities(subject, language):
        measure = subject if not _is_person(subject, language) and not _is_place(subject, language) else None
    words = {slot: word for slot, word in table[way].items() if slot != "words"}
    return {"measure": measure, **words} if measure else {}


def _is_place(subject: str, language: str) -> bool:
    return any(
        name.place and name.end >= len(subject.rstrip(".")) and name.start <= 4 for name in names(subject, language)
    )


def _is_person(subject: str, language: str) -> bool:
    words = subject.split()
    titled = bool(words) and all(word[0].isupper() for word in words) and not words[-1].isupper()
    named = any(name.end == len(subject) and not name.place for name in names(subject, language))
    return titled and named


def _amount(text: str, language: str) -> str | None:
    """The first figure that has a unit or counts something."""
    for quantity in quantities(text, language):
        if any(char.isdigit() for char in quantity.text) and quantity.unit in (None, "%", "USD", "EUR", "GBP"):
            counted = re.match(r" \w+", text[quantity.end :])
            if quantity.unit is None and counted and [quantity.noun] == stems(counted[0], language):
                return quantity.text + counted[0]
            if quantity.unit or quantity.value >= 1000:
                return quantity.text
    return None


def cues(clause: str, language: str) -> dict[str, str]:
    """The slots that the lexicon's patterns can fill from a clause."""
    text = uncapitalised(clause.replace("’", "'").rstrip("?"), language)
    subject, found = subject_of(text, language) or "", _by_pattern(text, language)
    found |= _trend(text, subject, found.pop("measure", None), language)
    places = [
        name for name in names(text, language) if name.place and re.search(r"\b[iI]n (the )?$", text[: name.start])
    ]
    years = [period.first.year for period in periods(text, language) if period.first]
    others = {
        "subject": subject if stems(subject, language) else None,
        "agent": subject if _is_person(subject, language) else None,
        "located": subject if _is_place(subject, language) else None,
        "place": places[0].text if places and places[0].key != "united states" else None,
        "country": "italy" if any(name.key == "italy" for name in names(text, language)) else None,
        "start": str(min(years)) if years else None,
        "amount": _amount(text.partition(f" {found['future']} ")[2] if "future" in found else text, language),
    }
    if language == "en" and (deed := found.get("deed")):
        verb, _, rest = deed.partition(" ")
        found["deed"] = f"{lemma(verb)} {rest}"
    found |= {slot: value for slot, value in others.items() if value}
    return {"clause": text} | {slot: value for slot, value in found.items() if len(value.split()) <= _LONGEST_SLOT}
