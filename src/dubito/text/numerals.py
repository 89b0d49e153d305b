"""One number, in digits or in words: "1.234,5", "12 mln", "two and a half million"."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit, text2num

from dubito.lexicon import LANGUAGES, lexicon
from dubito.text.tokens import Tokens, phrases

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_POWER = re.compile("⁻?[⁰¹²³⁴-⁹]{1,2}")
_MOST_DIGITS = 24
_MOST_WORDS = 6


class Numeral(NamedTuple):
    """A number that ends before token `end`. `step` is the worth of its last digit."""

    value: float
    step: float
    end: int
    scale: float = 1


def numeral(tokens: Tokens, at: int) -> Numeral | None:
    """The number that starts at this token."""
    if not (
        tokens[at][-1:].isdecimal()
        or _VULGAR.fullmatch(tokens[at])
        or tokens[at] in _openers(tokens.language)
        or _value(tokens[at], tokens.language) is not None
    ):
        return None
    number = _scaled(tokens, at)
    # "2 milioni e 300 mila", "one million two hundred thousand"
    while number and number.scale >= 100:
        rest = _scaled(tokens, number.end + tokens.among(number.end, "and"))
        if not rest or rest.value >= number.scale or not _continues(tokens, number, rest):
            break
        number = Numeral(number.value + rest.value, rest.step, rest.end, rest.scale)
    return number


@cache
def _openers(language: str) -> frozenset[str]:
    """Words that are no number alone, but may start one: "a million", "mezzo miliardo"."""
    keys = ("articles", "doubtful", "half", "elided")
    return frozenset[str]().union(*(phrases("quantities", language, key).firsts for key in keys))


def _continues(tokens: Tokens, number: Numeral, rest: Numeral) -> bool:
    if tokens[number.end + tokens.among(number.end, "and")][:1].isalpha():
        return not tokens.among(rest.end - 1, "doubtful") and (number.scale <= 1000 or rest.value >= 1000)
    return number.scale == rest.scale * 1000 > 1000


def _scaled(tokens: Tokens, at: int) -> Numeral | None:
    number = _plain(tokens, at)
    if number is None:
        return None
    value, step, end, _ = and_a_half(tokens, _with_power(tokens, _with_fraction(tokens, number)))
    scale = 1.0
    while (factor := _scale(tokens, at, end + (dash := tokens[end] == "-"))) > scale:
        scale, value, step, end = factor, value * factor, step * factor, end + dash + 1
    return and_a_half(tokens, Numeral(value, step, end, scale))


def _with_fraction(tokens: Tokens, whole: Numeral) -> Numeral:
    """4½, 4 1/2, "one point four", "due virgola cinque"."""
    end = whole.end
    if whole.step != 1:
        return whole
    if _VULGAR.fullmatch(tokens[end]):
        return Numeral(whole.value + unicodedata.numeric(tokens[end]), 0.1, end + 1)
    if (typed := "".join(tokens.words[end : end + 3])) in ("1/2", "1/4", "3/4") and tokens[end + 3] != "/":
        return Numeral(whole.value + int(typed[0]) / int(typed[2]), 0.1, end + 3)
    digits, at = "", end + 1
    while tokens.among(end, "point") and (part := _spelled(tokens, at)):
        digits, at = f"{digits}{part.value:.0f}", part.end
    return Numeral(whole.value + float(f"0.{digits}"), 10.0 ** -len(digits), at) if digits else whole


def _with_power(tokens: Tokens, number: Numeral) -> Numeral:
    """10⁶ and 3 × 10⁶."""
    times = tokens[number.end] in ("×", "x", "·") and tokens[number.end + 1] == "10"
    at = number.end + 2 * times
    signed = tokens[at] == "⁻"
    power = "".join(tokens.words[at : at + signed + 1])
    if tokens[at - 1] != "10" or not (tokens.joined(at) and _POWER.fullmatch(power)) or power == "¹":
        return number
    factor = 10.0 ** int(unicodedata.normalize("NFKC", power).replace("−", "-"))
    value, step = (number.value, number.step) if times else (1.0, 0.1)
    return Numeral(value * factor, step * factor, at + signed + 1)


def _plain(tokens: Tokens, at: int) -> Numeral | None:
    word = tokens[at]
    if _VULGAR.fullmatch(word):
        return Numeral(unicodedata.numeric(word), 0.01, at + 1)
    if word[-1:].isdecimal():
        read = _digits(word, tokens.language)
        return Numeral(*read, at + 1) if read else None
    if elided := tokens.ahead(at, "elided"):
        return Numeral(float(elided[0]), 1, elided[1])
    after_article = at + 1 + tokens.among(at + 1, "articles")
    if tokens.among(at, "half") and tokens.ahead(after_article, "scales"):
        return Numeral(0.5, 0.1, after_article)
    if (tokens.among(at, "articles") or tokens.among(at, "doubtful")) and tokens.ahead(at + 1, "scales"):
        return Numeral(1, 1, at + 1)
    return _spelled(tokens, at)


def _digits(word: str, language: str) -> tuple[float, float] | None:
    """The value and step of a run of digits. Three digits after a mark are read by the language's own rule."""
    word = re.sub(r"[\s']", "", word)
    if len(word) > _MOST_DIGITS:
        return None
    decimal = lexicon("quantities", language)["decimal"] if language in LANGUAGES else None
    if _GROUPED.fullmatch(word) and (word[-4] != decimal or len(word) > 7 or word.endswith("000")):
        return float(re.sub("[.,]", "", word)), 1
    parts = re.fullmatch(r"(\d*|\d{1,3}(?:\.\d{3})+(?=,)|\d{1,3}(?:,\d{3})+(?=\.))(?:[.,](\d+))?", word)
    if parts is None:
        return None
    fraction = parts[2] or ""
    return float(f"0{re.sub('[.,]', '', parts[1])}.{fraction}"), 10.0 ** -len(fraction)


