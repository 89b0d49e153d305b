"""Years, decades, months and days, as a text writes them."""

import calendar
import datetime as dt
import re
from typing import NamedTuple

from dubito.text.tokens import Tokens, phrases
from dubito.text.words import stop_words


class Days(NamedTuple):
    """The days `first` to `last`, named by tokens that stop before `end`."""

    end: int
    first: dt.date | None
    last: dt.date | None
    relative: bool = False


def absolute(tokens: Tokens, at: int) -> Days | None:
    """The day, month, year or decade that starts at this token."""
    if (decade := tokens.ahead(at, "decades")) and tokens.among(at - 1, "decade_cues"):
        return whole_years(decade[1], int(decade[0]), 10)
    if dotted := re.fullmatch(r"(\d\d?)\.(\d\d?)\.(\d{4})", tokens[at]):
        return in_month(at + 1, int(dotted[3]), int(dotted[2]), int(dotted[1]))
    if not (tokens[at].isdecimal() or tokens.among(at, "months")):
        return None
    return _numeric_day(tokens, at) or _month_of_year(tokens, at) or _decade(tokens, at) or _year(tokens, at)


def whole_years(end: int, year: int, count: int = 1) -> Days:
    return Days(end, dt.date(year, 1, 1), dt.date(year + count - 1, 12, 31))


def in_month(end: int, year: int, month: int, day: int | None) -> Days | None:
    try:
        return Days(
            end, dt.date(year, month, day or 1), dt.date(year, month, day or calendar.monthrange(year, month)[1])
        )
    except ValueError:
        return None


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and 1000 <= int(word) <= 2100


def _numeric_day(tokens: Tokens, at: int) -> Days | None:
    parts = [tokens[at], tokens[at + 2], tokens[at + 4]]
    if tokens[at + 1] not in ("/", "-") or tokens[at + 3] != tokens[at + 1]:
        return None
    if not all(part.isdecimal() and len(part) <= 4 for part in parts):
        return None
    one, two, three = map(int, parts)
    if _is_year(parts[0]):
        return in_month(at + 5, one, two, three)
    month, day = (one, two) if (tokens.language == "en" and one <= 12) or two > 12 else (two, one)
    year = three if three > 99 else three + (2000 if three < 50 else 1900)
    return in_month(at + 5, year, month, day)


def day_and_month(tokens: Tokens, at: int) -> tuple[int, int, int | None] | None:
    """The end, month and day of "4 July", "July 4th" or "July"."""
    day, name = None, at
    if leading := _day(tokens, at):
        day, name = leading[0], leading[1] + (tokens[leading[1]] == "of")
    month = tokens.ahead(name, "months")
    if month is None:
        return None
    end = month[1] + (tokens[month[1]] == "." and len(tokens[name]) <= 4 and tokens[month[1] + 1].isdecimal())
    if day is None and tokens.language != "it" and (trailing := _day(tokens, end)):
        day, end = trailing
    return end, int(month[0]), day


def _day(tokens: Tokens, at: int) -> tuple[int, int] | None:
    if not (tokens[at].isdecimal() and len(tokens[at]) <= 2 and 1 <= int(tokens[at]) <= 31) or measures(tokens, at):
        return None
    return int(tokens[at]), at + 1 + (tokens.joined(at + 1) and tokens.among(at + 1, "day_suffixes"))


def _month_of_year(tokens: Tokens, at: int) -> Days | None:
    if found := day_and_month(tokens, at):
        year = found[0] + tokens.among(found[0], "of")
        if _is_year(tokens[year]):
            return in_month(year + 1, int(tokens[year]), *found[1:])
    return None


def _decade(tokens: Tokens, at: int) -> Days | None:
    word, suffix = tokens[at], at + 1 + (tokens[at + 1] == "'")
    plural = tokens[suffix] == "s" and tokens.joined(suffix)
    cued = tokens.among(at - 1 - (tokens[at - 1] == "'"), "decade_cues") and (plural or tokens.language == "it")
    cued = cued or (plural and tokens[at - 1] == "'")
    if not (word.isdecimal() and word.endswith("0")):
        return None
    if _is_year(word) and (plural or cued):
        return whole_years(
            suffix + 1 if plural else at + 1, int(word), 100 if word.endswith("00") and word < "2000" else 10
        )
    return whole_years(suffix + 1 if plural else at + 1, 1900 + int(word), 10) if len(word) == 2 and cued else None


def _year(tokens: Tokens, at: int) -> Days | None:
    word = tokens[at]
    if len(word) == 2 and tokens[at - 1] == "'" and tokens.joined(at) and not tokens.joined(at - 1):
        return whole_years(at + 1, int(word) + (2000 if int(word) < 40 else 1900))
    if not _is_year(word) or tokens[at - 1] in ("$", "€", "£"):
        return None
    year, cued = int(word), tokens.among(at - 1, "cues")
    # "In 2010 dollars" is a year and "2000 dollars" is not. Nor are "1500 people" and "di 2000 posti".
    if measures(tokens, at) and not (cued and year % 50 and tokens[at + 1].isalpha()):
        return None
    counts = tokens[at + 1].isalpha() and tokens[at + 1] not in stop_words(tokens.language)
    sure = cued and tokens[at - 1] not in ("of", "by", "from", "between", "di", "a", "da", "tra", "fra")
    if not sure and (year < 1600 or year == 2100 or (counts and (year % 100 == 0 or year < 1900))):
        return None
    return whole_years(at + 1, year)


def measures(tokens: Tokens, at: int) -> bool:
    """Whether a unit or a scale follows the number."""
    after = [(tokens[at + 1],), (tokens[at + 1], tokens[at + 2])]
    listed = [phrases("quantities", tokens.language, key).meanings for key in ("units", "scales")]
    return tokens[at + 1] != "°" and any(phrase in meanings for phrase in after for meanings in listed)
