from statistics import fmean

import pytest

from dubito.errors import InputError
from dubito.lab.training.comparing import compare, refit


def distance(guess, case):
    return {"distance": abs(guess - case)}


def test_a_better_fit_is_made_on_all_cases_and_reported():
    model, report = refit([1, 2, 3, 4, 5], 10, fmean, distance, group=float)
    assert model == 3
    assert "not fitted on (5)" in report
    assert "distance: 7.000 before, 1.500 after" in report


def test_a_fit_that_only_remembers_its_cases_is_refused():
    def unknown(known, case):
        return {"wrong": 0.5 if known is None else float(case not in known)}

    with pytest.raises(InputError, match=r"(?s)nothing was written.*0\.500 before, 1\.000 after"):
        refit([*range(10), *range(10)], None, set, unknown, group=float)


def test_too_few_cases_prove_nothing():
    with pytest.raises(InputError, match="these are of 2"):
        refit([1, 2] * 9, 10, fmean, distance, group=float)


@pytest.mark.parametrize("second", [0.3, float("nan")])
def test_one_worse_measure_is_enough(second):
    with pytest.raises(InputError, match="worse"):
        compare([{"first": 0.9, "second": 0.2}], [{"first": 0.1, "second": second}])
