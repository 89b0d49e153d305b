import pytest

from dubito.lab.evaluation.matching.benchmark import draw
from dubito.lab.evaluation.matching.measures import Matched, average_precision, macro_f1, summarise
from dubito.lab.evaluation.statistics import calibration_error, interval, risk_coverage
from dubito.lab.training.queries import Query
from dubito.records import ClaimInput, Label, Match, Verdict
from dubito.settings import load_settings

T, F = Label.TRUE, Label.FALSE


def outcome(found, said, gold=T, expected=("a",)):
    matches = [Match(id=name, claim=name, label=F, score=0.7, relation="same") for name in found]
    query = Query(ClaimInput(claim="x"), frozenset(expected), gold)
    return Matched(query, matches, Verdict(label=said, confidence=0.8, reason=""))


def test_macro_f1_counts_an_abstention_as_wrong():
    assert macro_f1([(T, T), (T, T), (F, F), (F, None)]) == pytest.approx((4 / 5 + 2 / 3) / 2)


def test_average_precision():
    assert average_precision(outcome("xaybz", T, expected="ab")) == pytest.approx((1 / 2 + 2 / 4) / 2)
    assert average_precision(outcome("vwxyza", T)) == 0


def test_failures_are_broken_down():
    figures = summarise([outcome("a", T), outcome("xa", F), outcome("xy", F), outcome("a", None)])
    assert [figures[key]["value"] for key in ("right", "wrong", "answered")] == [0.25, 0.5, 0.75]
    assert figures["failures"] == {"outranked": 1, "wrong_check": 1, "abstained": 1}


def test_statistics():
    assert calibration_error([0.95, 0.95, 0.25, 0.25], [1, 1, 1, 0]) == pytest.approx((0.1 + 0.5) / 4)
    coverage, risk = risk_coverage([0.2, 0.9], [1, 0], 2)
    assert (list(coverage), list(risk)) == ([0.5, 1], [0, 0.5])
    _, low, high = interval([0, 1] * 50, lambda rows: sum(rows) / len(rows)).values()
    assert 0.38 < low < 0.43 < 0.57 < high < 0.62


@pytest.mark.parametrize("method", ["default", "paper"])
def test_curves_are_drawn(tmp_path, method):
    draw({"set": [outcome("a", T), outcome("x", F)]}, load_settings(), method, tmp_path)
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [b"\x89PNG"] * 2
