import json
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from dubito import Checker, InputError
from dubito.cli.trainers.matcher import app
from dubito.lab.training.calibration import Call, calibrate
from dubito.lab.training.comparing import compare
from dubito.lab.training.fitting import fit_logistic
from dubito.lab.training.lines import read_lines
from dubito.lab.training.matcher import fit_ranker, losses, pair_search
from dubito.lab.training.pairs import Pair, teaching_pairs
from dubito.lab.training.sameness import Lesson, fit_careful, fit_quick
from dubito.match.decision import KINDS
from dubito.match.weights import load_weights
from dubito.settings import load_settings


def test_the_ranker_learns_which_score_tells():
    lists = [
        [({"good": n + 1.0, "noise": n % 2}, True), ({"good": n / 2, "noise": 1 - n % 2}, False)] for n in range(20)
    ]
    model = fit_ranker(lists)
    assert all(model(right) > model(wrong) for (right, _), (wrong, _) in lists)


def test_a_logistic_fit_separates():
    gate = fit_logistic([({"x": n}, n >= 20) for n in range(40)])
    assert gate({"x": 5}) < 0 < gate({"x": 35})


def test_the_decision_takes_from_the_adapter_what_the_signals_do_not_show():
    random = np.random.default_rng(0)
    scores = np.tile(np.eye(len(KINDS)), (25, 1)) * 6 + random.normal(5, 1, (200, len(KINDS)))
    model = SimpleNamespace(fingerprint="invented", scores=lambda prompt, given, adapter: (given["New"], None))
    pairs = [
        SimpleNamespace(
            signals={"noise": random.normal()},
            given={"Checked": "", "New": own},
            label=None,
            entailed=True,
            checked=SimpleNamespace(text=at),
        )
        for at, own in enumerate(scores)
    ]
    lessons = list(map(Lesson, pairs[:160], KINDS * 20))
    decision = fit_careful(fit_quick(lessons), lessons, model)
    chances = [decision.chances(pair.signals, pair.given["New"]) for pair in pairs[160:]]
    assert [max(each, key=each.get) for each in chances] == [*KINDS] * 5
    assert decision.model == "invented"


def test_the_teaching_pairs_have_every_kind_and_no_pair_twice():
    pairs = teaching_pairs()
    assert {kind for _, kind in pairs} == set(KINDS)
    assert len(set(pairs)) == len(pairs)


def test_a_calibration_of_an_earlier_release_names_the_remedy(tmp_path):
    (tmp_path / "old.json").write_text('{"format": 1, "gate": {"bias": 0, "weights": {}}}')
    with pytest.raises(InputError, match="dubito train matcher"):
        load_weights(tmp_path / "old.json")


def calls(confirmed, rejected):
    """Decisions on pairs to which the matcher gives these logits."""
    judged = [*((logit, True) for logit in confirmed), *((logit, False) for logit in rejected)]
    return [Call(str(number), logit, same) for number, (logit, same) in enumerate(judged)]


QUICK = load_weights().quick.model_copy(update={"logits": [n / 4 for n in range(-28, 36)]})


def test_a_desk_that_rejects_weak_matches_gets_a_stricter_calibration_that_still_lends():
    decision, report = calibrate(calls([4, 5] * 10, [0.3, 0.6] * 10), QUICK, 0.03)
    weak, strong = map(decision.confidence, (0.3, 4))
    assert weak < decision.threshold(0.03) < strong
    assert "not fitted on (40)" in report
    assert f"{QUICK.threshold(0.03):.2f} before" in report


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
        calibrate(decisions, QUICK, 0.03)


def test_the_comparison_is_with_the_calibration_in_use():
    better = QUICK.model_copy(update={"slope": 4, "shift": -10})
    with pytest.raises(InputError, match="worse"):
        calibrate(calls([4] * 10, [1] * 10), better, 0.03)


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
        CliRunner().invoke(app, ["matcher", "--input", str(decisions), "--output", str(decisions)]).exception
    )
    run = CliRunner().invoke(app, ["matcher", "--input", str(decisions), "--output", str(own)], catch_exceptions=False)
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
    checker = Checker(tmp_path / "a.db", models=models)
    pair = Pair(claim="The market was closed by the council.", checked="The council closed the market.", same=True)
    found, shut = [pair_search(checker, pair)], load_weights()
    shut = shut.model_copy(update={"quick": shut.quick.model_copy(update={"shift": -20})})
    with pytest.raises(InputError, match=r"0\.000 before, 1\.000 after"):
        compare(losses(checker, load_weights(), found), losses(checker, shut, found))


def test_the_shipped_weights_belong_to_the_default_models(models):
    assert load_weights().models == models.names


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "d.jsonl").write_text(json.dumps({"claim": "a", "checked": "b", "same": True}) + '\n\n{"claim": "a"}\n')
    with pytest.raises(InputError, match="line 3"):
        read_lines(tmp_path / "d.jsonl", Pair)