def _spelled(tokens: Tokens, at: int) -> Numeral | None:
    """The longest run of number words, up to a scale such as "million", which is read apart."""
    best, spelled, end = None, "", at
    while end < at + _MOST_WORDS and _value(tokens[end], tokens.language) is not None:
        spelled = f"{spelled} {tokens[end]}".strip()
        value = _value(spelled, tokens.language)
        if value is None or (tokens.among(end, "scales") and not (best and tokens[end] == "hundred")):
            break
        best = Numeral(value, 1, end + 1)
        end += 1 + (tokens[end + 1] == "-" or (tokens[end] == "hundred" and tokens.among(end + 1, "and")))
    return best


@lru_cache(maxsize=50_000)
def _value(spelled: str, language: str) -> float | None:
    if language not in LANGUAGES or len(spelled) < 2 or not spelled[0].isalpha():
        return None
    # text2num takes these for numbers too, and reads "millions" as one million.
    if spelled in ("oh", "nought") or (language == "en" and spelled.endswith("s")):
        return None
    for form in (spelled, re.sub("(?<=.)tre$", "tré", spelled)):
        try:
            return float(text2num(form, language))
        except ValueError:
            continue
    return None


def _scale(tokens: Tokens, start: int, at: int) -> float:
    if found := tokens.ahead(at, "scales"):
        return float(found[0])
    found = tokens.ahead(at, "short_scales")
    if found and tokens.joined(at) and (tokens.typed(at) == "M" or tokens[start - 1] in ("$", "€", "£")):
        return float(found[0])
    return 0


def and_a_half(tokens: Tokens, number: Numeral) -> Numeral:
    """The number with the half that follows it, if one does."""
    half = number.end + 1 + tokens.among(number.end + 1, "articles")
    if tokens.among(number.end, "and") and tokens.among(half, "half"):
        return Numeral(number.value + number.scale / 2, number.scale / 10, half + 1, number.scale)
    return number


@lru_cache(maxsize=50_000)
def ordinal(word: str, language: str) -> int | None:
    """The rank that a word such as "third" or "ventesimo" gives."""
    if language == "it" and re.search("...esim[aeio]$", word):
        digits = re.match(r"\d+", alpha2digit(word[:-1] + "o", "it", 0))
        return int(digits[0]) if digits else None
    listed = lexicon("quantities", language)["ordinals"].split()
    return next((rank for rank, forms in enumerate(listed, 1) if word in forms.split("|")), None)
