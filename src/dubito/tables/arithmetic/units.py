"""What a series is counted in, as its headings say."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from dubito.lexicon import LANGUAGES
from dubito.text.cues import cues
from dubito.text.tokens import Tokens
from dubito.text.words import words

CURRENCIES = ("USD", "EUR", "GBP")
_PER = re.compile(r"\b(?:per|ogni|every)\s+(?:(10*(?:[.,' ]000)*)(k)?\b|(thousand|mille|million|milione)\b)", re.I)
_SPELT = {"thousand": 1e3, "mille": 1e3, "million": 1e6, "milione": 1e6}
# A scale in digits: '000, x 1,000, (1000 head), 10^6.
_ZEROS = r"000(?:[.,'’ ]?000)*"
_MULTIPLIER = re.compile(
    rf"(?<![\d.,])(?<!\d )(?P<zeros>{_ZEROS})s?\b|(?:\bx|×)\s?(?P<times>1[.,' ]?{_ZEROS}|100?)\b(?!\^)"
    rf"|(?:^|[(\[]|\bin )[£$€]?\s?(?P<unit>1[.,' ]?{_ZEROS})s?(?=(?: (?!or |and |e |o )[^\W\d]+){{0,2}}(?:[)\]]|\.?$))"
    r"|\b10(?:\^(?P<power>\d\d?)|(?P<raised>[³⁶⁹]))",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"[(\[]([^()\[\]]*)[)\]]|(?:,| in) ([^,()]*)$")


@dataclass(frozen=True)
class Unit:
    """A cell times `factor` is in the base unit `kind` of `numbers.quantities`. `per` is the people a rate is for.

    `scale` is the part of the factor that is no unit: 1000 for "thousand tonnes", whose factor is a million. It is
    `sure` if the table leaves no doubt of that scale for the statement at hand.
    """

    kind: str | None = None
    factor: float = 1.0
    per: float | None = None
    text: str = ""
    scale: float = 1.0
    sure: bool = False

    def factor_to(self, claimed: str | None) -> float:
        """A figure claimed with no unit that is known here is in the table's own: feet, say, and not metres."""
        return self.scale if claimed is None and self.kind and not self.per else self.factor


def has_cue(text: str, key: str) -> bool:
    """Whether a table's words, in either language, have a phrase of one of the lexicon's lists."""
    return any(cues(Tokens(text, language, "tables"), key) for language in LANGUAGES)


def headed(heading: str, key: str) -> bool:
    """Whether a heading has a phrase of the lexicon's list, in which ^ and $ stand for its ends."""
    return has_cue(f"^ {' '.join(words(heading))} $", key)


def per_so_many(text: str) -> tuple[float, int, int] | None:
    """The 1,000 of "per 1,000", and where those words start and end."""
    if not (found := _PER.search(text)):
        return None
    number = _SPELT[found[3].lower()] if found[3] else float(re.sub(r"\D", "", found[1])) * (1e3 if found[2] else 1)
    return number, *found.span()


def listed(text: str, topic: str, key: str) -> list[tuple[str, str]]:
    """The meaning and the words of each phrase of a list that a text has, in either language."""
    found = (cue for language in LANGUAGES for cue in cues(Tokens(text, language, topic), key))
    return [(cue.meaning, text[cue.start : cue.end]) for cue in sorted(found, key=lambda cue: cue.start)]


