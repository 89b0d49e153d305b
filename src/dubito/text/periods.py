"""The stretches of time that a text speaks of."""

import calendar
import datetime as dt
import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from dubito.text.numerals import numeral
from dubito.text.tokens import Tokens, phrases
from dubito.text.words import stop_words

_DAYS = {"century": 36525, "decade": 3652.5, "year": 365.25, "month": 30.44, "week": 7, "day": 1}


@dataclass(frozen=True)
class Period:
    """Characters `start` to `end` name the days `first` to `last`.

    A relative period ("last year", "in March") has days only when the date of the text is known.
    """

    start: int
    end: int
    text: str
    first: dt.date | None
    last: dt.date | None
    relative: bool


class _Found(NamedTuple):
    end: int
    first: dt.date | None
    last: dt.date | None
    relative: bool = False


def periods(text: str, language: str, base: dt.date | None = None) -> list[Period]:
    """Every year, decade, month, day, range and relative time, in order. `base` is the day the text was written."""
    tokens, found, at = Tokens(text, language, "dates"), [], 0
    spans, openers = phrases("dates", language, "spans").firsts, _openers(language)
    while at < len(tokens):
        opens = tokens[at] in openers or tokens[at][0].isdecimal() or not spans.isdisjoint(tokens.words[at : at + 5])
        if period := _range(tokens, at, base) if opens else None:
            start, end = tokens.spans[at][0], tokens.spans[period.end - 1][1]
            found.append(Period(start, end, text[start:end], period.first, period.last, period.relative))
        at = period.end if period else at + 1
    return found


@cache
def _openers(language: str) -> frozenset[str]:
    return frozenset[str]().union(
        *(phrases("dates", language, key).firsts for key in ("months", "decades", "relative"))
    )


