"""Whether a computed figure is the claimed one. `docs/reference/tables.md` states each tolerance."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from dubito.text.numbers.quantities import Bound, Quantity

Fit = Literal["holds", "fails", "near", "scale", "unclear", "short", "partial", "foreseen"]
"""All but the first two leave a question open, and name the message that says why."""

# A miss by less than this share of the claimed figure may be a revision, or another source's count.
_NEAR, _NEAR_A_CHANGE = 0.01, 0.05
# "Doubled" is said of anything up to two and a half times.
_OVERSHOOT = 1.25
# So far apart, the table is likelier to be in thousands without saying so than the claim is to be wrong.
_OTHER_SCALE = 400
_EPSILON, _HUGE = 1e-9, 1e300


@dataclass(frozen=True)
class Claimed:
    """A claimed figure. Its bound counts only if it is `inclusive`, as in "at least"."""

    quantity: Quantity
    inclusive: bool = False

    @property
    def unit(self) -> str | None:
        """That of the quantity."""
        return self.quantity.unit

    def negative(self) -> "Claimed":
        """A fall of so much, as a change: "more than 2% down" is below −2%."""
        said = self.quantity
        turned: dict[Bound, Bound] = {"above": "below", "below": "above"}
        high = 0.0 if said.bound == "below" else -said.low
        fall = replace(said, value=-said.value, low=-said.high, high=high, bound=turned.get(said.bound, said.bound))
        return replace(self, quantity=fall)

    @classmethod
    def above_zero(cls) -> "Claimed":
        """Any rise, in per cent."""
        return cls(Quantity(0, 0, "", 0.0, 0.0, math.inf, "above", "%", None))

    def admits(self, value: float) -> bool:
        """Whether the value lies in its interval."""
        said, slack = self.quantity, abs(value) * _EPSILON
        if said.bound in ("above", "below") and abs(value - said.value) <= slack:
            return self.inclusive
        # A figure that ends in 5 rounds either way.
        slack += (said.high - said.low) * 0.002 if said.bound == "exact" else 0
        return said.low - slack <= value <= said.high + slack

    def span_fit(self, low: float, high: float) -> Fit | None:
        """Of a figure that is known only to lie between two others. None if that does not settle it."""
        ends = {self.admits(max(min(end, _HUGE), -_HUGE)) for end in (low, high)}
        if ends == {False} and not low <= self.quantity.value <= high:
            return "fails"
        return "holds" if ends == {True} else None

    def fit(self, value: float, *, of_change: bool = False, sure: bool = False) -> Fit:
        """A bound is met or missed. Any other figure has a margin in which it is called neither right nor wrong."""
        said = self.quantity
        if self.admits(value):
            return "holds"
        if not sure and self.is_far_from(value):
            return "scale"
        missed = min(abs(value - said.low), abs(value - said.high))
        margin = abs(said.value) * (_NEAR_A_CHANGE if of_change or said.high == said.value else _NEAR)
        if of_change and said.bound == "exact" and said.unit == "%" and not said.value % 10 and missed < margin:
            return "holds"  # "Up 50%" is a round figure.
        return "near" if missed < margin and said.bound not in ("above", "below") else "fails"

    def is_far_from(self, value: float) -> bool:
        """Whether the two may be in different scales."""
        said = self.quantity
        return (
            said.unit != "%"
            and bool(value and said.value)
            and not 1 / _OTHER_SCALE < abs(value / said.value) < _OTHER_SCALE
        )

    def level_fit(self, value: float, *, scaled: bool, fractions: bool, sure: bool = False) -> Fit:
        """A table in an unknown scale meets "under 5 million" by chance. One of `fractions` may hold 64% as 0.64."""
        said = self.quantity
        if not sure and self.is_far_from(value) and (scaled or abs(said.value) > abs(value)):
            return "scale"
        fit = self.fit(value, sure=sure)
        fraction = fractions and said.unit == "%" and self.admits(100 * value) != (fit == "holds")
        return "scale" if fraction and abs(said.value) > 10 * abs(value) else fit

    def multiple_fit(self, ratio: float) -> Fit:
        """ "More than halved" is under a half."""
        said = self.quantity
        if 0 < said.value < 1:
            turned = replace(said, value=1 / said.value, low=said.low / said.value**2, high=said.high / said.value**2)
            return replace(self, quantity=turned).multiple_fit(1 / ratio if ratio else math.inf)
        if said.bound == "exact" and ratio > said.value and not any(map(str.isdecimal, said.text)):
            return "holds" if ratio <= _OVERSHOOT * said.value else "unclear"
        return self.fit(ratio, of_change=True)


def worst(*fits: Fit) -> Fit:
    """Of several things that must all hold."""
    return "fails" if "fails" in fits else next((fit for fit in fits if fit != "holds"), "holds")


def either(*fits: Fit) -> Fit:
    """Of readings that are all natural."""
    return "holds" if "holds" in fits else next((fit for fit in fits if fit != "fails"), "fails")