def _scale(text: str) -> tuple[float, str, str]:
    """The scale that a text states, its words, and the rest. "The nearest thousand" and "2 million" state none."""
    found = {
        (cue.start, cue.end): float(cue.meaning)
        for language in LANGUAGES
        for cue in cues(Tokens(text, language, "tables"), "scales")
        if not re.search(r"(\d|\b(one|two|five|ten|a|un|di un))[ -]?$", text[: cue.start], re.IGNORECASE)
    }
    for match in _MULTIPLIER.finditer(text):
        power = match["power"] or (match["raised"] and unicodedata.digit(match["raised"]))
        found[match.span()] = 10.0 ** int(power or match[0].count("0"))
    kept = sorted(span for span in found if not has_cue(" ".join(text[: span[0]].split()[-2:]), "rounding"))
    # "Hundreds of thousands" is one scale. Two that stand apart are for different things, and neither is taken.
    if not kept or any(text[a:b].strip() not in ("", "of", "di") for (_, a), (b, _) in pairwise(kept)):
        return 1.0, "", text
    start, end = kept[0][0], kept[-1][1]
    scale, said = math.prod(found[span] for span in kept), text[start:end]
    return scale, f"× {scale:.0f}" if re.search(r"[\d(]", said) else said, f"{text[:start]} {text[end:]}"


def unstated(text: str) -> str:
    """A heading less its rate and scale, as far as those were understood."""
    per = per_so_many(text)
    return _scale(f"{text[: per[1]]} {text[per[2] :]}" if per else text)[2]


def unit_words(text: str) -> set[str]:
    """Its words for units and scales."""
    found = [*listed(text, "quantities", "units"), *listed(text, "tables", "scales")]
    return {word for _, said in found for word in words(said)}


def with_unit_aside(heading: str) -> str:
    """A heading such as "rent gbp" or "deaths per 100k", with the unit at its end put in brackets."""
    parts = heading.split()
    for at in range(1, len(parts)):
        tail = " ".join(parts[at:])
        if set(words(tail)) <= unit_words(tail) or (per_so_many(tail) or (0, 1))[1] == 0:
            return f"{' '.join(parts[:at])} ({tail})"
    return heading


@lru_cache(maxsize=10_000)
def stated(text: str) -> Unit:
    """The unit in one heading. Words such as "days" count only in brackets or at its end, after a comma or "in"."""
    per = per_so_many(text)
    rest = f"{text[: per[1]]} {text[per[2] :]}" if per else text
    asides = [_scale(found[1] or found[2] or "")[2] for found in _ASIDE.finditer(rest)]
    asides = [aside for aside in asides if not re.search(r"\d", aside)]  # "(15 to 24 years)"
    units = [found for found in listed(rest, "quantities", "units") if found[0].split()[0] in ("%", *CURRENCIES)]
    # "Megawatt hours" are no hours.
    asides = [aside for aside in asides if len(set(words(aside)) - {"in", "of", "di"}) <= 1]
    units = units or [
        (meaning, word)
        for meaning, word in listed(" ; ".join(asides), "quantities", "units")
        if len(word) > 1 and meaning.split()[0] not in ("times", "pp") and word.lower() not in ("year", "anno")
    ]
    scale, scaled, _ = _scale(rest)
    kind, size = units[0][0].split() if units else (None, "1")
    named = [word for _, word in units[:1] if word not in scaled]
    shown = " ".join(filter(None, [*named, scaled, per and text[per[1] : per[2]]]))
    people = per[0] if per else 1.0 if has_cue(text, "per_head") else None
    return Unit(kind, float(size) * scale, people, "%" if kind == "%" else shown, scale)


def unit_of(labels: Sequence[str], general: Sequence[str]) -> Unit:
    """What a series' own labels say comes before what the title and notes say of the whole table."""
    own, shared = ([stated(text) for text in texts] for texts in (labels, general))
    kind = next((unit for unit in [*own, *shared] if unit.kind), Unit())
    per = next((unit for unit in [*own, *shared] if unit.per), Unit())
    if kind.kind == "%":
        return Unit("%", text="%")
    scaled = (unit for unit in [*own, *([] if per.per and per in own else shared)] if unit.scale != 1)
    scale = next((unit for unit in scaled if unit.kind in (None, kind.kind)), Unit())
    text = " ".join(dict.fromkeys(f"{kind.text} {scale.text} {per.text}".split()))
    return Unit(kind.kind, kind.factor / kind.scale * scale.scale, per.per, text, scale.scale)
