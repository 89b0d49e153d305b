"""A text with what the stages look for in it, each worked out once and only when asked for."""

import datetime as dt
from functools import cached_property

from dubito.text.names import Name, names
from dubito.text.numbers.quantities import Quantity, quantities
from dubito.text.periods import Period, periods
from dubito.text.words import stems


class Analysed:
    """`date` is the day that the text was said, from which "last year" is counted."""

    text: str
    language: str
    date: dt.date | None = None

    @cached_property
    def stems(self) -> list[str]:
        """Its content words."""
        return stems(self.text, self.language)

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Its figures."""
        return quantities(self.text, self.language)

    @cached_property
    def periods(self) -> list[Period]:
        """Its times, with the relative ones resolved if the date is known."""
        return periods(self.text, self.language, self.date)

    @cached_property
    def names(self) -> list[Name]:
        """The people, places and bodies that it names."""
        return names(self.text, self.language)
