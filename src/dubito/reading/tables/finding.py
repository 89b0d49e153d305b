"""The series that a statement may be about, by its names and words and by the embedder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dubito.models.protocols import Embedder
from dubito.numbers.tables.series import Series, is_measure, is_total, select
from dubito.reading.tables.wording import Stretch, Wording, neutral, terms
from dubito.records.tables import Dimension, Table
from dubito.text.names import names
from dubito.text.words import fold, words

_OPTIONS, _EMBEDDED, _MOST_SERIES = 5, 200, 40
_ASIDE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")


class Mention(NamedTuple):
    """A label whose every word is in the statement. It is `named` if it is a proper name there."""

    start: int
    label: int
    stretches: tuple[Stretch, ...]
    named: bool


def label_terms(label: str, language: str) -> set[str]:
    """The words of a label that a statement must have, less its unit."""
    found = {term for term, _, _ in terms(_ASIDE.sub("", label), language)}
    return found - neutral(language) or found


def mentions(labels: Sequence[str], countries: Sequence[str], said: Wording) -> list[Mention]:
    """In order. "York" is not mentioned by "New York", if that is a label too."""
    places = {term: (start, end) for term, start, end in reversed(said.terms)}
    keys = {name.key: (name.start, name.end) for name in said.names}
    found = [Mention(keys[key][0], at, (keys[key],), True) for at, key in enumerate(countries) if key in keys]
    # Stemming a hundred thousand labels is slow, so they must first share the start of a word.
    starts = re.compile("|".join(re.escape(word[:4]) for word in words(said.text) if len(word) > 1) or "$^")
    for at, label in enumerate(labels):
        if (len(labels) > _EMBEDDED and not starts.match(fold(label))) or (countries and countries[at] in keys):
            continue
        wanted = label_terms(label, said.language)
        if wanted and wanted <= places.keys() and not is_total(label):
            own = tuple(sorted(places[term] for term in wanted))
            named = any(name.start <= own[0][0] < name.end for name in said.names)
            found.append(Mention(own[0][0], at, own, named))
    covered = [{at for start, end in each.stretches for at in range(start, end)} for each in found]
    return sorted(each for each, own in zip(found, covered, strict=True) if not any(own < its for its in covered))


@dataclass(frozen=True)
class Search:
    """One statement against one table."""

    said: Wording
    table: Table
    embedder: Embedder

    @cached_property
    def mentioned(self) -> list[list[Mention]]:
        """For each dimension."""
        return [mentions(each.labels, each.countries, self.said) for each in self.table.dimensions]

    @cached_property
    def unknown_names(self) -> list[str]:
        """The statement's names that are no label, and stand nowhere in the table's title, headings or notes."""
        table, language = self.table, self.said.language
        lone = [dimension.labels[0] for dimension in table.dimensions if len(dimension.labels) == 1]
        measures = [label for each in table.dimensions if is_measure(each) for label in each.labels[:_EMBEDDED]]
        # A file's name has no capitals.
        title = table.title or re.sub(r"\b\w\w\b", lambda short: short[0].upper(), table.name)
        text = ". ".join([title, *table.notes, *lone, *measures, *(each.name for each in table.dimensions)])
        known = {term for term, _, _ in terms(text, language)}
        keys = {name.key for code in {language, "en", "it"} for name in names(text, code)}
        labelled = [stretch for found in self.mentioned for each in found for stretch in each.stretches]
        return [
            name.text
            for name in self.said.names
            if name.key not in keys
            and not all(
                term in known or any(first <= name.start + start < last for first, last in labelled)
                for term, start, _ in terms(name.text, language) or [("", 0, 0)]
            )
        ]

    def series(self, *, loosely: bool = False) -> list[Series]:
        """Those with the labels that it names, and the likeliest labels in the other dimensions."""
        dimensions = range(len(self.table.dimensions))
        allowed = {d: found for d in dimensions if (found := self._named(d))}
        for d in sorted(set(dimensions) - allowed.keys(), key=lambda each: self.table.dimensions[each].follows):
            present = select(self.table, allowed).select(f"d{d}").unique().collect().to_series().sort().to_list()
            allowed[d] = self._likely(d, present) or (present[:_OPTIONS] if loosely else [])
        if not allowed:
            return [Series(self.table, ())]
        rows = select(self.table, allowed).select(f"d{d}" for d in dimensions).unique().collect().rows()
        rows.sort(key=lambda row: (sum(allowed[d].index(at) for d, at in enumerate(row)), row))
        return [Series(self.table, row) for row in rows[:_MOST_SERIES]]

    def rivals(self, series: Series) -> Iterator[tuple[int, Mention]]:
        """Other labels that it mentions, in other words than the series' own."""
        for d, found in enumerate(self.mentioned):
            own = {stretch for each in found if each.label == series.at[d] for stretch in each.stretches}
            yield from (
                (d, each)
                for each in found
                if own and each.label != series.at[d] and own - set(each.stretches) and set(each.stretches) - own
            )

    def _named(self, d: int) -> list[int]:
        """The first label mentioned, with its namesakes. What is counted is left to be picked."""
        found = self.mentioned[d]
        if not found or is_measure(self.table.dimensions[d]):
            return []
        first = next((each for each in found if each.named), found[0])
        return [each.label for each in found if each.stretches == first.stretches]

    def _likely(self, d: int, present: list[int]) -> list[int]:
        """A country that the statement does not name is never guessed."""
        dimension = self.table.dimensions[d]
        if len(present) == 1:
            return [] if self._asks_for_absent(dimension, d) else present
        totals = [
            at for at in present[: 10 * _EMBEDDED] if is_total(dimension.labels[at]) and not is_measure(dimension)
        ]
        if dimension.countries:
            own = [at for at in present if dimension.countries[at]]
            # Among an office's own regions, its country is the total.
            return own if len(own) == 1 else totals[:1] if not own else self._named_totals(dimension, totals)
        if dimension.follows:
            return present
        subject = set(self.said.subject)
        shared = {at: len(subject & label_terms(dimension.labels[at], self.said.language)) for at in present[:5000]}
        near = sorted(shared, key=lambda at: -shared[at])[:_EMBEDDED]
        asked, *vectors = self.embedder.embed([self.topic, *(dimension.labels[at] or "-" for at in near)])
        scores = {at: shared[at] + float(vector @ asked) for at, vector in zip(near, vectors, strict=True)}
        mentioned = [each.label for each in self.mentioned[d] if each.label in present]
        return list(dict.fromkeys([*mentioned, *totals[:1], *sorted(near, key=lambda at: -scores[at])]))[:_OPTIONS]

    def _named_totals(self, dimension: Dimension, totals: list[int]) -> list[int]:
        said = set(words(self.said.text)) | {word for name in self.said.names for word in name.key.split()}
        return [at for at in totals if set(words(dimension.labels[at])) <= said]

    def _asks_for_absent(self, dimension: Dimension, d: int) -> bool:
        """A file of the injured says nothing of the dead, whom its code list names too."""
        return not self.mentioned[d] and bool(mentions(dimension.absent, (), self.said))

    @property
    def topic(self) -> str:
        """What the statement counts, in its own words."""
        return " ".join(self.said.subject.values()) or self.said.text
