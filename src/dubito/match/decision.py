"""The chance of each relation between two claims: a softmax over the language model's scores and other signals."""

import math
from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np
from pydantic import Field

from dubito.models.linear import Features, sigmoid
from dubito.models.protocols import Floats
from dubito.models.runtime import softmax
from dubito.records import Label, Record

Kind = Literal["same", "part", "broader", "extended", "denial", "incompatible", "altered", "unrelated"]
"""How a new claim stands to a checked one. `sameness.toml` defines each."""
KINDS: tuple[Kind, ...] = get_args(Kind)
Chances = Mapping[Kind, float]

_SUREST = 0.9999


def same_logit(chances: Chances, label: Label | None) -> float:
    """That the check's rating holds for the claim. One point of a true claim is true, but no other rating divides."""
    chance = chances["same"] + (chances["part"] if label is Label.TRUE else 0)
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))


class PairDecision(Record):
    """Each list of weights has one for each of `KINDS`."""

    model: str | None = Field(description="The language model whose scores it takes. Null in the quick profile.")
    bias: list[float]
    signals: dict[str, list[float]]
    taught: float = Field(default=0, description="The weight of the logits that the model's adapter gives.")
    logits: list[float] = Field(description="`same_logit` on development pairs that were held out of the fit.")
    slope: float = Field(default=1, description="With `shift`, a desk's recalibration of `same_logit`.")
    shift: float = 0

    def chances(self, signals: Features, taught: Floats | None = None) -> Chances:
        """The chance of each kind."""
        logits = np.array(self.bias) + (0 if taught is None else self.taught * taught)
        for name, weights in self.signals.items():
            logits += signals[name] * np.array(weights)
        return dict(zip(KINDS, softmax(logits[None])[0].tolist(), strict=True))

    def confidence(self, logit: float) -> float:
        """The chance of the same claim, from `same_logit`."""
        return sigmoid(self.slope * logit + self.shift)

    def threshold(self, max_error: float) -> float:
        """The lowest confidence at which, on the development data, all that is lent errs `max_error` on average."""
        doubt, lowest = 0.0, 1 - max_error
        for count, confidence in enumerate(sorted(map(self.confidence, self.logits), reverse=True), 1):
            doubt += 1 - confidence
            if doubt > max_error * count:
                break
            lowest = min(lowest, confidence)
        return max(lowest, 0.5)
