"""Fitting the decisions on a pair of claims: the quick one on the signals, and the careful one on the adapter too."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from dubito.lab.datasets import digest
from dubito.lab.training.adapters.shown import Shown
from dubito.lab.training.comparing import FOLDS
from dubito.lab.training.fitting import fit_softmax, shares
from dubito.match.decision import KINDS, Kind, PairDecision, same_logit
from dubito.match.pairing import Pairing
from dubito.match.relation import request, scores
from dubito.models.language import LanguageModel
from dubito.progress import track

# Chosen by cross-validation on the teaching pairs.
_STRENGTH = 0.4
_ONE_ASIDE_IN = 6
_DIGITS, _LOGITS_KEPT = 4, 200


@dataclass(frozen=True)
class Lesson:
    """A pair, and how the claim stands to the check."""

    pair: Pairing
    kind: Kind

    @property
    def set_aside(self) -> bool:
        """Whether the adapter is kept from it, so that the careful decision can be fitted on it."""
        return digest(self.pair.checked.text) % _ONE_ASIDE_IN == 0

    @property
    def shown(self) -> Shown:
        """As the adapter is taught it."""
        return Shown(request(self.pair), KINDS.index(self.kind), self.pair.checked.text, self.set_aside)


def fit_quick(lessons: Sequence[Lesson]) -> PairDecision:
    """The lessons must have every kind."""
    names, truths = list(lessons[0].pair.signals), np.array([KINDS.index(each.kind) for each in lessons])
    table = np.array([[each.pair.signals[name] for name in names] for each in track(lessons, "Comparing")], np.float32)
    logits = []
    for inside, outside in GroupKFold(FOLDS).split(table, groups=[each.pair.checked.text for each in lessons]):
        weights, bias = fit_softmax(table[inside], truths[inside], len(KINDS), _STRENGTH)
        for at, odds in zip(outside, np.exp(table[outside] @ weights + bias), strict=True):
            if lessons[at].pair.entailed:  # The threshold is set on the pairs that could be lent to.
                logits.append(same_logit(dict(zip(KINDS, odds / odds.sum(), strict=True)), lessons[at].pair.label))
    weights, bias = fit_softmax(table, truths, len(KINDS), _STRENGTH)
    signals = dict(zip(names, map(_rounded, weights), strict=True))
    return PairDecision(model=None, bias=_rounded(bias), signals=signals, logits=_quantiles(logits))


def fit_careful(quick: PairDecision, lessons: Sequence[Lesson], model: LanguageModel) -> PairDecision:
    """The lessons must be ones that the model's adapter was not taught."""
    taught = [scores(model, each.pair) for each in track(lessons, "Reading")]
    fitted = np.log([list(quick.chances(each.pair.signals).values()) for each in lessons])
    own, adapters = shares(fitted, taught, np.array([KINDS.index(each.kind) for each in lessons]))
    signals = {name: _rounded(own * np.array(weights)) for name, weights in quick.signals.items()}
    blend = {"bias": _rounded(own * np.array(quick.bias)), "signals": signals, "taught": round(adapters, _DIGITS)}
    decision = PairDecision(model=model.fingerprint, logits=[], **blend)
    pairs = zip((each.pair for each in lessons), taught, strict=True)
    logits = [same_logit(decision.chances(pair.signals, scored), pair.label) for pair, scored in pairs]
    return decision.model_copy(update={"logits": _quantiles(logits)})


def _rounded(weights: np.ndarray) -> list[float]:
    return [*weights.round(_DIGITS).tolist()]


def _quantiles(logits: Sequence[float]) -> list[float]:
    return [*np.quantile(logits, np.linspace(0, 1, _LOGITS_KEPT)).round(2).tolist()]
