"""The stretches of time that a text speaks of."""

import calendar
import datetime as dt
import re
from dataclasses import dataclass
from functools import cache

from dubito.text.calendar_dates import Days, absolute, day_and_month, in_month, measures, whole_years
from dubito.text.numerals import numeral
from dubito.text.tokens import Tokens, phrases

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


def _range(tokens: Tokens, at: int, base: dt.date | None) -> Days | None:
    opening = absolute(tokens, at)
    if opening is None or opening.first is None:
        return _month_alone(tokens, at, base) or _relative(tokens, at, base)
    between = tokens.among(at - 1, "between") or tokens.among(at - 2, "between")
    link = tokens.ahead(opening.end, "and" if between else "to") or tokens.ahead(opening.end, "to")
    if link is None:
        return opening
    closing, short = absolute(tokens, link[1]), link[1] + (tokens[link[1]] == "'")
    if (
        closing is None
        and re.fullmatch(r"\d\d", tokens[short])
        and tokens.joined(short)
        and not measures(tokens, short)
    ):
        closing = whole_years(short + 1, opening.first.year // 100 * 100 + int(tokens[short]))
    if closing and closing.first and closing.first > opening.first:
        return Days(closing.end, opening.first, closing.last)
    return opening


def _month_alone(tokens: Tokens, at: int, base: dt.date | None) -> Days | None:
    """A month without a year is the latest such month, or the coming one after "next"."""
    found = day_and_month(tokens, at)
    if found is None:
        return None
    end, month, day = found
    names = [name for name in range(at, end) if tokens.among(name, "doubtful_months")]
    if names and tokens.language == "en" and not tokens.typed(names[0]).istitle():
        return None
    if names and day is None and (tokens.language == "it" or not tokens.among(at - 1, "cues")):
        return None
    if base is None:
        return Days(end, None, None, True)
    coming = tokens[at - 1] in ("next", "prossimo", "by", "entro")
    period = in_month(end, base.year + (month < base.month if coming else -(month > base.month)), month, day)
    return period._replace(relative=True) if period else None


def _relative(tokens: Tokens, at: int, base: dt.date | None) -> Days | None:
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
        return Days(span[1], base - days if base and base.year > 200 else None, base, True)
    return _shifted(span[1] + 1, base, span[0], -round(count)) if tokens.among(span[1], "ago") else None


def _shifted(end: int, base: dt.date | None, unit: str, offset: int) -> Days:
    """The calendar year, month, week or day that lies `offset` of them from `base`."""
    if base is None or not 200 < base.year < 9000:
        return Days(end, None, None, True)
    if _DAYS[unit] > 365:
        return whole_years(end, base.year + offset * round(_DAYS[unit] / _DAYS["year"]))._replace(relative=True)
    if unit == "month":
        year, month = divmod(base.year * 12 + base.month - 1 + offset, 12)
        first = dt.date(year, month + 1, 1)
        return Days(end, first, first.replace(day=calendar.monthrange(year, first.month)[1]), True)
    first = base + dt.timedelta(offset * _DAYS[unit] - (base.weekday() if unit == "week" else 0))
    return Days(end, first, first + dt.timedelta(_DAYS[unit] - 1), True)
