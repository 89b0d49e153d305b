"""Shares that a passage gives as two counts: "12 of the 40 wards" against "a third" or "most"."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from dubito.text.cues import cues
from dubito.text.numbers.change import direction
from dubito.text.numbers.quantities import Quantity, quantities
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage

# In characters: room for an article between "of" and the whole.
_BEFORE_WHOLE = 7


def shares(statement: Statement, passages: Sequence[Passage]) -> Iterator[tuple[Quantity, Quantity]]:
    """Each part with its whole, if the statement asserts a share. A sentence with a third count is left alone."""
    percent = any(each.unit == "%" for each in statement.quantities)
    if not (statement.cues("majority") or (percent and not direction(statement.text, statement.language))):
        return
    for passage in passages:
        counts = [each for each in quantities(passage.text, passage.language) if each.unit is None]
        for part, whole in permutations(counts if len(counts) == 2 else [], 2):
            among = any(0 <= whole.start - cue.end <= _BEFORE_WHOLE for cue in cues(passage.tokens, "out_of"))
            if among and part.bound == whole.bound == "exact" and 0 <= part.value < whole.value:
                yield part, whole
