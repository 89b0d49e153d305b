import json

import pytest

from dubito import Checker, InputError
from dubito.lab.training.logistic import fit_logistic
from dubito.lab.training.matcher import fit_ranker, recalibrate
from dubito.lab.training.pairs import Pair, read_pairs
from dubito.match.weights import load_weights
from dubito.records import Entry
from dubito.settings import load_settings


def test_the_ranker_learns_which_score_tells():
    lists = [
        [({"good": n + 1.0, "noise": n % 2}, True), ({"good": n / 2, "noise": 1 - n % 2}, False)] for n in range(20)
    ]
    model = fit_ranker(lists)
    assert all(model(right) > model(wrong) for (right, _), (wrong, _) in lists)


def test_the_gate_separates():
    gate = fit_logistic([({"x": n}, n >= 20) for n in range(40)])
    assert gate({"x": 5}) < 0 < gate({"x": 35})


def test_rejected_matches_lower_the_confidence(tmp_path, models):
    things = ["harbour", "library", "stadium", "airport", "museum", "hospital"]
    pairs = [
        Pair(claim=f"The {x} was shut by the council.", checked=f"The council closed the {x}.", same=False)
        for x in things
    ]
    checker = Checker(tmp_path / "a.db", models=models)
    checker.store.archive.add([Entry(claim="The council closed the market.", label="true")])
    weights, used = recalibrate(checker, pairs)
    (tmp_path / "own.json").write_text(weights.model_dump_json())
    own = Checker(
        tmp_path / "a.db", models=models, settings=load_settings(match={"calibration": tmp_path / "own.json"})
    )
    before, after = (c.match("The market was shut by the council.").matches[0].confidence for c in (checker, own))
    assert used == len(pairs)
    assert after < before - 0.1


def test_the_shipped_weights_belong_to_the_default_models(models):
    assert load_weights().models == models.names


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "d.jsonl").write_text(json.dumps({"claim": "a", "checked": "b", "same": True}) + '\n\n{"claim": "a"}\n')
    with pytest.raises(InputError, match="line 3"):
        read_pairs(tmp_path / "d.jsonl")
