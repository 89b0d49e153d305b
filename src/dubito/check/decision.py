"""A verdict's chances: a fitted softmax over the language model's state, its adapter's scores and other signals."""

from functools import cached_property
from typing import get_args

import numpy as np
from pydantic import Field

from dubito.models.linear import Features, Softmax
from dubito.models.protocols import Floats
from dubito.records import Finding
from dubito.records.results import Chance, Conclusion

CONCLUSIONS: tuple[Conclusion, ...] = (*get_args(Finding), "alleged")
Chances = dict[Conclusion, float]

FOLDED: dict[Conclusion, Chance] = {
    "supported": "supported",
    "refuted": "refuted",
    "misleading": "misleading",
    "partly-supported": "misleading",
    "conflicting": "not-enough-evidence",
    "alleged": "not-enough-evidence",
    "not-enough-evidence": "not-enough-evidence",
}


def folded(chances: Chances) -> dict[Chance, float]:
    """The four chances that a verdict shows. They are rounded, and still add up to 1."""
    four = {name: round(sum(chances[each] for each in chances if FOLDED[each] == name), 4) for name in FOLDED.values()}
    greatest = max(four, key=four.__getitem__)
    return four | {greatest: round(four[greatest] + 1 - sum(four.values()), 4)}


class VerdictDecision(Softmax):
    """Its classes are `CONCLUSIONS`. `dubito train verdicts` writes it."""

    state: list[list[float]] = Field(description="One list for each number of the state.")

    @cached_property
    def _state(self) -> Floats:
        return np.array(self.state, np.float32).reshape(-1, len(CONCLUSIONS))

    def chances(self, features: Features, state: Floats, taught: Floats | None = None) -> Chances:
        """The chance of each conclusion."""
        return dict(zip(CONCLUSIONS, self._chances(features, taught, state @ self._state), strict=True))
