"""The lessons of the adapter that sorts sentences: near pairs, and some of the small model's sentences."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple, cast

from dubito.lab.datasets import digest
from dubito.lab.training.adapters.shown import Shown
from dubito.lab.training.kinds import Example, examples
from dubito.lexicon import LANGUAGES
from dubito.records import Claim
from dubito.triage.context import occasion
from dubito.triage.debunk import debunk
from dubito.triage.reading import read
from dubito.triage.taught import SORTS, Sort, request

_ONE_ASIDE_IN = 8
# Of the small model's sentences, so many of a kind in each language. More would drown the pairs.
_MOST: dict[Sort, int] = {"claim": 110, "leaning": 35, "topic": 45, "opinion": 30, "question": 15}
_MOST_OF_OTHERS = 15


class Lesson(NamedTuple):
    """A text and its sort. Those of one `family` are taught, or set aside, together."""

    text: str
    language: str
    sort: Sort
    family: str

    @property
    def shown(self) -> Shown:
        """As the adapter is taught it."""
        aside = digest(self.family) % _ONE_ASIDE_IN == 0
        return Shown(request(self.text, self.language), SORTS.index(self.sort), self.family, aside)


def lessons() -> list[Lesson]:
    """The same on every machine."""
    found = [each for language in LANGUAGES for each in _pairs(language)]
    singles = sorted(filter(None, map(_single, examples())), key=lambda e: (e.language, e.sort, digest(e.text)))
    for (_, sort), own in groupby(singles, key=lambda each: (each.language, each.sort)):
        found += list(own)[: _MOST.get(sort, _MOST_OF_OTHERS)]
    return found


def _pairs(language: str) -> Iterator[Lesson]:
    text = (files("dubito.lab.teaching") / "sentences" / f"{language}-pairs.txt").read_text("utf-8")
    for family in text.split("\n\n"):
        rows = [line.split(" | ") for line in family.splitlines() if not line.startswith("# ")]
        yield from (Lesson(said, language, cast(Sort, sort), rows[0][1]) for sort, said in rows)


def _single(example: Example) -> Lesson | None:
    """The small model's claims include debunks and questions. Those that may need a speaker or a date are left out."""
    text, language, kind = example
    if kind != "claim":
        return Lesson(text, language, kind, text)
    sentences = read(text, language)
    if occasion(Claim(text=text, language=language), sentences):
        return None
    return Lesson(text, language, "debunk" if debunk(sentences) else "question" if sentences[-1].asks else kind, text)
