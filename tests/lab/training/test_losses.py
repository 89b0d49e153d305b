"""The measures by which `train spotter` and `train boundaries` compare tell good weights from bad."""

import pytest

from dubito.errors import InputError
from dubito.lab.training import boundaries, spotter
from dubito.lab.training.comparing import compare
from dubito.models.linear import load_fitted
from dubito.text.boundaries import fitted
from dubito.triage.spotting import SpotterWeights

SAID = ["Thank you all very much.", "Unemployment fell by 4 percent in 2020.", "We built 300 schools last year."]


def test_a_spotter_that_picks_nothing_is_worse(models):
    shipped = load_fitted(SpotterWeights, "dubito.triage", "spotter", None)
    deaf = shipped.model_copy(update={"threshold": 1.0})
    with pytest.raises(InputError, match=r"wrong: 0\.000 before, 0\.667 after"):
        compare(*(spotter.losses(each, SAID, [False, True, True], models.spotting) for each in (shipped, deaf)))


def test_a_model_that_ends_no_sentence_is_worse():
    with pytest.raises(InputError, match=r"1\.000 after"):
        compare(*(boundaries.losses(each, SAID, "en") for each in (fitted("en"), {"bias": -20.0})))
