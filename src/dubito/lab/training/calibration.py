"""Shifting and scaling the matcher's gate to fit a desk's decisions."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.lab.training.comparing import FOLDS, Losses, refit
from dubito.lab.training.matcher import gate_examples, pair_searches, rounded
from dubito.lab.training.pairs import Pair
from dubito.match.weights import Weights, load_weights
from dubito.models.linear import Features, Linear, sigmoid
from dubito.text.words import words

# The development data counts for so many of a desk's decisions, so that a handful moves the gate only a little.
_PRIOR_DECISIONS = 50
# People judge the matches that look wrong, so their decisions alone would not show that matching had stopped.
_LEAST_STILL_LENT = 0.5


class Call(NamedTuple):
    """A decision on a pair that reaches the gate."""

    claim: str
    features: Features
    same: bool


def recalibrate(checker: Checker, pairs: Sequence[Pair]) -> tuple[Weights, str]:
    """The new calibration, and a report of how it compares with the one in use."""
    current, shipped = load_weights(checker.settings.match.calibration), load_weights()
    # An earlier recalibration is no place to start from: these decisions would count twice.
    start = shipped if (current.shortlist, current.rank) == (shipped.shortlist, shipped.rank) else current
    open_gate = start.model_copy(update={"gate": Linear(bias=9, weights={})})
    calls = [
        Call(pair.claim, *example)
        for pair in dict.fromkeys(pairs)
        if pair.is_same or not _other_speaker(pair)
        for example in gate_examples(checker, open_gate, pair_searches(checker, [pair]))
    ]
    weights, report = calibrate(calls, start, current, checker.settings.match.max_error)
    used = f"{len(calls)} of {len(pairs)} decisions bear on confidence; the others differ plainly or are repeats."
    return weights.model_copy(update={"models": checker.models.names}), f"{used}\n{report}"


def _other_speaker(pair: Pair) -> bool:
    """The gate sees only the words. A rejection for the speaker would teach it to doubt words that agree."""
    mine, theirs = (set(words(name or "")) for name in (pair.speaker, pair.checked_speaker))
    return not (mine <= theirs or theirs <= mine)


def calibrate(calls: Sequence[Call], start: Weights, current: Weights, max_error: float) -> tuple[Weights, str]:
    """Move `start` to fit the calls, unless that is worse than `current`."""
    outcomes = Counter(call.same for call in calls)
    if min(outcomes[True], outcomes[False]) < FOLDS:
        raise InputError(
            f"Nothing was written. Of the decisions that bear on confidence, {outcomes[True]} confirm a match and "
            f"{outcomes[False]} reject one, and it takes {FOLDS} of each to tell whether a fit is better. "
            "Pairs that differ plainly, as in a figure or the speaker, do not count. Judge more matches."
        )

    def losses(weights: Weights, call: Call) -> Losses:
        logit = weights.gate(call.features)
        wrong = (sigmoid(logit) >= weights.threshold(max_error)) != call.same
        return {
            "log loss": -float(log_expit(logit if call.same else -logit)),
            "wrong calls, the confirmed and the rejected weighing alike": wrong * len(calls) / 2 / outcomes[call.same],
        }

    weights, report = refit(calls, current, partial(_moved, start), losses, group=lambda call: call.claim)
    before, after = (_lent(each, max_error) for each in (current, weights))
    report += (
        f"\nA match needs a confidence of {current.threshold(max_error):.2f} before and "
        f"{weights.threshold(max_error):.2f} after. Of the development data's close pairs, {before:.0%} and "
        f"{after:.0%} reach it."
    )
    if after < _LEAST_STILL_LENT * _lent(start, max_error):
        raise InputError(
            f"The new fit would stop most matches, so nothing was written. Confirm right ones too.\n{report}"
        )
    return weights, report


def _lent(weights: Weights, max_error: float) -> float:
    return fmean(expit(weights.logits) >= weights.threshold(max_error))


def _moved(start: Weights, calls: Sequence[Call]) -> Weights:
    own, known = np.array([start.gate(call.features) for call in calls]), np.array(start.logits)
    logits, chances = np.concatenate([own, known]), np.concatenate([[call.same for call in calls], expit(known)])
    counts = np.concatenate([np.ones(len(own)), np.full(len(known), _PRIOR_DECISIONS / len(known))])

    def loss(line: np.ndarray) -> float:
        moved = line[0] * logits + line[1]
        return -float(counts @ (chances * log_expit(moved) + (1 - chances) * log_expit(-moved)))

    slope, shift = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x
    weights = start.gate.weights
    gate = rounded(slope * start.gate.bias + shift, list(weights), (slope * each for each in weights.values()))
    return start.model_copy(update={"gate": gate, "logits": (slope * known + shift).round(2).tolist()})
