import json
import random
from itertools import islice

import pytest
from safetensors.numpy import load_file
from typer.testing import CliRunner

from dubito.check.questions.examples import Example
from dubito.checker import Checker, read_examples
from dubito.cli.trainers.questions import app
from dubito.errors import InputError
from dubito.lab.training.adapters.generator import Training
from dubito.lab.training.adapters.generator_targets import epoch_pairs, target_list
from dubito.lab.training.adapters.runs import CHECKPOINT
from dubito.models import hub
from dubito.models.adapter import WEIGHTS, Recipe, read_recipe
from dubito.models.generator import Generator
from dubito.records import Claim
from dubito.settings import load_settings

TAXES = Example(
    Claim(text="We cut taxes 75 times and added a million jobs.", speaker="Governor Vale"),
    [
        "Did Vale add a million jobs?",
        "Was employment already growing before?",
        "Did Vale cut taxes 75 times?",
        "Has Vale cut taxes 75 times?",
        "Did this governor cut these taxes?",
    ],
    ["Employment had been growing for years."],
)


@pytest.fixture(scope="module")
def small_t5(tmp_path_factory):
    """The real architecture and tokenizer, at a size that trains in seconds."""
    import torch
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    folder = tmp_path_factory.mktemp("t5")
    torch.manual_seed(0)
    config = T5Config(d_model=32, d_kv=8, d_ff=64, num_layers=1, num_heads=4, decoder_start_token_id=0)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(hub.fetch(Recipe().base)).save_pretrained(folder)
    return str(folder)


def test_targets_have_no_repeats_and_follow_the_claim():
    kinds, texts = zip(*target_list(TAXES, random.Random(0)), strict=True)
    assert kinds == ("literal", "literal", "implied")
    assert texts[0].endswith("cut taxes 75 times?")
    assert texts[1:] == ("Did Vale add a million jobs?", "Was employment already growing before?")


def test_variants_differ_in_what_they_read_and_write():
    ((plain, one),) = epoch_pairs([TAXES], ["nucleus"], random.Random(0))
    ((informed, many),) = epoch_pairs([TAXES], ["multiple-justify"], random.Random(0))
    assert (one.count("?"), many.count("?")) == (1, 3)
    assert "growing for years" in informed
    assert "growing for years" not in plain


def test_a_stopped_run_ends_as_an_unbroken_one_does(small_t5, tmp_path):
    recipe = Recipe(base=small_t5, epochs=8, rank=2, rate=0.02)
    losses = list(Training([TAXES], [TAXES], recipe, tmp_path / "whole").steps("cpu"))
    assert losses[-1] < losses[0]
    assert len(list(islice(Training([TAXES], [TAXES], recipe, tmp_path / "broken").steps("cpu"), 6))) == 6
    with pytest.raises(InputError, match="unfinished run with other"):
        Training([TAXES], [TAXES], recipe.model_copy(update={"seed": 1}), tmp_path / "broken")
    assert list(Training([TAXES], [TAXES], recipe, tmp_path / "broken").steps("cpu")) == pytest.approx(losses[5:])
    whole, broken = (load_file(tmp_path / name / WEIGHTS) for name in ("whole", "broken"))
    assert all((whole[name] == broken[name]).all() for name in whole)
    assert not (tmp_path / "broken" / CHECKPOINT).exists()
    with pytest.raises(InputError, match="already holds an adapter"):
        Training([TAXES], [TAXES], recipe, tmp_path / "whole")


def test_an_adapter_that_is_worse_than_the_one_in_use_is_not_written(small_t5, tmp_path):
    recipe = Recipe(base=small_t5, epochs=8, rank=2, rate=0.02)
    list(Training([TAXES], [TAXES], recipe, tmp_path / "good").steps("cpu"))
    hasty = recipe.model_copy(update={"epochs": 1, "rank": 1})
    with pytest.raises(InputError, match="worse"):
        list(Training([TAXES], [TAXES], hasty, tmp_path / "bad", rival=tmp_path / "good").steps("cpu"))
    assert list((tmp_path / "bad").iterdir()) == []


def test_an_adapter_trained_on_own_examples_is_served(small_t5, tmp_path, monkeypatch, models):
    own, adapter = tmp_path / "own.jsonl", tmp_path / "adapter"
    row = {"speaker": "The mayor", "date": "2024-03-31", "questions": ["Did rents rise?"]}
    lines = [json.dumps(row | {"claim": f"Rents rose {n}%."}) + "\r\n" for n in range(5)]
    own.write_text("".join(lines), encoding="utf-8-sig")
    options = ["--input", own, "--output", adapter, "--base", small_t5, "--epochs", 3, "--variant", "nucleus"]
    assert "that it was not fitted on" in CliRunner().invoke(app, [*map(str, options)]).stdout
    assert read_recipe(adapter).variants == ("nucleus",)
    monkeypatch.setenv("DUBITO_CACHE", str(tmp_path / "cache"))
    assert len(Generator(adapter, models.settings).sample("Rents rose.", 3)) == 3
    settings = load_settings(questions={"adapter": adapter, "decomposer": "multiple"})
    with pytest.raises(InputError, match="not trained as multiple"):
        Checker(settings=settings).decompose("Rents rose.")


def test_justify_needs_justifications(tmp_path):
    with pytest.raises(InputError, match="No example has a justification"):
        Training([Example(TAXES.claim, TAXES.questions)], [TAXES], Recipe(variants=("nucleus-justify",)), tmp_path)


def test_claimdecomp_rows_lose_their_ruling_and_stray_quotes(tmp_path):
    row = {
        "claim": "Rents rose.",
        "person": "The mayor",
        "venue": "stated on July 13, 2018 in a speech:",
        "annotations": [{"questions": ['", Did rents rise , Did wages rise?']}],
        "justification": ["Rents did rise. We rate this claim True."],
    }
    (tmp_path / "train.jsonl").write_text(json.dumps(row))
    (example,) = read_examples(tmp_path / "train.jsonl")
    assert example.questions == ["Did rents rise?", "Did wages rise?"]
    assert example.justification == ["Rents did rise."]
    assert (example.claim.speaker, example.claim.date.year) == ("The mayor", 2018)


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n", "no examples"), ("claim,questions", "Line 1"), ('\n{"claim": "Rents rose."}', "Line 2 .* no questions")],
)
def test_bad_examples_are_named(tmp_path, text, message):
    (tmp_path / "own.jsonl").write_text(text)
    with pytest.raises(InputError, match=message):
        read_examples(tmp_path / "own.jsonl")
