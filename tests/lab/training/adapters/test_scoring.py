"""Teaching a real language model of the default one's family to read, at a size that learns in seconds."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import log_softmax

from dubito.check.reading import FIRST_LINE, request
from dubito.check.retrieval.brief import lines
from dubito.lab.teaching.labelled import paragraphs
from dubito.lab.training.adapters.scoring import ScoreTeaching
from dubito.lab.training.adapters.shown import Shown
from dubito.models.language.adapter import Adapter
from dubito.models.language.native.runtime import NativeRuntime
from dubito.records import Claim

THINGS = "rents wages fares prices taxes exports imports profits sales debts births thefts costs grants".split()
FOUND = ["rose", "fell"]


def shown(thing, found):
    """Only one of the two sources tells a claim's two classes apart."""
    texts, at = ["The weather was mild."], THINGS.index(thing) % 2
    texts.insert(at, f"The {thing} {found}.")
    asked = request(Claim(text=f"The {thing} rose."), lines(paragraphs(texts)))
    return Shown(asked, FOUND.index(found), thing, thing in THINGS[:4], ((FIRST_LINE + at,),))


SHOWN = [shown(*each) for each in product(THINGS, FOUND)]


@pytest.fixture(scope="module")
def runtime():
    return NativeRuntime("HuggingFaceTB/SmolLM2-135M-Instruct", 1)


@pytest.fixture(scope="module")
def taught(runtime, tmp_path_factory):
    output = tmp_path_factory.mktemp("reader")
    teaching = ScoreTeaching(runtime, SHOWN, len(FOUND), 8, output)
    list(teaching.steps("cpu"))
    assert list(output.iterdir()) == [Adapter(output).path]
    return Adapter(output), teaching.report


@pytest.mark.parametrize(("part", "right"), [(0, lambda each: each.truth), (1, lambda each: each.deciding[0][0])])
def test_the_runtime_scores_and_points_in_unseen_claims_as_training_did(runtime, taught, part, right):
    adapter, report = taught
    unseen = [each for each in SHOWN if each.set_aside]
    logits = np.array([runtime.scores(replace(each.request, adapter=adapter))[part] for each in unseen])
    truths = [*map(right, unseen)]
    loss = -log_softmax(logits, axis=1)[range(len(truths)), truths].mean()
    assert loss == pytest.approx(float(report.splitlines()[1 + part].split()[-2]), abs=0.05)
    assert loss < np.log(logits.shape[1]) * 0.7


def test_scoring_leaves_no_trace_in_what_is_read_after_it(runtime, taught):
    asked = shown("rents", "fell").request
    before, first = runtime.state(asked), runtime.scores(replace(asked, adapter=taught[0]))[0]
    assert np.corrcoef(before, runtime.state(asked))[0, 1] > 0.999
    assert runtime.scores(replace(asked, adapter=taught[0]))[0] == pytest.approx(first, abs=0.2)
