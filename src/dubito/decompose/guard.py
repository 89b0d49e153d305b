"""What a model's question must pass before anyone sees it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from dubito.decompose.literal import is_open
from dubito.decompose.overlap import keys
from dubito.lexicon import lexicon
from dubito.records import Claim
from dubito.text.grammar.english_checks import is_sound
from dubito.text.grammar.english_clauses import parse_question
from dubito.text.grammar.english_words import split
from dubito.text.names import names
from dubito.text.quantities import quantities
from dubito.text.words import words

_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_CAPITALISED = re.compile(r"(?<=[\s\"'(-])[A-Z]\w+")
_LONGEST = 45


def well_formed(text: str, language: str) -> bool:
    """Whether the text is one whole yes/no question that does not go round in circles."""
    said = words(text)
    if not text.endswith("?") or "?" in text[:-1] or not 3 <= len(said) <= _LONGEST or is_open(text, language):
        return False
    if text.count('"') % 2 or text.count("(") != text.count(")"):
        return False
    content = keys(text, language)
    triples = list(zip(content, content[1:], content[2:], strict=False))
    if len(set(triples)) < len(triples) or any(one == other for one, other in pairwise(said)):
        return False
    return language != "en" or parse_question(split(text[:-1])) is not None


def stands_alone(text: str) -> bool:
    """Whether an English question can be answered by someone who has not seen the claim."""
    return not re.search(lexicon("questions", "en")["leaning"], text)


@dataclass(frozen=True)
class Source:
    """All the text that a question may take its names and numbers from."""

    text: str
    language: str

    @cached_property
    def _words(self) -> set[str]:
        said = words(self.text)
        return {*said, *(word.removesuffix("s") for word in said), *(f"{word}s" for word in said)}

    @cached_property
    def _named(self) -> set[str]:
        return {name.key for name in names(self.text, self.language)}

    @cached_property
    def _amounts(self) -> list[tuple[float, str | None]]:
        return [(quantity.value, quantity.unit) for quantity in quantities(self.text, self.language)]

    def new_numbers(self, question: str) -> list[str]:
        """The question's numbers that the source does not have."""
        digits, new = {number.replace(",", "") for number in _DIGITS.findall(self.text)}, []
        for quantity in quantities(question, self.language):
            units = [unit for value, unit in self._amounts if value == quantity.value]
            copied = quantity.text.lower() in self.text.lower()
            if not (copied or (units and (quantity.unit is None or quantity.unit in units or None in units))):
                new.append(quantity.text)
            question = question.replace(quantity.text, " ")
        return new + [number for number in _DIGITS.findall(question) if number.replace(",", "") not in digits]

    def _new_names(self, question: str) -> list[str]:
        for name in names(question, self.language):
            if name.key in self._named:  # "US" for "America" is no change.
                question = question.replace(name.text, " ")
            elif name.place and not set(words(name.text)) <= self._words:
                return [name.text]
        return [word for word in _CAPITALISED.findall(question) if not set(words(word)) <= self._words]

    def invented(self, question: str) -> list[str]:
        """The question's names and numbers that the source does not have."""
        return self.new_numbers(question) + self._new_names(question)


def is_pointed(text: str, claim: Claim) -> bool:
    """Whether a generated English question is about the claim's matter, says each thing once and is grammatical."""
    own, said = Counter(keys(text)), Counter(keys(claim.text))
    named = set(keys(" ".join([claim.speaker or "", *(name.text for name in names(claim.text, "en"))])))
    if not (own.keys() & said.keys()) - named or any(count > max(said[key], 1) for key, count in own.items()):
        return False
    filler, clause = re.search(lexicon("questions", "en")["filler"], text), parse_question(split(text[:-1]))
    return clause is not None and is_sound(clause) and not (filler and filler[0].lower() not in claim.text.lower())
