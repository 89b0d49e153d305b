"""The figures of a passage, each with the year and place that it belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from dubito.text.cues import cues, cues_in
from dubito.text.names import Name, names
from dubito.text.numbers.quantities import Quantity, quantities
from dubito.text.numbers.scope import dated, overlap
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage
from dubito.text.periods import Period

Anchor = TypeVar("Anchor", Period, Name)


@dataclass(frozen=True)
class Figure:
    """A quantity in a passage. `lead` is "from", "to" or "of" when such a word stands before it."""

    quantity: Quantity
    passage: Passage
    clause: str
    lead: str | None
    period: Period | None
    place: Name | None

    def concerns(self, statement: Statement) -> bool:
        """False if it belongs to a year or place other than the statement's."""
        places = {name.key for name in statement.names if name.place}
        if self.place and places and self.place.key not in places:
            return False
        period = self.period
        return not (period and statement.periods) or any(overlap(period, each) for each in statement.periods)


@lru_cache(maxsize=2000)
def figures(passage: Passage) -> tuple[Figure, ...]:
    """Every quantity but ranks, in order."""
    text, language = passage.text, passage.language
    found = [quantity for quantity in quantities(text, language) if quantity.unit != "ordinal"]
    times = dated(text, passage)
    places = [name for name in names(text, language) if name.place]
    spoken: list[Quantity | Period] = [*found, *times]
    cuts = [
        cue.start for cue in cues(passage.tokens, "joints") if not any(x.start <= cue.start < x.end for x in spoken)
    ]
    made = []
    for quantity in found:
        start = max([0, *(cut for cut in cuts if cut <= quantity.start)])
        end = min([len(text), *(cut for cut in cuts if cut >= quantity.end)])
        peers = [each for each in found if each.unit == quantity.unit]
        period, place = _own(quantity, peers, times, start, end), _own(quantity, peers, places, start, end)
        made.append(Figure(quantity, passage, text[start:end], lead(text, language, quantity), period, place))
    return tuple(made)


def lead(text: str, language: str, quantity: Quantity) -> str | None:
    """The meaning of the preposition just before a quantity."""
    before = text[: quantity.start].rstrip()
    return next((cue.meaning for cue in cues_in(before, language, "leads") if cue.end == len(before)), None)


def _own(quantity: Quantity, peers: list[Quantity], anchors: Sequence[Anchor], start: int, end: int) -> Anchor | None:
    """As many anchors as figures pair off in order. Else a figure takes the nearest one in its clause."""
    if len(anchors) == len(peers):
        return anchors[peers.index(quantity)]
    near = [anchor for anchor in anchors if start <= anchor.start < end]
    return min(near, key=lambda a: max(a.start - quantity.end, quantity.start - a.end), default=None)


def as_shares(found: Sequence[Figure]) -> list[Figure]:
    """In "of the 40 councillors, 28 voted" the 28 is also 70%."""
    counts = [figure for figure in found if figure.quantity.unit != "%" and figure.quantity.bound == "exact"]
    return [
        replace(part, quantity=replace(part.quantity, value=share, low=share, high=share, unit="%"))
        for whole in counts
        for part in counts
        if whole.lead == "of" and part.quantity.unit == whole.quantity.unit
        if 0 < part.quantity.value < whole.quantity.value
        for share in [100 * part.quantity.value / whole.quantity.value]
    ]
