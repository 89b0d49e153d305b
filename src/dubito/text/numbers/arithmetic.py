"""Comparing a claimed figure with a reported one.

NLI cannot count, but it can tell which figure is meant: the statement is put to it again with the passage's figure
in place of the claimed one. If that is entailed, the two figures are about the same thing and arithmetic decides.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Literal

from dubito.text.cues import cues_in
from dubito.text.numbers.figures import Figure, figures, shares
from dubito.text.numbers.quantities import Quantity
from dubito.text.numbers.statement import Statement
from dubito.text.passages import Passage

Agreement = Literal["holds", "fails", "open"]

_TRIES = 3


@dataclass(frozen=True)
class Rewording:
    """The statement with the passage's figures, and what follows for it if the passage entails that.

    `context` is the passage less the clauses of its other figures.
    """

    text: str
    outcome: Agreement
    claimed: str
    found: str
    context: str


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


def rewordings(statement: Statement, passage: Passage) -> Iterator[Rewording]:
    """The likeliest ways to put the passage's figures into the statement. None if it has no figure of their kind."""
    own = figures(passage)
    usable = [figure for figure in (*own, *shares(own)) if figure.concerns(statement)]
    choices = [[(claimed, found) for found in _comparable(claimed, usable)] for claimed in statement.quantities]
    if statement.negated or not any(choices):
        return
    for pairs in islice(product(*filter(None, choices)), _TRIES):
        text, context = statement.text, passage.premise
        for claimed, found in reversed(pairs):
            start = _opening(statement.text, statement.language, claimed)
            wording = passage.text[_opening(passage.text, passage.language, found.quantity) : found.quantity.end]
            text = text[:start] + wording + text[claimed.end :]
        for clause in {figure.clause for figure in own} - {found.clause for _, found in pairs}:
            context = context.replace(clause, " ")
        outcomes = {_outcome(statement, mine, its.quantity): (mine.text, its.quantity.text) for mine, its in pairs}
        worst: Agreement = "fails" if "fails" in outcomes else "open" if "open" in outcomes else "holds"
        yield Rewording(text, worst, *outcomes[worst], context)


def _outcome(statement: Statement, claimed: Quantity, found: Quantity) -> Agreement:
    """A figure right on the bound meets "at least", and does not meet "more than"."""
    if claimed.bound in ("above", "below") and found.bound == "exact" and claimed.value == found.value:
        inclusive = any(claimed.start <= cue.start < claimed.end for cue in statement.cues("inclusive"))
        return "holds" if inclusive else "fails"
    return compare(claimed, found)


def _comparable(claimed: Quantity, usable: list[Figure]) -> list[Figure]:
    """Those in the same unit, first the ones that count the same thing, and among them the ones that agree."""
    alike = [figure for figure in usable if figure.quantity.unit == claimed.unit]
    return sorted(alike, key=lambda f: (f.quantity.noun != claimed.noun, compare(claimed, f.quantity) != "holds"))


def _opening(text: str, language: str, quantity: Quantity) -> int:
    """Where a quantity's wording starts. A range includes its "between"."""
    found = cues_in(text[: quantity.start], language, "between") if quantity.bound == "range" else []
    return found[-1].start if found and quantity.start - found[-1].end < 6 else quantity.start
