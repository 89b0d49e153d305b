"""The times that a statement names, spelt as a table's periods."""

import datetime as dt
import re
from typing import NamedTuple

from dubito.tables.arithmetic.calendar import FISCAL, last_day, quarters, split_period
from dubito.text.periods import Period, periods

_SPLIT_YEAR = re.compile(r"\b\d{4}[/–-]\d\d(?:\d\d)?\b(?!-)")
_TWO_MONTHS = re.compile(r"^[^\W\d]+ (?:\d{4} )?[^\W\d]+ [^\W\d]+ \d{4}$")


class Time(NamedTuple):
    """Characters `start` to `end` name the periods `first` to `last`. Both are "?" if the claim's date is needed."""

    start: int
    end: int
    first: str
    last: str


def times(text: str, language: str, date: dt.date | None, *, split_years: bool) -> list[Time]:
    """With `split_years`, 2019/20 is one period. "Today" and "the last five years" name none."""
    found = [Time(start, end, period, period) for start, end, period in quarters(text)]
    found += [Time(*match.span(), *[split_period(match[0])[0]] * 2) for match in FISCAL.finditer(text)]
    for match in _SPLIT_YEAR.finditer(text) if split_years else ():
        if "/" in (period := split_period(match[0])[0]) and all(each.end != match.end() for each in found):
            found.append(Time(*match.span(), period, period))
    for each in found:
        text = text[: each.start] + " " * (each.end - each.start) + text[each.end :]
    # Any day will do to see how long a relative period is.
    for said in periods(text, language, date or dt.date(2000, 6, 15)):
        if spelt := _spelt(said):
            found.append(Time(said.start, said.end, *(("?", "?") if said.relative and not date else spelt)))
    return sorted(found)


def _spelt(period: Period) -> tuple[str, str] | None:
    if not (period.first and period.last):
        return "?", "?"
    # "From January 2009 to December 2009" names two months, and not the year that they span.
    for width in (len("2019-07"),) if _TWO_MONTHS.search(period.text) else (len("2019"), len("2019-07")):
        first, last = str(period.first)[:width], str(period.last)[:width]
        if str(period.first)[width:] == "-01-01"[width - 4 :] and period.last == last_day(last):
            return first, last
    return None if period.relative else (str(period.first), str(period.last))
