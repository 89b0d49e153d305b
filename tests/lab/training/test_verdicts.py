import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from dubito import Checker
from dubito.check.decision import CONCLUSIONS
from dubito.check.reading import Seen
from dubito.check.signals import Signals
from dubito.cli.trainers.verdicts import app
from dubito.errors import InputError
from dubito.lab.evaluation.verdicts.finding_sets import named
from dubito.lab.teaching.course import course
from dubito.lab.teaching.families import own_lessons
from dubito.lab.training.verdicts import SeenLesson, fit
from dubito.settings import load_settings

FINDINGS = ["supported", "refuted", "not-enough-evidence"]


def examples(count, seed):
    """The state tells true from false, and only a signal tells that the evidence is silent."""
    random = np.random.default_rng(seed)
    for number in range(count):
        finding, state = FINDINGS[number % 3], random.normal(5, 1, 40).astype(np.float32)
        state[:10] += {"supported": 1, "refuted": -1}.get(finding, random.choice([-1, 1]))
        signals = Signals([], "open", {"relevance": random.normal(-4 if finding == FINDINGS[2] else 4)})
        yield SeenLesson(SimpleNamespace(conclusion=finding, group=str(number)), Seen(signals, state), {})


def test_the_decision_joins_state_and_signals_and_gives_no_chance_to_what_it_was_not_taught():
    decision = fit(list(examples(300, seed=0)), "a model")
    found = [
        (decision.chances(e.seen.signals.features, e.seen.state), e.lesson.conclusion) for e in examples(90, seed=1)
    ]
    assert np.mean([max(chances, key=chances.get) == finding for chances, finding in found]) > 0.95
    assert all(sum(chances.values()) == pytest.approx(1) and chances["misleading"] < 1e-6 for chances, _ in found)


@pytest.mark.parametrize("telling", [True, False])
def test_the_adapters_scores_count_as_far_as_they_are_right(telling):
    """Here neither the state nor the signals tell anything, since the findings are shuffled."""
    random, lessons = np.random.default_rng(0), []
    for each in examples(300, seed=0):
        each.lesson.conclusion = FINDINGS[random.integers(3)]
        scored = each.lesson.conclusion if telling else FINDINGS[random.integers(3)]
        lessons.append(replace(each, seen=replace(each.seen, taught=3 * (np.array(CONCLUSIONS) == scored))))
    weight = fit(lessons, "a model").taught
    assert weight > 0.8 if telling else weight < 0.15


def test_the_teaching_cases_have_every_conclusion_in_both_languages_and_no_test_claim():
    lessons = [*course(None), *own_lessons(drills=True)]
    assert (
        len({(each.conclusion, each.claim.language) for each in lessons if each.claim.language in ("en", "it")}) == 14
    )
    assert not {each.claim.text for each in lessons} & {case.claim for case in named("reading", None, "test")}


def train(tmp_path, expected, count=10):
    things = "library museum pool school market theatre clinic depot station bridge".split()[:count]
    rows = [
        {
            "claim": f"The council closed the {thing}.",
            "evidence": [f"The council {did} the {thing}."],
            "expected": label,
        }
        for thing in things
        for did, label in zip(("closed", "did not close"), expected, strict=True)
    ]
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = ["--input", tmp_path / "cases.jsonl", "--output", tmp_path / "own.json", "--profile", "quick"]
    return CliRunner().invoke(app, ["verdicts", *map(str, arguments)], catch_exceptions=False)


def test_a_desks_own_cases_move_the_decision(tmp_path, models):
    assert "before" in train(tmp_path, ("cannot-tell", "false")).stdout
    checker = Checker(models=models, settings=load_settings(evidence={"verdict_weights": tmp_path / "own.json"}))
    verdict = checker.check("The council closed the zoo.", evidence=["The council closed the zoo."]).verdict
    assert verdict.label is None and verdict.chances["not-enough-evidence"] > 0.5


def test_a_fit_that_is_worse_is_not_written(tmp_path):
    with pytest.raises(InputError, match="worse"):
        train(tmp_path, ("true", "false"), count=5)  # So few cases make a fit that is less sure than the shipped one.
    assert not (tmp_path / "own.json").exists()
