"""Reading the date of a claim or a check. The periods that a text speaks of are in `periods`."""

import datetime as dt
import re
from typing import Literal

from dubito.errors import InputError
from dubito.lexicon import LANGUAGES
from dubito.text.periods import periods

Order = Literal["DMY", "MDY"]

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)|^(\d{4})(\d\d)(\d\d)(?:T|$)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/. ])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_LONGEST = 300


def parse_date(text: str, order: Order | None = None) -> dt.date:
    """The day that the text names. A year or a month alone gives its first day.

    `order` settles dates such as 03/04/2021, which are refused without it.
    """
    short = text.strip()[:_LONGEST]
    try:
        day = _spelled_day(short) or _numeric(short, order) or _month(short) or _any_language(short)
    except InputError:
        raise
    except (ValueError, OverflowError):
        day = None
    if day is None:
        raise InputError(f"Cannot read {short[:60]!r} as a date. Write it as year-month-day, such as 2024-03-31.")
    return day


def _numeric(text: str, order: Order | None) -> dt.date | None:
    if found := _YEAR_FIRST.search(text):
        return dt.date(*(int(part) for part in found.groups() if part and part.isdecimal()))
    if found := _YEAR_OR_MONTH.fullmatch(text):
        return dt.date(int(found[1]), int(found[2] or 1), 1)
    if not (found := _YEAR_LAST.search(text)):
        return None
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if len(found[4]) == 2:
        year += 2000 if year < 69 else 1900
    if order is None and first != second and 0 < min(first, second) <= max(first, second) <= 12:
        raise InputError(
            f"The date {found[0]!r} is ambiguous: the day or the month may come first. "
            "Write it as year-month-day, such as 2024-03-31."
        )
    month_first = second > 12 or (order == "MDY" and first <= 12)
    return dt.date(year, first, second) if month_first else dt.date(year, second, first)


def _spelled_day(text: str) -> dt.date | None:
    """The first day written with a month's name, wherever it stands in the text."""
    if not re.search("[a-zA-Z]{3}", text):
        return None
    found = (period for language in LANGUAGES for period in periods(text, language))
    return next((p.first for p in found if p.first and p.first == p.last and re.search("[a-zA-Z]", p.text)), None)


def _month(text: str) -> dt.date | None:
    return next((p.first for language in LANGUAGES for p in periods(text, language) if p.text == text), None)


def _any_language(text: str) -> dt.date | None:
    """Other spellings and languages. Only a full date counts: "yesterday" depends on when the file is read."""
    if not re.search(r"\d", text):
        return None
    import dateparser

    found = dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    return found.date() if found else None
