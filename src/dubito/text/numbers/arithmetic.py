"""Comparing a claimed figure with a reported one.

NLI cannot count, but it can tell which figure is meant: the statement is put to it again with the passage's figure
in place of the claimed one. If that is entailed, the two figures are about the same thing and arithmetic decides.
"""

from typing import Literal, NamedTuple

from dubito.text.cues import cues_in
from dubito.text.numbers.figures import as_shares, figures
from dubito.text.numbers.quantities import Quantity
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage

Agreement = Literal["holds", "fails", "open"]


class Rewording(NamedTuple):
    """The statement with the passage's figures, and what follows for it if the passage entails that."""

    text: str
    outcome: Agreement


def compare(claimed: Quantity, found: Quantity) -> Agreement:
    """It holds if all that `found` allows lies within `claimed`, and fails if none of it does."""
    if claimed.value == found.value and (
        claimed.bound == found.bound != "range" or claimed.bound in ("exact", "about")
    ):
        return "holds" if found.bound != "range" else "open"
    low, high = (found.value, found.value) if found.bound == "exact" else (found.low, found.high)
    if claimed.bound in ("exact", "about") and found.bound in ("exact", "about"):
        # Each side may have rounded.
        if claimed.low <= found.value <= claimed.high:
            return "holds"
        low, high = found.low, found.high
    if claimed.low <= low and high <= claimed.high:
        return "holds"
    return "fails" if high <= claimed.low or low >= claimed.high else "open"


def rewording(statement: Statement, passage: Passage) -> Rewording | None:
    """The likeliest way to put the passage's figures into the statement. None if it has no figure of their kind."""
    own = figures(passage)
    usable = [figure.quantity for figure in (*own, *as_shares(own)) if figure.concerns(statement)]
    pairs = [(claimed, found) for claimed in statement.quantities if (found := _counterpart(claimed, usable))]
    if statement.negated or not pairs:
        return None
    text = statement.text
    for claimed, found in reversed(pairs):
        wording = passage.text[_opening(passage.text, passage.language, found) : found.end]
        text = text[: _opening(statement.text, statement.language, claimed)] + wording + text[claimed.end :]
    outcomes = {_outcome(statement, claimed, found) for claimed, found in pairs}
    return Rewording(text, "fails" if "fails" in outcomes else "open" if "open" in outcomes else "holds")


def _outcome(statement: Statement, claimed: Quantity, found: Quantity) -> Agreement:
    """A figure right on the bound meets "at least", and does not meet "more than"."""
    if claimed.bound in ("above", "below") and found.bound == "exact" and claimed.value == found.value:
        inclusive = any(claimed.start <= cue.start < claimed.end for cue in statement.cues("inclusive"))
        return "holds" if inclusive else "fails"
    return compare(claimed, found)


def _counterpart(claimed: Quantity, usable: list[Quantity]) -> Quantity | None:
    """One in the same unit: if possible one that counts the same thing, and of those one that agrees."""
    alike = (each for each in usable if each.unit == claimed.unit)
    return min(alike, key=lambda each: (each.noun != claimed.noun, compare(claimed, each) != "holds"), default=None)


def _opening(text: str, language: str, quantity: Quantity) -> int:
    """Where a quantity's wording starts. A range includes its "between"."""
    found = cues_in(text[: quantity.start], language, "between") if quantity.bound == "range" else []
    return found[-1].start if found and quantity.start - found[-1].end < 6 else quantity.start
