"""Shifting and scaling the matcher's confidence to fit a desk's decisions."""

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
from dubito.lab.training.matcher import matcher_with, pair_search, weighed
from dubito.lab.training.pairs import Pair
from dubito.match.decision import PairDecision, same_logit
from dubito.match.weights import Weights, load_weights
from dubito.progress import track
from dubito.text.words import words

# The development data counts for so many of a desk's decisions, so that a handful moves the confidence only a little.
_PRIOR_DECISIONS = 50
# People judge the matches that look wrong, so their decisions alone would not show that matching had stopped.
_LEAST_STILL_LENT = 0.5


class Call(NamedTuple):
    """A person's decision on a pair that the matcher weighs, and the matcher's `same_logit`."""

    claim: str
    logit: float
    same: bool


def recalibrate(checker: Checker, pairs: Sequence[Pair]) -> tuple[Weights, str]:
    """The weights with a new calibration for the checker's profile, and how it compares with the one in use."""
    weights = load_weights(checker.settings.match.calibration)
    matcher = matcher_with(checker, weights)
    calls = [
        Call(pair.claim, same_logit(matcher.comparer.chances(pairing), pairing.label), pair.is_same)
        for pair in track(list(dict.fromkeys(pairs)), "Comparing")
        if pair.is_same or not _other_speaker(pair)
        for pairing in weighed(matcher, pair_search(checker, pair)).values()
    ]
    decision, report = calibrate(calls, matcher.comparer.decision, matcher.comparer.max_error)
    used = f"{len(calls)} of {len(pairs)} decisions bear on confidence; the others differ plainly or are repeats."
    changed = {"models": checker.models.names, checker.settings.profile: decision}
    return weights.model_copy(update=changed), f"{used}\n{report}"


def _other_speaker(pair: Pair) -> bool:
    """The decision sees only the words. A rejection for the speaker would teach it to doubt words that agree."""
    mine, theirs = (set(words(name or "")) for name in (pair.speaker, pair.checked_speaker))
    return not (mine <= theirs or theirs <= mine)


def calibrate(calls: Sequence[Call], current: PairDecision, max_error: float) -> tuple[PairDecision, str]:
    """The decision with the slope and shift that fit the calls, unless that is worse than `current`."""
    outcomes = Counter(call.same for call in calls)
    if min(outcomes[True], outcomes[False]) < FOLDS:
        raise InputError(
            f"Nothing was written. Of the decisions that bear on confidence, {outcomes[True]} confirm a match and "
            f"{outcomes[False]} reject one, and it takes {FOLDS} of each to tell whether a fit is better. "
            "Pairs that differ plainly, as in a figure or the speaker, do not count. Judge more matches."
        )

    def losses(decision: PairDecision, call: Call) -> Losses:
        logit = decision.slope * call.logit + decision.shift
        wrong = (expit(logit) >= decision.threshold(max_error)) != call.same
        return {
            "log loss": -float(log_expit(logit if call.same else -logit)),
            "wrong calls, the confirmed and the rejected weighing alike": wrong * len(calls) / 2 / outcomes[call.same],
        }

    moved, report = refit(calls, current, partial(_moved, current), losses, group=lambda call: call.claim)
    before, after = (_lent(each, max_error) for each in (current, moved))
    report += (
        f"\nA match needs a confidence of {current.threshold(max_error):.2f} before and "
        f"{moved.threshold(max_error):.2f} after. Of the development data's close pairs, {before:.0%} and "
        f"{after:.0%} reach it."
    )
    if after < _LEAST_STILL_LENT * _lent(current.model_copy(update={"slope": 1, "shift": 0}), max_error):
        raise InputError(
            f"The new fit would stop most matches, so nothing was written. Confirm right ones too.\n{report}"
        )
    return moved, report


def _lent(decision: PairDecision, max_error: float) -> float:
    threshold = decision.threshold(max_error)
    return fmean(decision.confidence(logit) >= threshold for logit in decision.logits)


def _moved(decision: PairDecision, calls: Sequence[Call]) -> PairDecision:
    """It starts from the development data, not from an earlier recalibration, or these calls would count twice."""
    own, known = np.array([call.logit for call in calls]), np.array(decision.logits)
    logits, chances = np.concatenate([own, known]), np.concatenate([[call.same for call in calls], expit(known)])
    counts = np.concatenate([np.ones(len(own)), np.full(len(known), _PRIOR_DECISIONS / len(known))])

    def loss(line: np.ndarray) -> float:
        moved = line[0] * logits + line[1]
        return -float(counts @ (chances * log_expit(moved) + (1 - chances) * log_expit(-moved)))

    slope, shift = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x.round(4).tolist()
    return decision.model_copy(update={"slope": slope, "shift": shift})