def _range(tokens: Tokens, at: int, base: dt.date | None) -> _Found | None:
    opening = _absolute(tokens, at)
    if opening is None or opening.first is None:
        return _month_alone(tokens, at, base) or _relative(tokens, at, base)
    between = tokens.among(at - 1, "between") or tokens.among(at - 2, "between")
    link = tokens.ahead(opening.end, "and" if between else "to") or tokens.ahead(opening.end, "to")
    if link is None:
        return opening
    closing, short = _absolute(tokens, link[1]), link[1] + (tokens[link[1]] == "'")
    if (
        closing is None
        and re.fullmatch(r"\d\d", tokens[short])
        and tokens.joined(short)
        and not _measures(tokens, short)
    ):
        closing = _years(short + 1, opening.first.year // 100 * 100 + int(tokens[short]))
    if closing and closing.first and closing.first > opening.first:
        return _Found(closing.end, opening.first, closing.last)
    return opening


def _absolute(tokens: Tokens, at: int) -> _Found | None:
    if (decade := tokens.ahead(at, "decades")) and tokens.among(at - 1, "decade_cues"):
        return _years(decade[1], int(decade[0]), 10)
    if dotted := re.fullmatch(r"(\d\d?)\.(\d\d?)\.(\d{4})", tokens[at]):
        return _in_month(at + 1, int(dotted[3]), int(dotted[2]), int(dotted[1]))
    if not (tokens[at].isdecimal() or tokens.among(at, "months")):
        return None
    return _numeric_day(tokens, at) or _month_of_year(tokens, at) or _decade(tokens, at) or _year(tokens, at)


def _years(end: int, year: int, count: int = 1) -> _Found:
    return _Found(end, dt.date(year, 1, 1), dt.date(year + count - 1, 12, 31))


def _in_month(end: int, year: int, month: int, day: int | None) -> _Found | None:
    try:
        return _Found(
            end, dt.date(year, month, day or 1), dt.date(year, month, day or calendar.monthrange(year, month)[1])
        )
    except ValueError:
        return None


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and 1000 <= int(word) <= 2100


def _numeric_day(tokens: Tokens, at: int) -> _Found | None:
    parts = [tokens[at], tokens[at + 2], tokens[at + 4]]
    if tokens[at + 1] not in ("/", "-") or tokens[at + 3] != tokens[at + 1]:
        return None
    if not all(part.isdecimal() and len(part) <= 4 for part in parts):
        return None
    one, two, three = map(int, parts)
    if _is_year(parts[0]):
        return _in_month(at + 5, one, two, three)
    month, day = (one, two) if (tokens.language == "en" and one <= 12) or two > 12 else (two, one)
    year = three if three > 99 else three + (2000 if three < 50 else 1900)
    return _in_month(at + 5, year, month, day)


def _day_and_month(tokens: Tokens, at: int) -> tuple[int, int, int | None] | None:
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
    if not (tokens[at].isdecimal() and len(tokens[at]) <= 2 and 1 <= int(tokens[at]) <= 31) or _measures(tokens, at):
        return None
    return int(tokens[at]), at + 1 + (tokens.joined(at + 1) and tokens.among(at + 1, "day_suffixes"))


def _month_of_year(tokens: Tokens, at: int) -> _Found | None:
    if found := _day_and_month(tokens, at):
        year = found[0] + tokens.among(found[0], "of")
        if _is_year(tokens[year]):
            return _in_month(year + 1, int(tokens[year]), *found[1:])
    return None


def _month_alone(tokens: Tokens, at: int, base: dt.date | None) -> _Found | None:
    """A month without a year is the latest such month, or the coming one after "next"."""
    found = _day_and_month(tokens, at)
    if found is None:
        return None
    end, month, day = found
    names = [name for name in range(at, end) if tokens.among(name, "doubtful_months")]
    if names and tokens.language == "en" and not tokens.typed(names[0]).istitle():
        return None
    if names and day is None and (tokens.language == "it" or not tokens.among(at - 1, "cues")):
        return None
    if base is None:
        return _Found(end, None, None, True)
    coming = tokens[at - 1] in ("next", "prossimo", "by", "entro")
    period = _in_month(end, base.year + (month < base.month if coming else -(month > base.month)), month, day)
    return period._replace(relative=True) if period else None


def _decade(tokens: Tokens, at: int) -> _Found | None:
    word, suffix = tokens[at], at + 1 + (tokens[at + 1] == "'")
    plural = tokens[suffix] == "s" and tokens.joined(suffix)
    cued = tokens.among(at - 1 - (tokens[at - 1] == "'"), "decade_cues") and (plural or tokens.language == "it")
    cued = cued or (plural and tokens[at - 1] == "'")
    if not (word.isdecimal() and word.endswith("0")):
        return None
    if _is_year(word) and (plural or cued):
        return _years(suffix + 1 if plural else at + 1, int(word), 100 if word.endswith("00") and word < "2000" else 10)
    return _years(suffix + 1 if plural else at + 1, 1900 + int(word), 10) if len(word) == 2 and cued else None


def _year(tokens: Tokens, at: int) -> _Found | None:
    word = tokens[at]
    if len(word) == 2 and tokens[at - 1] == "'" and tokens.joined(at) and not tokens.joined(at - 1):
        return _years(at + 1, int(word) + (2000 if int(word) < 40 else 1900))
    if not _is_year(word) or tokens[at - 1] in ("$", "€", "£"):
        return None
    year, cued = int(word), tokens.among(at - 1, "cues")
    # "In 2010 dollars" is a year and "2000 dollars" is not. Nor are "1500 people" and "di 2000 posti".
    if _measures(tokens, at) and not (cued and year % 50 and tokens[at + 1].isalpha()):
        return None
    counts = tokens[at + 1].isalpha() and tokens[at + 1] not in stop_words(tokens.language)
    sure = cued and tokens[at - 1] not in ("of", "by", "from", "between", "di", "a", "da", "tra", "fra")
    if not sure and (year < 1600 or year == 2100 or (counts and (year % 100 == 0 or year < 1900))):
        return None
    return _years(at + 1, year)


def _measures(tokens: Tokens, at: int) -> bool:
    """Whether a unit or a scale follows the number."""
    after = [(tokens[at + 1],), (tokens[at + 1], tokens[at + 2])]
    listed = [phrases("quantities", tokens.language, key).meanings for key in ("units", "scales")]
    return tokens[at + 1] != "°" and any(phrase in meanings for phrase in after for meanings in listed)


def _relative(tokens: Tokens, at: int, base: dt.date | None) -> _Found | None:
    if (named := tokens.ahead(at, "relative")) and not (tokens[at - 1] == "the" and tokens[at] == "last"):
        unit, offset = named[0].split()
        return _shifted(named[1], base, unit, int(offset))
    recent = tokens.among(at, "recent")
    number = numeral(tokens.under("quantities"), at + recent)
    if not (number or recent or tokens.among(at, "articles")):
        return None
    span, count = tokens.ahead(number.end if number else at + 1, "spans"), number.value if number else 1
    if span is None or count * _DAYS[span[0]] > 200 * _DAYS["year"]:
        return None
    if recent:
        days = dt.timedelta(count * _DAYS[span[0]])
        return _Found(span[1], base - days if base and base.year > 200 else None, base, True)
    return _shifted(span[1] + 1, base, span[0], -round(count)) if tokens.among(span[1], "ago") else None


def _shifted(end: int, base: dt.date | None, unit: str, offset: int) -> _Found:
    """The calendar year, month, week or day that lies `offset` of them from `base`."""
    if base is None or not 200 < base.year < 9000:
        return _Found(end, None, None, True)
    if _DAYS[unit] > 365:
        return _years(end, base.year + offset * round(_DAYS[unit] / _DAYS["year"]))._replace(relative=True)
    if unit == "month":
        year, month = divmod(base.year * 12 + base.month - 1 + offset, 12)
        return _Found(
            end, dt.date(year, month + 1, 1), dt.date(year, month + 1, calendar.monthrange(year, month + 1)[1]), True
        )
    first = base + dt.timedelta(offset * _DAYS[unit] - (base.weekday() if unit == "week" else 0))
    return _Found(end, first, first + dt.timedelta(_DAYS[unit] - 1), True)
