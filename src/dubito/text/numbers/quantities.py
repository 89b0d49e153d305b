"""The quantities that a text asserts, each as an interval."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from dubito.text.numbers.amounts import Amount, amount
from dubito.text.periods import Period, periods
from dubito.text.tokens import Tokens
from dubito.text.words import stem, stop_words

Bound = Literal["exact", "about", "above", "below", "range"]

_ABOUT = 0.1
_ARTICLES = ("il", "lo", "la", "i", "gli", "le", "l", "'", "the", "a")


@dataclass(frozen=True)
class Quantity:
    """Characters `start` to `end` say that something lies between `low` and `high`.

    Values are in the base unit: "%" (fractions too), "pp" (percentage points), "USD", "EUR", "GBP", "times",
    "ordinal", "year", "m", "m2", "kg", "l" or "degree". `noun` is the stem of the thing counted.
    """

    start: int
    end: int
    text: str
    value: float
    low: float
    high: float
    bound: Bound
    unit: str | None
    noun: str | None


def quantities(text: str, language: str) -> list[Quantity]:
    """Every quantity, in order. Years, dates and numbers inside names (COVID-19) are none. Durations are."""
    tokens = Tokens(text, language, "quantities")
    found = list(_amounts(tokens, set()))
    if any(each.unit in (None, "ordinal") or each.value > 999 or "/" in text for each in found):
        dates = [
            period for period in periods(text, language) if not period.relative or not _is_duration(period, language)
        ]
        if dates:
            found = list(_amounts(tokens, {at for period in dates for at in range(period.start, period.end)}))
    return [_bounded(tokens, each) for each in _paired(tokens, found)]


def _is_duration(period: Period, language: str) -> bool:
    """Tells "five years ago" from "on 5 May"."""
    tokens = Tokens(period.text, language, "dates")
    return any(tokens.among(at, "spans") for at in range(len(tokens)))


def _amounts(tokens: Tokens, dated: set[int]) -> Iterator[Amount]:
    at = 0
    while at < len(tokens):
        if idiom := tokens.ahead(at, "idioms"):
            at = idiom[1]
        elif tokens.spans[at][0] not in dated and (found := amount(tokens, at)):
            yield found
            at = found.end
        else:
            at += 1


def _paired(tokens: Tokens, found: list[Amount]) -> list[Amount]:
    """Joins the ends of a range. In a change ("from 3 to 5 million") the ends stay apart and share their unit."""
    paired: list[Amount] = []
    for second in found:
        first = paired[-1] if paired else None
        if not first or first.upper or second.upper or not (link := _link(tokens, first, second)):
            paired.append(second)
            continue
        if first.scale == 1 and second.scale > 1 and 0.05 < first.value * second.scale / max(second.value, 1) < 20:
            first = replace(first, value=first.value * second.scale, slack=first.slack * second.scale)
        if first.unit is None:
            first = replace(first, unit=second.unit, factor=second.factor)
        elif second.unit is None:
            second = replace(second, unit=first.unit, factor=first.factor)
        if link == "range" and first.value < second.value and first.factor == second.factor:
            paired[-1] = replace(first, end=second.end, upper=second.value)
        else:
            paired[-1:] = [replace(first, counted=second.end if first.counted is None else first.counted), second]
    return paired


def _link(tokens: Tokens, first: Amount, second: Amount) -> Literal["range", "change"] | None:
    if not 0 < second.start - first.end <= 3 or (first.unit and second.unit and first.unit != second.unit):
        return None
    if first.unit and not second.unit and not tokens[first.end - 1][-1].isdecimal() and first.scale == 1:
        return None  # "up 5% to 10 million"
    if any(word not in _ARTICLES for word in tokens.words[first.end + 1 : second.start]):
        return None
    before = _before_article(tokens, first.start) - 1
    if tokens.among(first.end, "and"):
        return "range" if tokens.among(before, "between") else None
    if not tokens.among(first.end, "to"):
        return None
    return "change" if tokens.among(before, "from") or tokens[before] == "by" else "range"


def _before_article(tokens: Tokens, at: int) -> int:
    for _ in range(2):
        at -= tokens[at - 1] in _ARTICLES and not tokens.behind(at, "bounds")
    return at


def _bounded(tokens: Tokens, found: Amount) -> Quantity:
    first, last, word = found.start, found.end, "exact"
    if found.upper is not None:
        word = "range"
    elif before := _leading_bound(tokens, found):
        word, first = before
    elif after := tokens.ahead(found.end, "trailing_bounds"):
        word, last = after
    value, loose = found.value, max(found.slack, abs(found.value) * _ABOUT)
    readings: dict[str, tuple[Bound, float, float]] = {
        "exact": ("exact", value - found.slack, value + found.slack),
        "about": ("about", value - loose, value + loose),
        "almost": ("about", value - 1.5 * loose, value),
        "above": ("above", value, math.inf),
        "below": ("below", -math.inf, value),
        "range": ("range", value, found.upper or value),
    }
    bound, low, high = readings[word]
    start, end = tokens.spans[first][0], tokens.spans[last - 1][1]
    value, low, high = (float(f"{number * found.factor:.12g}") for number in (value, low, high))
    noun = _noun(tokens, last if found.counted is None else found.counted)
    return Quantity(start, end, tokens.text[start:end], value, low, high, bound, found.unit, noun)


def _leading_bound(tokens: Tokens, found: Amount) -> tuple[str, int] | None:
    cue = tokens.behind(_before_article(tokens, found.start), "bounds")
    if cue is None or found.unit == "ordinal":
        return None
    word, before = tokens[cue[1]], tokens[cue[1] - 1]
    # "$2 billion over ten years" gives a duration, and "went up to 5%" a level.
    lasts = found.unit == "year" and tokens[found.end] not in ("old", "ago", "of")
    if word == "over" and lasts and before not in ("for", "in", "of", "is", "are", "people", "gli"):
        return None
    if word == "up" and before in ("went", "gone", "go", "goes", "going", "is", "was", "are", "shot", "s"):
        return None
    return cue


def _noun(tokens: Tokens, at: int) -> str | None:
    """The first content word after the number or, in English, the first plural of the run: "5,000 new factory jobs"."""
    for _ in range(3):
        at += tokens.among(at, "fillers")
    run = []
    for word in tokens.words[at : at + 3]:
        if not word.isalpha() or word in stop_words(tokens.language):
            break
        run.append(word)
    plurals = [word for word in run if word.endswith("s") or word in ("people", "children", "women", "men")]
    chosen = (plurals if tokens.language == "en" else []) or run
    return stem(chosen[0], tokens.language) if chosen else None
