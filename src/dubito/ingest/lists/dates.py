"""Dates in a table, where other rows can tell whether 01/02/2024 is in January or February."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dubito.errors import InputError
from dubito.ingest.lists.rows import Row
from dubito.text.dates import Order, parse_date

_NUMERIC = re.compile(r"(?<![\d/.:-])(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})(?!\d)")
_STATED = re.compile(r"stated on (\w+ \d{1,2}, \d{4})\s*(.*?)[\s.:]*$", re.DOTALL)
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_SERIAL_ZERO = dt.date(1899, 12, 30)


def stated(phrase: str | None) -> tuple[str | None, str | None]:
    """The date and the venue in PolitiFact's "stated on May 1, 2020 in a speech:"."""
    found = _STATED.match(phrase or "")
    return (found[1], found[2].removeprefix("in ") or None) if found else (None, None)


def _proven_order(rows: Sequence[Row], field: str) -> Order | None:
    """The order that a column's days past the 12th show, unless they show both."""
    pairs = [(int(found[1]), int(found[3])) for row in rows if (found := _NUMERIC.search(row.text(field) or ""))]
    day_first, month_first = any(b <= 12 < a <= 31 for a, b in pairs), any(a <= 12 < b <= 31 for a, b in pairs)
    return None if day_first == month_first else "DMY" if day_first else "MDY"


def _read(text: str, order: Order | None) -> dt.date:
    # A date cell saved without its format is a count of days.
    if serial := _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + dt.timedelta(int(serial[1]))
    numeric = _NUMERIC.search(text)
    if numeric and not order and int(numeric[1]) != int(numeric[3]) and max(int(numeric[1]), int(numeric[3])) <= 12:
        raise InputError(f"The date {text} is ambiguous: day or month first? Give --date-order DMY or MDY.")
    return parse_date(text, order if numeric else None)


def _dated(row: Row, orders: dict[str, Order | None]) -> Row:
    if row.fault:
        return row
    values = dict(row.values)
    for field, order in orders.items():
        text = row.text(field)
        if field == "claim_date":
            (date, venue), (venue_date, bare_venue) = stated(text), stated(row.text("venue"))
            text = date or text or venue_date
            values["venue"] = bare_venue if venue_date else row.text("venue") or venue
        try:
            values[field] = _read(text, order) if text else None
        except InputError as error:
            return replace(row, fault=str(error))
    return replace(row, values=values)


def with_dates(rows: Iterable[Row], fields: Sequence[str], order: str | None) -> Iterator[Row]:
    """The rows with `fields` read as dates. They stream by until one needs the rest of its column."""
    if order and order.upper() not in ("DMY", "MDY"):
        raise InputError(f"The date order '{order}' is not known. Give DMY or MDY.")
    given: Order | None = None if not order else "DMY" if order.upper() == "DMY" else "MDY"
    remaining = iter(rows)
    for row in remaining:
        if given or not any(_NUMERIC.search(row.text(field) or "") for field in fields):
            yield _dated(row, dict.fromkeys(fields, given))
        else:
            rest = [row, *remaining]
            orders = {field: _proven_order(rest, field) for field in fields}
            yield from (_dated(each, orders) for each in rest)
