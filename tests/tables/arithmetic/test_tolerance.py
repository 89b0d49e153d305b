import pytest

from dubito.tables.arithmetic.calendar import between, shifted, split_period
from dubito.tables.arithmetic.tolerance import Claimed
from dubito.tables.arithmetic.units import unit_of
from dubito.text.numbers.quantities import quantities


def claimed(text, **fields):
    [quantity] = quantities(text, "en")
    return Claimed(quantity, **fields)


@pytest.mark.parametrize(
    ("text", "value", "fit"),
    [
        ("9.6%", 9.64, "holds"),
        ("9.6%", 9.67, "near"),
        ("9.6%", 9.9, "fails"),
        ("60 million", 60_400_000, "holds"),
        ("about 200", 219, "holds"),
        ("about 200", 230, "fails"),
        ("almost 200", 171, "holds"),
        ("almost 200", 201, "near"),
        ("almost 200", 210, "fails"),
        ("more than 200", 201, "holds"),
        ("more than 200", 200, "fails"),
        ("15 million", 14_825, "scale"),
    ],
)
def test_a_figure(text, value, fit):
    assert claimed(text).fit(value) == fit


def test_at_least_takes_in_its_bound():
    assert claimed("at least 200", inclusive=True).fit(200) == "holds"


@pytest.mark.parametrize(
    ("text", "ratio", "fit"),
    [
        ("it doubled", 2.4, "holds"),
        ("it doubled", 3.2, "unclear"),
        ("it doubled", 1.4, "fails"),
        ("it more than halved", 0.4, "holds"),
        ("it more than halved", 0.6, "fails"),
    ],
)
def test_a_multiple(text, ratio, fit):
    assert claimed(text).multiple_fit(ratio) == fit


def test_a_fall_as_a_negative_change():
    assert [claimed("more than 2%").negative().admits(value) for value in (-3, -1, 3)] == [True, False, False]
    assert [claimed("less than 2%").negative().admits(value) for value in (-3, -1, 3)] == [False, True, False]


@pytest.mark.parametrize(
    ("labels", "title", "unit"),
    [
        (["Police"], "Spending (£ million)", ("GBP", 1e6, None)),
        (["Wind"], "Power (thousand megawatt hours)", (None, 1e3, None)),
        (["Wheat"], "Harvest (thousands of tonnes)", ("kg", 1e6, None)),
        (["Mining"], "Jobs (thousands)", (None, 1e3, None)),
        (["Share (%)"], "Spesa (migliaia di euro)", ("%", 1, None)),
        (["Thefts per 100,000 people"], "Crime (thousands)", (None, 1, 1e5)),
    ],
)
def test_units(labels, title, unit):
    found = unit_of(labels, [title])
    assert (found.kind, found.factor, found.per) == unit


def test_periods():
    assert [split_period(text) for text in ("Cases 2019", "T3-2019", "2019M07", "Change 2019-2023")] == [
        ("2019", "Cases"),
        ("2019-Q3", ""),
        ("2019-07", ""),
        ("", "Change 2019-2023"),
    ]
    assert (shifted("2019-Q1", -1), shifted("1999/00", 1)) == ("2018-Q4", "2000/01")
    assert between("2019-11", "2020-01") == ["2019-11", "2019-12", "2020-01"]
