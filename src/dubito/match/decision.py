"""The chance of each relation between two claims: a softmax over the language model's scores and other signals."""

import math
from collections.abc import Mapping
from typing import Literal, get_args

from pydantic import Field

from dubito.models.linear import Features, Softmax, sigmoid
from dubito.models.protocols import Floats
from dubito.records import Label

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


class PairDecision(Softmax):
    """Its classes are `KINDS`."""

    logits: list[float] = Field(description="`same_logit` on development pairs that were held out of the fit.")
    slope: float = Field(default=1, description="With `shift`, a desk's recalibration of `same_logit`.")
    shift: float = 0

    def chances(self, signals: Features, taught: Floats | None = None) -> Chances:
        """The chance of each kind."""
        return dict(zip(KINDS, self._chances(signals, taught), strict=True))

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
