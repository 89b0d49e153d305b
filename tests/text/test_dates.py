from datetime import date

import pytest

from dubito.errors import InputError
from dubito.text.dates import parse_date
from dubito.text.periods import periods

BASE = date(2021, 6, 15)


@pytest.mark.parametrize(
    "text",
    [
        "2019-10-22",
        "2019-10-22T08:00:00Z",
        "20191022",
        "22/10/2019",
        "10/22/19 10:00",
        "stated on October 22, 2019 in an ad aired 1/2/2019:",
        "martedì 22 ottobre 2019",
        "Tue, 22 Oct 2019 10:00:00 GMT",
        "22-Oct-19",
        "22 de octubre de 2019",
    ],
)
def test_spellings_of_one_day(text):
    assert parse_date(text) == date(2019, 10, 22)


def test_an_ambiguous_date_needs_an_order():
    with pytest.raises(InputError, match="ambiguous"):
        parse_date("03/04/2021")
    assert (parse_date("03/04/2021", "DMY").month, parse_date("03/04/2021", "MDY").month) == (4, 3)


@pytest.mark.parametrize("text", ["", "soon", "yesterday", "2020-13-45", "31 February 2020", "0000-00-00"])
def test_no_date(text):
    with pytest.raises(InputError, match="Cannot read"):
        parse_date(text)


@pytest.mark.parametrize(
    ("text", "language", "first", "last"),
    [
        ("It fell in 2009.", "en", "2009-01-01", "2009-12-31"),
        ("between 2005 and 2020", "en", "2005-01-01", "2020-12-31"),
        ("the 2011-13 budget", "en", "2011-01-01", "2013-12-31"),
        ("in the 1990s", "en", "1990-01-01", "1999-12-31"),
        ("in Feb. 2020", "en", "2020-02-01", "2020-02-29"),
        ("last year", "en", "2020-01-01", "2020-12-31"),
        ("in September", "en", "2020-09-01", "2020-09-30"),
        ("dal 2010 al 2015", "it", "2010-01-01", "2015-12-31"),
        ("il 1° maggio 2020", "it", "2020-05-01", "2020-05-01"),
        ("negli anni Ottanta", "it", "1980-01-01", "1989-12-31"),
        ("dieci anni fa", "it", "2011-01-01", "2011-12-31"),
        ("il mese scorso", "it", "2021-05-01", "2021-05-31"),
    ],
)
def test_periods(text, language, first, last):
    (period,) = periods(text, language, BASE)
    assert (str(period.first), str(period.last)) == (first, last)


def test_a_relative_period_has_no_days_without_a_base():
    (period,) = periods("Prices rose last year.", "en", None)
    assert (period.text, period.relative, period.first) == ("last year", True, None)


@pytest.mark.parametrize("text", ["$2000 checks", "2000 dollars", "1500 people", "They may march", "Theresa May"])
def test_what_only_looks_like_a_date(text):
    assert periods(text, "en", BASE) == []
