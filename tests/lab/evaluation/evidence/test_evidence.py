import csv
import json

import pytest
from typer.testing import CliRunner

from dubito.check.retrieval.weights import ranking_weights
from dubito.cli.evals.evidence import app as evals
from dubito.cli.trainers.ranking import app as trainers
from dubito.errors import InputError
from dubito.lab.evaluation import claimdecomp
from dubito.lab.evaluation.evidence import marked
from dubito.lab.evaluation.evidence.retrieval import f1
from dubito.lab.evaluation.verdicts import six_labels as verdicts
from dubito.lab.teaching.labelled import known_answers
from dubito.records import Label, Verdict

THINGS = ["library", "museum", "pool", "school", "market", "theatre"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    for name in ("claimdecomp", "politihop"):
        (root / name).mkdir()
    rows = [
        {
            "example_id": at,
            "claim": f"The council closed the {thing}.",
            "label": ("true", "pants-fire")[at],
            "venue": "stated on May 4, 2020 in a speech:",
            "annotations": [{"questions": [f"Did the council close the {thing}?"], "answers": [("Yes", "no")[at]]}],
            "full_article": [f"The council {('closed', 'did not close')[at]} the {thing}.", "Our ruling", "It is so."],
        }
        for at, thing in enumerate(THINGS[:2])
    ]
    (root / "claimdecomp/dev.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for split, things in (("train", THINGS), ("valid", THINGS[:1])):
        with (root / f"politihop/politihop_{split}.tsv").open("w", newline="") as file:
            table = csv.writer(file, delimiter="\t")
            table.writerow(["statement", "ruling", "annotated_evidence"])
            for thing in things:
                ruling = ["Tomatoes like sun.", f"The council did not close the {thing}.", "We rate it False."]
                table.writerow([f"The council closed the {thing}.", json.dumps(ruling), '{"1": ["1,2"]}'])
    return root


def figures(*arguments):
    done = CliRunner().invoke(evals, [*map(str, arguments), "--json"], catch_exceptions=False)
    return next(iter(json.loads(done.stdout).values()))


def test_no_ruling_reaches_the_evidence(data):
    example = claimdecomp.load(data / "claimdecomp")[1]
    assert example.given.evidence == ["The council did not close the museum."]
    assert (example.label, example.given.date) == (Label.PANTS_ON_FIRE, "May 4, 2020")
    (hop,) = marked.politihop(data / "politihop")
    assert len(hop.given.evidence) == 2
    assert [hop.given.evidence[at] for at in hop.gold[0]] == ["The council did not close the library."]


def test_f1_by_hand():
    assert f1([3, 1, 0, 2], [frozenset({0, 1})]) == 0.5
    assert f1([3, 1, 0, 2], [frozenset({0, 1}), frozenset({3})]) == 1
    assert f1([1], [frozenset({0, 1})]) == pytest.approx(2 / 3)


def test_verdict_figures_by_hand():
    pairs = [(Label.TRUE, Label.FALSE), (Label.FALSE, Label.FALSE), (Label.TRUE, None), (Label.TRUE, None)]
    got = verdicts.summarise([verdicts.Ruled(gold, Verdict(label=said, reason="")) for gold, said in pairs])
    names = ("answered", "mean_error", "three_or_more_off", "half_true_mean_error")
    assert [got[name]["value"] for name in names] == [0.5, 2, 0.5, 2]


def test_the_three_benchmarks(data, tmp_path):
    assert figures("retrieval", "--data", data, "--questions", "none")["f1_default"]["value"] == 1
    assert figures("answers", "--data", data, "--method", "paper", "--plots", tmp_path)["right"]["value"] == 1
    ruled = figures("verdicts", "--data", data, "--questions", "gold", "--plots", tmp_path)
    assert (ruled["labels"], ruled["mean_error"]["value"]) == ({"true": 1, "false": 1}, 0.5)
    assert {path.name for path in tmp_path.iterdir()} == {"answers.png", "verdicts.png"}


def test_training_the_ranking_writes_usable_weights(data, tmp_path):
    output = tmp_path / "new" / "ranking.json"
    run = CliRunner().invoke(trainers, ["--data", str(data), "--output", str(output)], catch_exceptions=False)
    assert "deciding sentences missed" in run.stdout
    assert ranking_weights(output).shortlist.weights["negations"] > 0


def test_a_bad_case_is_named_by_its_line(tmp_path):
    (tmp_path / "cases.jsonl").write_text('\n{"question": "Is it?", "evidence": [], "answer": "maybe"}')
    with pytest.raises(InputError, match="line 2"):
        known_answers(tmp_path / "cases.jsonl")
