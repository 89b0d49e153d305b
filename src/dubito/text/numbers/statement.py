"""A statement under test, with what the guards need to know of it."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

from dubito.text.cues import Cue, cues
from dubito.text.numbers.analysed import Analysed
from dubito.text.numbers.quantities import Quantity, quantities
from dubito.text.periods import Period, periods
from dubito.text.tokens import Tokens


@dataclass(frozen=True)
class Statement(Analysed):
    """What a yes would assert."""

    text: str
    language: str
    date: dt.date | None = None

    @cached_property
    def tokens(self) -> Tokens:
        """For looking up the lexicon's cues."""
        return Tokens(self.text, self.language, "evidence")

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Its figures. Ranks ("the first") are left to NLI."""
        return [quantity for quantity in quantities(self.text, self.language) if quantity.unit != "ordinal"]

    @cached_property
    def periods(self) -> list[Period]:
        """The times that it names and whose days are known."""
        return [period for period in periods(self.text, self.language, self.date) if period.first and period.last]

    @property
    def negated(self) -> bool:
        """Whether it has a negation."""
        return bool(self.beside_figures("negations"))

    def cues(self, key: str) -> list[Cue]:
        """The phrases of one of the lexicon's lists that it has."""
        return cues(self.tokens, key)

    def beside_figures(self, key: str) -> list[Cue]:
        """The same, less those inside a bound such as "no more than"."""
        return [cue for cue in self.cues(key) if not any(q.start <= cue.start < q.end for q in self.quantities)]
