"""Whether a model's sentence keeps to the names and figures that it was given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from dubito.lexicon import LANGUAGES
from dubito.text.names import names
from dubito.text.numbers.quantities import Quantity, quantities
from dubito.text.words import words

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_QUOTED = re.compile(r"(?<!\w)[“«\"‘'](.+?)[”»\"’'](?!\w)")
_SEPARATORS = str.maketrans("", "", ".,")


@dataclass(frozen=True)
class Vocabulary:
    """All the text that a sentence may take its names and figures from. The sentence is in `language`."""

    text: str
    language: str

    @cached_property
    def _words(self) -> set[str]:
        said = words(self.text)
        return {*said, *(word.removesuffix("s") for word in said), *(f"{word}s" for word in said)}

    @cached_property
    def _named(self) -> set[str]:
        return {name.key for language in LANGUAGES for name in names(self.text, language)}

    @cached_property
    def _amounts(self) -> list[Quantity]:
        """A source may be in another language than the sentence."""
        return [found for language in LANGUAGES for found in quantities(self.text, language)]

    def new_figures(self, sentence: str) -> list[str]:
        """The sentence's figures, years included, that the text does not have."""
        digits, new = {number.translate(_SEPARATORS) for number in _DIGITS.findall(self.text)}, []
        for quantity in quantities(sentence, self.language):
            copied = re.search(rf"(?<![\d.,]){re.escape(quantity.text)}(?![.,]?\d)", self.text, re.IGNORECASE)
            if not (copied or any(_repeats(quantity, known) for known in self._amounts)):
                new.append(quantity.text)
            sentence = f"{sentence[: quantity.start].ljust(quantity.end)}{sentence[quantity.end :]}"
        return new + [number for number in _DIGITS.findall(sentence) if number.translate(_SEPARATORS) not in digits]

    def new_names(self, sentence: str) -> list[str]:
        """The sentence's names that the text does not have. "US" for "America" is none."""
        if self.language not in LANGUAGES:  # German and others write every noun with a capital.
            return []
        unlisted = (name for name in names(sentence, self.language) if name.key not in self._named)
        # A word may have its capital only because it opens the sentence.
        return [name.text for name in unlisted if not set(words(name.text)[not name.start :]) <= self._words]

    def invented(self, sentence: str) -> list[str]:
        """The sentence's names and figures that the text does not have."""
        return self.new_figures(sentence) + self.new_names(sentence)

    def vetted(self, sentence: str, quotable: Sequence[str]) -> str | None:
        """The sentence, or None if it invents anything. Quotation marks stay only around a source's own words."""
        sentence = " ".join(sentence.split())
        if not (sentence.isprintable() and words(sentence)) or self.invented(sentence):
            return None
        said = f" {' '.join(words(' '.join(quotable)))} "
        return _QUOTED.sub(lambda found: found[0] if f" {' '.join(words(found[1]))} " in said else found[1], sentence)


def _repeats(said: Quantity, known: Quantity) -> bool:
    """Either may leave its unit out, but a count of things is no percentage."""
    bare = known.unit is None and not (known.noun and said.unit == "%")
    return abs(said.value) == abs(known.value) and (bare or said.unit in (None, known.unit))
