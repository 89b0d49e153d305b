"""What a series is counted in, as its headings say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from dubito.lexicon import LANGUAGES
from dubito.text.cues import cues
from dubito.text.tokens import Tokens
from dubito.text.words import words

CURRENCIES = ("USD", "EUR", "GBP")
_PER = re.compile(r"\b(?:per|ogni|every)\s+(?:(10*(?:[.,' ]000)*)(k)?\b|(thousand|mille|million|milione)\b)", re.I)
_SPELT = {"thousand": 1e3, "mille": 1e3, "million": 1e6, "milione": 1e6}
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]|(?:,| in) ([^,()]*)$")


@dataclass(frozen=True)
class Unit:
    """A cell times `factor` is in the base unit `kind` of `numbers.quantities`. `per` is the people a rate is for."""

    kind: str | None = None
    factor: float = 1.0
    per: float | None = None
    text: str = ""


def has_cue(text: str, key: str) -> bool:
    """Whether a table's words, in either language, have a phrase of one of the lexicon's lists."""
    return any(cues(Tokens(text, language, "tables"), key) for language in LANGUAGES)


def per_so_many(text: str) -> tuple[float, int, int] | None:
    """The 1,000 of "per 1,000", and where those words start and end."""
    if not (found := _PER.search(text)):
        return None
    number = _SPELT[found[3].lower()] if found[3] else float(re.sub(r"\D", "", found[1])) * (1e3 if found[2] else 1)
    return number, *found.span()


def _listed(text: str, topic: str, key: str) -> list[tuple[str, str]]:
    found = (cue for language in LANGUAGES for cue in cues(Tokens(text, language, topic), key))
    return [(cue.meaning, text[cue.start : cue.end]) for cue in sorted(found, key=lambda cue: cue.start)]


@lru_cache(maxsize=10_000)
def stated(text: str) -> Unit:
    """The unit in one heading. Words such as "days" count only in brackets or at its end, after a comma or "in"."""
    per = per_so_many(text)
    rest = f"{text[: per[1]]} {text[per[2] :]}" if per else text
    asides = [found[1] or found[2] or "" for found in _ASIDE.finditer(rest)]
    asides = [aside for aside in asides if not re.search(r"\d\d(?<!00)|[2-9]", aside)]  # "(15 to 24 years)"
    units = [found for found in _listed(rest, "quantities", "units") if found[0].split()[0] in ("%", *CURRENCIES)]
    # "Megawatt hours" are no hours.
    asides = [
        x
        for x in asides
        if len(words(x)) <= 1 + len(_listed(x, "tables", "scales")) + len({"in", "of", "di"} & set(words(x)))
    ]
    units = units or [
        (meaning, word)
        for meaning, word in _listed(" ; ".join(asides), "quantities", "units")
        if len(word) > 1 and meaning.split()[0] not in ("times", "pp") and word.lower() not in ("year", "anno")
    ]
    scales = _listed(rest, "tables", "scales")[:1]
    kind, size = units[0][0].split() if units else (None, "1")
    shown = " ".join([word for _, word in [*units[:1], *scales]] + ([text[per[1] : per[2]]] if per else []))
    people = per[0] if per else 1.0 if has_cue(text, "per_head") else None
    return Unit(kind, float(size) * (float(scales[0][0]) if scales else 1), people, "%" if kind == "%" else shown)


def unit_of(labels: Sequence[str], general: Sequence[str]) -> Unit:
    """What a series' own labels say comes before what the title and notes say of the whole table."""
    own, shared = ([stated(text) for text in texts] for texts in (labels, general))
    kind = next((unit for unit in [*own, *shared] if unit.kind), Unit())
    per = next((unit for unit in [*own, *shared] if unit.per), Unit())
    if kind.kind == "%":
        return Unit("%", text="%")
    scaled = [
        unit for unit in [*own, *([] if per.per and per in own else shared)] if unit.factor != 1 and unit.kind != "%"
    ]
    scale = next((unit for unit in scaled if unit.kind in (None, kind.kind)), kind)
    factor = scale.factor * (1 if scale.kind else kind.factor)
    return Unit(kind.kind, factor, per.per, " ".join(dict.fromkeys(f"{kind.text} {scale.text} {per.text}".split())))
