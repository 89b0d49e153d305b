"""The periods of a table, each with one spelling: 2019, 2019/20, 2019-Q3, 2019-07 or 2019-07-15."""

import calendar
import datetime as dt
import re
from functools import cache, lru_cache

from dubito.lexicon import LANGUAGES, lexicon
from dubito.text.words import fold, words

_YEAR = r"(?<![\w.,])(?:fy ?|y(?:r)?)?(?P<year>1[6-9]\d\d|20\d\d|2100)(?![.,]?\d)"
FISCAL = re.compile(r"\bFY ?['’]?(\d\d|\d{4})(?:[-/–](\d\d|\d{4}))?\b", re.IGNORECASE)
_SPELT = re.compile(r"(\d{4})(?:/(\d\d)|-Q([1-4])|-(\d\d)(?:-(\d\d))?)?")


@cache
def _numbered(topic: str, key: str) -> dict[str, int]:
    tables = (lexicon(topic, language)[key] for language in LANGUAGES)
    return {word.replace("_", " "): int(n) for table in tables for n, said in table.items() for word in said.split()}


@cache
def _patterns() -> list[re.Pattern[str]]:
    month, quarter = (
        "|".join(sorted(_numbered(*listed), key=len, reverse=True))
        for listed in (("dates", "months"), ("tables", "quarters"))
    )
    spellings = [
        rf"{_YEAR}[-/](?P<month>\d\d)[-/](?P<day>\d\d)(?:[ t]00:00:00)?",
        r"^(?P<year>19\d\d|20\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])$",
        rf"\b(?P<month>{month})\.? (?P<day>\d\d?),? {_YEAR}",
        rf"^(?P<day>\d\d?)[- ](?P<month>{month})\.?[- ]{_YEAR}$",
        rf"{_YEAR}[- ]?(?P<quarter>{quarter})\b",
        rf"\b(?P<quarter>{quarter})(?:[- /]| of | del ){_YEAR}",
        rf"{_YEAR}[-/–](?P<next>(?:19|20)?\d\d)\b",
        rf"{_YEAR}-?m(?P<month>\d\d?)\b",
        rf"{_YEAR}[- ](?P<month>{month})\b",
        rf"\b(?P<month>{month}|\d\d)\.?[- /]{_YEAR}",
        rf"{_YEAR}(?!\w)",
    ]
    return [re.compile(spelling) for spelling in spellings]


def _spelt(parts: dict[str, str]) -> str | None:
    year, month = int(parts["year"]), parts.get("month")
    if quarter := parts.get("quarter"):
        return f"{year}-Q{_numbered('tables', 'quarters')[quarter]}"
    if following := parts.get("next"):
        if int(following) % 100 == (year + 1) % 100:
            return f"{year}/{following[-2:]}"
        month = following
    if month is None:
        return str(year)
    number = int(month) if month.isdecimal() else _numbered("dates", "months")[month]
    return f"{year}-{number:02}{'-' + parts['day'].zfill(2) if 'day' in parts else ''}" if 1 <= number <= 12 else None


def _in_full(fiscal: re.Match[str]) -> str:
    """FY24 is the period 2024, and FY23/24 is 2023/24."""
    century = "" if len(fiscal[1]) > 2 else "19" if fiscal[1] >= "70" else "20"
    return f"{century}{fiscal[1]}{'/' + fiscal[2] if fiscal[2] else ''}"


@lru_cache(maxsize=10_000)
def split_period(text: str) -> tuple[str, str]:
    """The one period in a heading, and its other words. "Change 2019-2023" has none."""
    text = re.sub(r" \[YR\d{4}\]$", "", text)  # The World Bank's DataBank says each year twice.
    text = FISCAL.sub(_in_full, text)
    for pattern in _patterns():
        if found := pattern.search(fold(text)):
            rest, period = f"{text[: found.start()]} {text[found.end() :]}", _spelt(found.groupdict())
            if period is None or re.search(_YEAR, rest):
                break
            return period, " ".join(re.sub(r"[(\[]\s*[)\]]", "", rest).split()).strip(" ,-:")
    return "", text


def quarters(text: str) -> list[tuple[int, int, str]]:
    """The quarters that a sentence names: where each starts and ends, and its spelling."""
    patterns = (pattern for pattern in _patterns() if "quarter" in pattern.groupindex)
    found = (match for pattern in patterns for match in pattern.finditer(fold(text)))
    return [(*match.span(), _spelt(match.groupdict()) or "") for match in found]


def part_of_a_year(text: str) -> bool:
    """Whether it has a span of months, such as "January to April", that is less than twelve."""
    months = _numbered("dates", "months")
    spans = re.finditer(r"(?=\b([a-z]+)\.?(?: \d{4})? ?(?:-|to|through|ad?) ?(?:\d\d? )?([a-z]+))", fold(text))
    return any(x[1] in months and x[2] in months and (months[x[1]] - months[x[2]]) % 12 != 1 for x in spans)


def months_in(text: str) -> set[str]:
    """The months that a title names, as two digits each."""
    months = _numbered("dates", "months")
    return {f"{months[word]:02}" for word in words(text) if word in months and len(word) > 3}


def is_period(text: str) -> bool:
    """Whether it is spelt as this module spells one."""
    return bool(_SPELT.fullmatch(text))


def grain(period: str) -> str:
    """The same for periods of one length."""
    return re.sub(r"\d", "0", period)


def a_year(period: str) -> int:
    """How many such periods make a year."""
    return {"0000-Q0": 4, "0000-00": 12, "0000-00-00": 365}.get(grain(period), 1)


def containing(period: str, like: str) -> str | None:
    """The longer period, of the grain of `like`, that this one is part of."""
    if not (is_period(period) and is_period(like)) or "/" in like or a_year(period) <= a_year(like):
        return None
    return f"{period[:4]}-Q{(int(period[5:7]) + 2) // 3}" if "Q" in like else period[: len(like)]


def shifted(period: str, steps: int) -> str:
    """The period so many later. A table with no time has no other."""
    if not (found := _SPELT.fullmatch(period)):
        return "?"
    year, fiscal, quarter, month, day = found.groups()
    if day:
        return str(last_day(period) + dt.timedelta(steps))
    if quarter or month:
        later, part = divmod(int(quarter or month) - 1 + steps, a_year(period))
        return f"{int(year) + later}-Q{part + 1}" if quarter else f"{int(year) + later}-{part + 1:02}"
    return f"{int(year) + steps}/{(int(year) + steps + 1) % 100:02}" if fiscal else str(int(year) + steps)


def between(start: str, end: str) -> list[str]:
    """Every period from one to the other, both included."""
    found = [start]
    while found[-1] < end and is_period(found[-1]) and grain(start) == grain(end):
        found.append(shifted(found[-1], 1))
    return found


def last_day(period: str) -> dt.date:
    """When it ends. A year that spans two is taken to end in March."""
    if not (found := _SPELT.fullmatch(period)):
        return dt.date.min
    fiscal, quarter, month, day = (int(part or 0) for part in found.groups()[1:])
    year = max(int(found[1]), 1) + (found[2] is not None)
    month = 3 if fiscal or found[2] else min(month or 3 * quarter or 12, 12)
    return dt.date(year, month, min(day or 31, calendar.monthrange(year, month)[1]))
