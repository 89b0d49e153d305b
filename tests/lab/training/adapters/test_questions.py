"""Teaching a real language model of the default one's family, at a size that learns in seconds."""

import json
from itertools import islice

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from dubito import Checker, InputError
from dubito.check.questions.examples import Example
from dubito.check.questions.writer import demonstration, prompt
from dubito.checker import read_examples
from dubito.cli.trainers.questions import app
from dubito.lab.training.adapters.layers import Layers
from dubito.lab.training.adapters.questions import TEACHING, Options, Teaching
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.language.native.decoder import Adapted
from dubito.models.language.native.runtime import NativeRuntime
from dubito.records import Claim
from dubito.settings import load_settings

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
THINGS = ["Rents", "Wages", "Fares", "Prices", "Taxes"]
EXAMPLES = [Example(Claim(text=f"{each} doubled."), [f"Did {each.lower()} double?"]) for each in THINGS]


@pytest.fixture(scope="module")
def runtime():
    return NativeRuntime(SMALL, 1)


def test_the_teaching_cases_are_whole_and_half_italian():
    examples = [each for path in TEACHING for each in read_examples(path)]
    assert len(examples) >= 600 and sum(each.claim.language == "it" for each in examples) >= 300
    assert all(len(each.whole) == len(each.questions) for each in examples)


def test_training_sees_the_model_as_it_runs(runtime):
    """An adapter's loss is the same in PyTorch as in the runtime, and is not that of the bare model."""
    chance, checkpoint = np.random.default_rng(0), runtime.original()
    adapter = {
        f"{name}.{side}": chance.normal(0, 0.15, shape).astype(np.float32)
        for name, (inputs, outputs) in checkpoint.adapted(checkpoint.taught(writing=True)).items()
        for side, shape in {"in": (inputs, 4), "out": (4, outputs)}.items()
    }
    shown = demonstration(EXAMPLES[0])
    request = Request.of(prompt(taught=True), shown.given | {"Speaker": "Ada Roche"})
    rehearsal, asked = runtime.rehearse(request, json.dumps(shown.reply)), runtime._prompt(request)
    reply, layers = rehearsal["tokens"], Layers(runtime, request.prefix, "cpu", writing=True)
    memory, adapted = runtime._memory(request.prefix), Adapted(adapter, runtime._reply_adapted_from(request))
    assert runtime._tokenizer.decode(asked[adapted.start :]).startswith("Claim: ")
    logits = runtime._decoder.logits(memory, [*asked, *reply[:-1]], len(reply), adapted)
    running = torch.nn.functional.cross_entropy(torch.tensor(logits), torch.tensor(reply)).item()
    taught = layers.loss(rehearsal, {name: torch.tensor(matrix) for name, matrix in adapter.items()}).item()
    assert taught == pytest.approx(running, rel=0.05)
    assert layers.loss(rehearsal, {}).item() != pytest.approx(running, rel=0.1)


def test_a_stopped_run_resumes_and_its_adapter_writes_the_questions(runtime, tmp_path, monkeypatch, models):
    own, output = tmp_path / "own.jsonl", tmp_path / "adapter"
    own.write_text("".join(json.dumps({"claim": e.claim.text, "questions": e.questions}) + "\n" for e in EXAMPLES))
    options = Options(epochs=8, rate=0.005, batch_size=2)
    list(islice(Teaching(runtime, read_examples(own), options, output, None, None).steps("cpu"), 6))
    monkeypatch.setenv("DUBITO_MODELS__LANGUAGE", SMALL)
    monkeypatch.setenv("DUBITO_MODELS__THREADS", "1")
    command = ["--input", own, "--output", output, "--epochs", 8, "--rate", 0.005, "--batch-size", 2]
    result = CliRunner().invoke(app, [*map(str, command)])
    assert "Resuming after step 5" in result.stderr and "Before is the untaught model" in result.stdout
    assert list(output.iterdir()) == [Adapter(output).path]
    checker = Checker(settings=load_settings(profile="careful", questions={"adapter": output}))
    [question] = checker.decompose("Costs doubled.").questions
    assert (question.text, question.weight) == ("Did costs double?", 1)
    hasty = Teaching(runtime, EXAMPLES, Options(rate=1e-6), tmp_path / "worse", None, Adapter(output))
    with pytest.raises(InputError, match="worse"):
        list(hasty.steps("cpu"))
    assert list((tmp_path / "worse").iterdir()) == []
