import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dubito.text.numbers.quantities import quantities


def read(text, language):
    return [(found.value, found.unit) for found in quantities(text, language)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$4bn, $4m and four billion dollars", [(4e9, "USD"), (4e6, "USD"), (4e9, "USD")]),
        ("two hundred and fifty thousand jobs", [(250_000, None)]),
        ("one million two hundred thousand", [(1.2e6, None)]),
        ("5 million and three people", [(5e6, None), (3, None)]),
        ("half a billion dollars, a quarter of a million people", [(5e8, "USD"), (250_000, None)]),
        ("twenty-five percent, 3.5 per cent, .5%", [(25, "%"), (3.5, "%"), (0.5, "%")]),
        ("3 percentage points", [(3, "pp")]),
        ("one in five adults, 3-in-4 kids, 9 out of 10 dentists", [(20, "%"), (75, "%"), (90, "%")]),
        ("It doubled, then rose threefold", [(2, "times"), (3, "times")]),
        ("ranked 38th, then third", [(38, "ordinal"), (3, "ordinal")]),
        ("fell from 5 to 3.5 percent", [(5, "%"), (3.5, "%")]),
        ("from 900 to 1.2 million", [(900, None), (1.2e6, None)]),
        ("up 5% to 10 million", [(5, "%"), (1e7, None)]),
        ("growth of -2%", [(-2, "%")]),
        ("18 months is a year and a half", [(pytest.approx(1.5), "year"), (1.5, "year")]),
        ("2000 people marched 5 km in 2000", [(2000, None), (5000, "m")]),
        ("only 1 in 2019", [(1, None)]),
        ("COVID-19, the G7, an F-35 and 5G", []),
        ("on March 3rd, 2020 at 10:30, see https://example.org/55", []),
        ("No one knew that one of them was the first lady", []),
    ],
)
def test_english(text, expected):
    assert read(text, "en") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.234,5 euro e 23.370 sbarchi", [(1234.5, "EUR"), (23_370, None)]),
        ("12 mln sotto i 1000€", [(12e6, None), (1000, "EUR")]),
        ("Dodici milioni, centomila, 50mila, ventitré", [(12e6, None), (1e5, None), (5e4, None), (23, None)]),
        ("un miliardo e 800 milioni di euro", [(1.8e9, "EUR")]),
        ("mezzo milione, due milioni e mezzo", [(5e5, None), (2.5e6, None)]),
        ("ponti di quarant’anni, triplicando i fondi", [(40, "year"), (3, "times")]),
        ("2.300 miliardi", [(2.3e12, None)]),
        ("un quarto dei giovani, un italiano su 5, la metà", [(25, "%"), (20, "%"), (50, "%")]),
        ("da 2 a 3 milioni", [(2e6, None), (3e6, None)]),
        ("Secondo l'Istat siamo al secondo posto, non al ventesimo", [(2, "ordinal"), (20, "ordinal")]),
        ("Se sei del Movimento 5 Stelle (M5S), una legge a metà 2017", []),
    ],
)
def test_italian(text, expected):
    assert read(text, "it") == expected


@pytest.mark.parametrize(
    ("text", "language", "bound", "low", "high"),
    [
        ("more than 10,000", "en", "above", 10_000, math.inf),
        ("taller than 300 metres", "en", "above", 300, math.inf),
        ("no more than 20", "en", "below", -math.inf, 20),
        ("between $6 million and $8 million", "en", "range", 6e6, 8e6),
        ("about 200", "en", "about", 180, 220),
        ("nearly 200", "en", "about", 170, 200),
        ("millions of people", "en", "range", 2e6, 1e9),
        ("3.5%", "en", "exact", 3.45, 3.55),
        ("over 10 years", "en", "exact", 9.5, 10.5),
        ("più dell'80%", "it", "above", 80, math.inf),
        ("tra il 3 e il 5 per cento", "it", "range", 3, 5),
        ("3-4 milioni", "it", "range", 3e6, 4e6),
    ],
)
def test_intervals(text, language, bound, low, high):
    (found,) = quantities(text, language)
    assert (found.bound, found.low, found.high) == (bound, pytest.approx(low, 1e-3), pytest.approx(high, 1e-3))


def test_neighbouring_numbers_do_not_meet():
    three, four, million, more = quantities("3 cats; 4 dogs; 1 million; 1.4 million", "en")
    assert three.high < four.low
    assert million.high < more.low


def test_the_thing_counted():
    assert [found.noun for found in quantities("5,000 new factory jobs and 30% of voters", "en")] == ["job", "voter"]


@given(st.integers(2101, 10**12))
def test_each_language_groups_digits_its_own_way(number):
    assert read(f"{number:,} people", "en") == [(number, None)]
    assert read(f"{number:,} persone".replace(",", "."), "it") == [(number, None)]


@pytest.mark.parametrize(
    ("text", "value"), [("one point four million dollars", 1.4e6), ("4½%", 4.5), ("35 lakh farmers", 3.5e6)]
)
def test_figures_as_they_are_spoken_and_printed(text, value):
    assert [each.value for each in quantities(f"It was {text}.", "en")] == [pytest.approx(value)]
