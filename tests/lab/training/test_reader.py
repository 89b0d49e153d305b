"""Teaching a real language model of the default one's family to read, at a size that learns in seconds."""

from itertools import product

import numpy as np
import pytest

from dubito.check.decision import CONCLUSIONS
from dubito.check.reading import request
from dubito.lab.teaching.families import Lesson
from dubito.lab.teaching.labelled import paragraphs
from dubito.lab.training.reader import Teaching
from dubito.models.language.adapter import Adapter
from dubito.models.language.model import Request
from dubito.models.language.native.runtime import NativeRuntime
from dubito.records import Claim
from dubito.text.passages import passages

THINGS = "rents wages fares prices taxes exports imports profits sales debts births thefts costs grants".split()


def shown(thing, found):
    """Only the source tells a claim's two conclusions apart."""
    claim, sources = Claim(text=f"The {thing} rose."), paragraphs([f"The {thing} {found}."])
    lesson = Lesson(claim, sources, "supported" if found == "rose" else "refuted", "own", thing)
    return lesson, request(claim, passages(sources[0]))


@pytest.fixture(scope="module")
def runtime():
    return NativeRuntime("HuggingFaceTB/SmolLM2-135M-Instruct", 1)


@pytest.fixture(scope="module")
def taught(runtime, tmp_path_factory):
    output = tmp_path_factory.mktemp("reader")
    teaching = Teaching(runtime, [shown(*each) for each in product(THINGS, ["rose", "fell"])], 6, output)
    list(teaching.steps("cpu"))
    assert list(output.iterdir()) == [Adapter(output).path]
    return Adapter(output), teaching.report


def scores(runtime, adapter, asked):
    return runtime.scores(Request(asked.prefix, asked.messages, {}, 0, adapter))


def test_the_runtime_scores_unseen_claims_as_training_did(runtime, taught):
    adapter, report = taught
    unseen = [shown(*each) for each in product(THINGS, ["rose", "fell"]) if shown(*each)[0].set_aside]
    logits = np.array([scores(runtime, adapter, asked) for _, asked in unseen])
    truths = [CONCLUSIONS.index(lesson.conclusion) for lesson, _ in unseen]
    loss = np.mean(np.logaddexp.reduce(logits, axis=1) - logits[range(len(truths)), truths])
    assert logits.argmax(axis=1).tolist() == truths
    assert loss == pytest.approx(float(report.split()[-2]), abs=0.05)


def test_scoring_leaves_no_trace_in_what_is_read_after_it(runtime, taught):
    _, asked = shown("fines", "fell")
    before = runtime.state(asked)
    first = scores(runtime, taught[0], asked)
    assert np.corrcoef(before, runtime.state(asked))[0, 1] > 0.999
    assert scores(runtime, taught[0], asked) == pytest.approx(first, abs=0.2)
