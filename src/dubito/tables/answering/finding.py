"""The series that a statement may be about, by its names and words and by the embedder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from dubito.models.protocols import Embedder
from dubito.records.tables import Correction, Table
from dubito.tables.answering.mentions import (
    FEW_LABELS,
    Mention,
    abbreviated,
    label_terms,
    leading,
    mentions,
    translations,
)
from dubito.tables.answering.wording import Wording, terms
from dubito.tables.arithmetic.series import Series, headings, is_a_name, is_measure, is_total, select, wholes
from dubito.tables.arithmetic.units import has_cue
from dubito.text.names import Name, names
from dubito.text.words import words

OPTIONS = 8
"""So many labels of one dimension are weighed, and so many series are put to the model."""
_MOST_SERIES, _MOST_SCORED = 40, 5_000
# The names of a dimension that runs across the header.
_UNNAMED = ("", "-")


@dataclass(frozen=True)
class Search:
    """One statement against one table."""

    statement: Wording
    table: Table
    embedder: Embedder
    correction: Correction = field(default_factory=Correction)

    @cached_property
    def said(self) -> Wording:
        """The statement in the table's own terms."""
        return replace(self.statement, translated=translations(self.statement, self.table, self.embedder))

    @cached_property
    def mentioned(self) -> list[list[Mention]]:
        """For each dimension. Where two things are compared, a label's leading word will do."""
        said, dimensions = self.said, self.table.dimensions
        found = [mentions(each.labels, each.countries, said) for each in dimensions]
        # A column such as "winner" may repeat the headings of others. The words are then those headings.
        across = {
            x.stretches for own, each in zip(found, dimensions, strict=True) if each.name in _UNNAMED for x in own
        }
        for own, each in zip(found, dimensions, strict=True):
            own[:] = [x for x in own if each.name in _UNNAMED or not (each.follows and x.stretches in across)]
        if not (said.cues("comparatives") or any(each.unit == "times" for each in said.quantities)):
            return found
        spans = [stretch for own in found for each in own for stretch in each.stretches]
        taken = {term for term, start, _ in said.terms if any(first <= start < last for first, last in spans)}
        return [
            sorted(own + self._average(d, own) + ([] if each.countries else leading(each.labels, said, taken)))
            for d, (each, own) in enumerate(zip(dimensions, found, strict=True))
        ]

    def _average(self, d: int, own: list[Mention]) -> list[Mention]:
        """The average that the one label named is above or below is the row for them all."""
        after = [
            cue for sided in self.said.cues("comparatives") for cue in self.said.cues("mean") if cue.start > sided.start
        ]
        if len(own) != 1 or not after:
            return []
        places = range(min(len(self.table.dimensions[d].labels), FEW_LABELS))
        found = [Mention(after[0].start, at, ((after[0].start, after[0].end),), False) for at in places]
        found = [each for each in found if each.label != own[0].label and self.is_scope(d, each)]
        found = [each for each in found if " " not in self.table.dimensions[d].labels[each.label]] or found
        return found if len(found) == 1 and not has_cue(self.table.dimensions[d].name, "sex_headings") else []

    @cached_property
    def shortened(self) -> dict[str, set[tuple[str, int, int]]]:
        """For each heading, the statement's terms that it abbreviates."""
        return {label: abbreviated(label, self.said) for label in headings(self.table)[:FEW_LABELS]}

    @property
    def unknown_names(self) -> list[str]:
        """Those of `unlisted` that no heading abbreviates either."""
        return [name.text for name in self.unlisted if not any(is_among(name, x) for x in self.shortened.values())]

    @cached_property
    def unlisted(self) -> list[Name]:
        """The statement's names that are no label, and stand nowhere in the table's title, headings or notes."""
        table, language = self.table, self.said.language
        lone = [dimension.labels[0] for dimension in table.dimensions if len(dimension.labels) == 1]
        measures = [label for each in table.dimensions if is_measure(each) for label in each.labels[:FEW_LABELS]]
        # A file's name has no capitals.
        title = table.title or re.sub(r"\b\w\w\b", lambda short: short[0].upper(), table.name)
        text = ". ".join(
            [title, *table.notes, *table.around, *lone, *measures, *(each.name for each in table.dimensions)]
        )
        text = text.replace("US$", "$")
        known = {term for term, _, _ in terms(text, language)}
        keys = {name.key for code in {language, "en", "it"} for name in names(text, code)}
        labelled = [stretch for found in self.mentioned for each in found for stretch in each.stretches]
        labelled += [(cue.start, cue.end) for cue in self.said.cues("world")]
        return [
            name
            for name in self.said.names
            if name.key not in keys
            and not all(
                term in known or any(first <= name.start + start < last for first, last in labelled)
                for term, start, _ in terms(name.text, language) or [("", 0, 0)]
            )
        ]

    def series(self, *, loosely: bool = False) -> list[Series]:
        """Those with the labels that it names, and the likeliest labels in the other dimensions.

        `loosely` adds others, for a person to choose from.
        """
        dimensions = range(len(self.table.dimensions))
        allowed = {d: found for d in dimensions if (found := self._named(d))}
        for d in sorted(set(dimensions) - allowed.keys(), key=lambda each: self.table.dimensions[each].follows):
            present = select(self.table, allowed).select(f"d{d}").unique().collect().to_series().sort().to_list()
            allowed[d] = self._likely(d, present)
            if loosely and not allowed[d]:
                allowed[d] = [at for at in self._nearest_spelt(d) if at in present] or present[:OPTIONS]
        if loosely:
            allowed = {d: list(dict.fromkeys(own + self._nearest_spelt(d))) for d, own in allowed.items()}
        if not allowed:
            return [Series(self.table, (), self.correction)]
        rows = select(self.table, allowed).select(f"d{d}" for d in dimensions).unique().collect().rows()
        rows.sort(key=lambda row: (sum(allowed[d].index(at) for d, at in enumerate(row)), row))
        return [Series(self.table, row, self.correction) for row in rows[:_MOST_SERIES]]

    def rivals(self, series: Series) -> Iterator[tuple[int, Mention]]:
        """Other labels that it mentions, in other words than the series' own."""
        for d, found in enumerate(self.mentioned):
            own = _characters([each for each in found if each.label == series.at[d]])
            for each in found if own else ():
                if own - (its := _characters([each])) and its - own:
                    yield d, each

    def is_scope(self, d: int, mention: Mention) -> bool:
        """Whether a label is what others are part of: the world, or a country among its regions."""
        dimension = self.table.dimensions[d]
        lone = dimension.countries and dimension.countries[mention.label] and sum(map(bool, dimension.countries)) == 1
        return bool(lone) or is_total(dimension.labels[mention.label])

    def _nearest_spelt(self, d: int) -> list[int]:
        labels, said = self.table.dimensions[d].labels[:_MOST_SCORED], set(words(self.said.text))
        return sorted(range(len(labels)), key=lambda at: -len(said.intersection(words(labels[at]))))[: 2 * OPTIONS]

    def _named(self, d: int) -> list[int]:
        """The first label mentioned, with its namesakes. What is counted is left to be picked, unless it is a name."""
        found = [each for each in self.mentioned[d] if each.whole]
        if not found or (is_measure(self.table.dimensions[d]) and not self._are_names(d, found)):
            return []
        if not self.said.cues("than"):
            found = [each for each in found if not self.is_scope(d, each)] or found
        first = next((each for each in found if each.named), found[0])
        return [each.label for each in self.mentioned[d] if each.stretches == first.stretches or not each.whole]

    def _are_names(self, d: int, found: list[Mention]) -> bool:
        """Whether headings are those of people or places, as a candidate's over their votes."""
        return all(each.named and self.table.dimensions[d].labels[each.label].istitle() for each in found)

    def _likely(self, d: int, present: list[int]) -> list[int]:
        """A place, a sex or an age that the statement does not name is never guessed."""
        dimension = self.table.dimensions[d]
        if len(present) == 1:
            # A file of the injured says nothing of the dead, whom its code list names too.
            return [] if not self.mentioned[d] and mentions(dimension.absent, (), self.said) else present
        totals = [] if is_measure(dimension) else [at for at in wholes(dimension) if at in present]
        if dimension.countries:
            own = [at for at in present if dimension.countries[at]]
            # Among an office's own regions, its country is the total.
            return own if len(own) == 1 else [] if own else totals[:1]
        if dimension.follows:
            return present
        if any(has_cue(dimension.name, f"{kind}_headings") for kind in ("age", "sex", "place")):
            return totals[:2]
        if not is_measure(dimension):
            present = [at for at in present[:_MOST_SCORED] if at in totals or not is_a_name(dimension.labels[at])]
            if not present:
                return []
        subject = set(self.said.subject)
        shared = {
            at: len(subject & label_terms(dimension.labels[at], self.said.language))
            + len(self.shortened.get(dimension.labels[at], ()))
            for at in present[:_MOST_SCORED]
        }
        near = sorted(shared, key=lambda at: -shared[at])[:FEW_LABELS]
        asked, *vectors = self.embedder.embed([self.topic, *(dimension.labels[at] or "-" for at in near)])
        scores = {at: shared[at] + float(vector @ asked) for at, vector in zip(near, vectors, strict=True)}
        mentioned = [each.label for each in self.mentioned[d] if each.label in present]
        return list(dict.fromkeys([*mentioned, *totals[:1], *sorted(near, key=lambda at: -scores[at])]))[:OPTIONS]

    @property
    def topic(self) -> str:
        """What the statement counts, in its own words."""
        return self.statement.topic or self.statement.text


def is_among(name: Name, found: set[tuple[str, int, int]]) -> bool:
    """Whether terms run from a name's start to its end. No place is ever taken to be abbreviated."""
    return not name.place and name.start in {x[1] for x in found} and name.end in {x[2] for x in found}


def _characters(found: list[Mention]) -> set[int]:
    return {at for each in found for start, end in each.stretches for at in range(start, end)}
