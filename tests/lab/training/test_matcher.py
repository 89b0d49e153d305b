import json

import pytest
from typer.testing import CliRunner

from dubito import Checker, InputError
from dubito.cli.trainers.matcher import app
from dubito.lab.training.calibration import Call, calibrate
from dubito.lab.training.comparing import compare
from dubito.lab.training.logistic import fit_logistic
from dubito.lab.training.matcher import fit_ranker, losses, pair_searches
from dubito.lab.training.pairs import Pair, read_pairs
from dubito.match.weights import load_weights
from dubito.models.linear import Linear, sigmoid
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


def calls(confirmed, rejected):
    """Decisions on pairs to which the gate below gives these logits."""
    judged = [*((logit, True) for logit in confirmed), *((logit, False) for logit in rejected)]
    return [Call(str(number), {"logit": logit}, same) for number, (logit, same) in enumerate(judged)]


GATE = load_weights().model_copy(update={"gate": Linear(bias=0, weights={"logit": 1})})


def test_a_desk_that_rejects_weak_matches_gets_a_stricter_gate_that_still_lends():
    weights, report = calibrate(calls([4, 5] * 10, [0.3, 0.6] * 10), GATE, GATE, 0.03)
    weak, strong = (sigmoid(weights.gate({"logit": logit})) for logit in (0.3, 4))
    assert weak < weights.threshold(0.03) < strong
    assert "not fitted on (40)" in report
    assert "0.55 before" in report


@pytest.mark.parametrize(
    ("decisions", "cause"),
    [
        (calls([], [5]), "0 confirm a match and 1 reject one"),
        (calls([5] * 4, [5] * 40), "5 of each"),
        (calls([5] * 5, [5] * 200), "would stop most matches"),
    ],
)
def test_rejections_alone_never_turn_matching_off(decisions, cause):
    with pytest.raises(InputError, match=cause):
        calibrate(decisions, GATE, GATE, 0.03)


def test_the_comparison_is_with_the_calibration_in_use():
    better = GATE.model_copy(update={"gate": Linear(bias=-10, weights={"logit": 4})})
    with pytest.raises(InputError, match="worse"):
        calibrate(calls([4] * 10, [1] * 10), GATE, better, 0.03)


def test_the_command_writes_what_a_checker_reads_and_spares_its_input(tmp_path, models, monkeypatch):
    monkeypatch.setattr("dubito.checker.Models", lambda _: models)
    pairs = [
        Pair(claim=claim, checked=f"Every refugee in {place} receives a free house.", rating="false", same=same)
        for place in ["Britain", "France", "Spain", "Italy", "Germany", "Sweden"]
        for claim, same in [
            (f"Refugees in {place} can apply for housing support.", False),
            (f"Each refugee in {place} is given a free house.", True),
        ]
    ]
    decisions, own = tmp_path / "decisions.jsonl", tmp_path / "own.json"
    decisions.write_text("\n".join(pair.model_dump_json() for pair in pairs))
    assert "is an input" in str(
        CliRunner().invoke(app, ["--input", str(decisions), "--output", str(decisions)]).exception
    )
    run = CliRunner().invoke(app, ["--input", str(decisions), "--output", str(own)], catch_exceptions=False)
    assert "log loss" in run.stdout
    before, after = (
        Checker(tmp_path / "a.db", models=models, settings=load_settings(match={"calibration": path}))
        for path in (None, own)
    )
    before.store.archive.add([pairs[0].entry()])
    was, now = (each.match(pairs[0].claim).matches[0].confidence for each in (before, after))
    assert now < was
    assert after.match(pairs[1].claim).verdict.label == "false"


def test_a_full_fit_is_measured_by_its_matches(tmp_path, models):
    checker, claim = Checker(tmp_path / "a.db", models=models), "The council closed the market."
    found = list(pair_searches(checker, [Pair(claim=claim, checked=claim, same=True)]))
    shut = load_weights().model_copy(update={"gate": Linear(bias=-9, weights={})})
    with pytest.raises(InputError, match=r"0\.000 before, 1\.000 after"):
        compare(losses(checker, load_weights(), found), losses(checker, shut, found))


def test_the_shipped_weights_belong_to_the_default_models(models):
    assert load_weights().models == models.names


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "d.jsonl").write_text(json.dumps({"claim": "a", "checked": "b", "same": True}) + '\n\n{"claim": "a"}\n')
    with pytest.raises(InputError, match="line 3"):
        read_pairs(tmp_path / "d.jsonl")
