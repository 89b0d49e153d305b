"""Lending with the default language model. None of these pairs is among the teaching pairs."""

import json
from pathlib import Path

import pytest

from dubito import Checker
from dubito.ingest.lists.ratings import to_label
from dubito.match.weights import load_weights
from dubito.records import Entry
from dubito.settings import load_settings

REPEATS = [json.loads(line) for line in Path(__file__).with_name("repeats.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def lent(tmp_path, models):
    def label(checked, rating, claim, checked_on=None, date=None, profile="careful"):
        checker = Checker(tmp_path / "a.db", models=models, settings=load_settings(profile=profile))
        checker.store.archive.add([Entry(claim=checked, label=to_label(rating), review_date=checked_on)])
        return checker.match(claim, date=date).verdict.label

    return label


def test_the_shipped_decision_is_fitted_on_it(models):
    assert load_weights().careful.model == models.language.fingerprint


@pytest.mark.parametrize("case", REPEATS, ids=lambda case: case["claim"][:40])
def test_repeats_get_the_rating_and_near_misses_get_none(lent, case):
    pair = {name: value for name, value in case.items() if name != "lend"}
    assert lent(**pair) == (to_label(case["rating"]) if case["lend"] else None)
    assert case["lend"] or lent(**pair, profile="quick") is None


@pytest.mark.parametrize(("rating", "label"), [("true", "true"), ("false", None), ("half-true", None)])
def test_one_of_two_points_inherits_only_a_true_rating(lent, rating, label):
    checked = "The mayor of Leeds built ten schools and closed the city's only hospital."
    assert lent(checked, rating, "The mayor of Leeds built ten schools.") == label
