"""A series beside a statement: what code can verify of their being about the same thing."""

from dataclasses import dataclass
from functools import cached_property

from dubito.numbers.quantities import Quantity
from dubito.numbers.tables.series import Series, is_measure, is_total
from dubito.numbers.tables.units import CURRENCIES, has_cue
from dubito.reading.tables.finding import Mention, Search, label_terms
from dubito.reading.tables.wording import Wording, neutral, terms
from dubito.text.names import names
from dubito.text.words import fold, words

_PEOPLE = "=population"


@dataclass(frozen=True)
class Candidate:
    """One series that a search found."""

    search: Search
    series: Series

    @cached_property
    def _own(self) -> list[tuple[int, Mention]]:
        found = enumerate(self.search.mentioned)
        return [(d, each) for d, mentions in found for each in mentions if each.label == self.series.at[d]]

    @cached_property
    def other(self) -> tuple[int, Mention] | None:
        """A second label that the statement names. The "people" of "5 million people are in work" is none."""
        said, dimensions = self.search.said, self.series.table.dimensions
        found = [
            (d, each)
            for d, each in self.search.rivals(self.series)
            if label_terms(dimensions[d].labels[each.label], said.language) != {_PEOPLE}
            and (not dimensions[d].follows or each.named)
        ]
        return found[0] if found else None

    @property
    def leads(self) -> bool:
        """Of two labels that are compared, the first is the subject."""
        return not self.other or any(d == self.other[0] and each.start < self.other[1].start for d, each in self._own)

    @property
    def qualified(self) -> bool:
        """Whether "more" or "most" stands before a word that the series lacks, such as "affordable"."""
        said = self.said
        bare = [
            cue
            for cue in said.cues("degrees")
            if not any(x.start == cue.start and x.end > cue.end for x in said.cues("comparatives"))
        ]
        return any(
            term in self.unexplained and 0 < start - cue.end < 3 for cue in bare for term, start, _ in said.terms
        )

    @property
    def crowded(self) -> bool:
        """Whether it names three labels of one dimension."""
        return len({each.stretches for _, each in self.search.rivals(self.series) if each.named}) > 1

    @property
    def mentioned(self) -> list[tuple[int, Mention]]:
        """The dimensions with several labels in which the statement names this series', in the order named."""
        found = [(d, each) for d, each in self._own if len(self.series.table.dimensions[d].labels) > 1]
        return sorted(found, key=lambda each: (is_measure(self.series.table.dimensions[each[0]]), each[1].start))

    @property
    def axes(self) -> list[int]:
        """The dimensions along which it may be ranked, or be a share."""
        dimensions = self.series.table.dimensions
        named = [d for d, _ in self.mentioned]
        picked = [d for d, each in enumerate(dimensions) if len(each.labels) > 1 and not each.follows]
        found = [d for d in dict.fromkeys(named + picked) if not is_total(self.series.labels[d])]
        # Columns are parts of one whole only if a total stands beside them.
        found = [
            d for d in found if not is_measure(dimensions[d]) or any(map(is_total, filter(None, dimensions[d].labels)))
        ]
        return sorted(found, key=lambda d: dimensions[d].follows)

    @cached_property
    def said(self) -> Wording:
        """The statement less the series' own words: the "growth" of "GDP growth" is no direction."""
        whole = self.search.said
        spelt = {word for text in [*self.series.labels, self.series.table.name] for word in words(text)}
        sided = [cue for key in ("comparatives", "superlatives") for cue in whole.cues(key)] + whole.directions
        taken = [(cue.start, cue.end) for cue in sided if fold(whole.text[cue.start : cue.end]) in spelt]
        taken += [stretch for _, each in [*self._own, *filter(None, [self.other])] for stretch in each.stretches]
        return whole.less(taken, split_years=any("/" in period for period in self.series.line.points))

    @property
    def is_rate(self) -> bool:
        """Whether its figures may be percentages."""
        unit = self.series.unit
        return unit.kind == "%" or (not unit.kind and not unit.per and has_cue(self.series.name, "rates"))

    @cached_property
    def figures(self) -> list[Quantity]:
        """The claimed figures: no rank, and no length of time unless the series is one."""
        timed = self.series.unit.kind == "year"
        return [each for each in self.said.quantities if each.unit != "ordinal" and (timed or each.unit != "year")]

    @property
    def in_its_unit(self) -> bool:
        """Whether each claimed figure could be one of the series, a share of it or a change in it."""
        kind, per = self.series.unit.kind, self.series.unit.per
        for figure in self.figures:
            if figure.unit == "pp":
                fits = self.is_rate
            elif figure.unit is None:
                fits = kind != "%" and (not per or bool(self.said.per) or has_cue(self.said.text, "rates"))
            else:
                fits = figure.unit in ("%", "times", kind) or (figure.unit in CURRENCIES and not kind)
            if not fits:
                return False
        return True

    def _terms(self, *texts: str) -> set[str]:
        return {term for text in texts for term, _, _ in terms(text, self.search.said.language)}

    @cached_property
    def _described(self) -> set[str]:
        table = self.series.table
        rival = [table.dimensions[self.other[0]].labels[self.other[1].label]] if self.other else []
        return self._terms(table.name, *self.series.labels, *rival, *(each.name for each in table.dimensions))

    @property
    def covered(self) -> int:
        """How many of the words for what is counted are the series' own."""
        return len((self.search.said.subject.keys() - {_PEOPLE}) & self._terms(*self.series.labels))

    @property
    def unexplained(self) -> set[str]:
        """The statement's words that the series does not have."""
        return self.search.said.subject.keys() - self._described

    @property
    def same_group(self) -> bool:
        """Youth unemployment is not unemployment, whichever of the two the table has."""
        asked = {term for term, _, _ in self.search.said.terms if term.startswith("=")} - {_PEOPLE}
        listed = self._terms(*(label for each in self.series.table.dimensions for label in each.labels[:50]))
        own = self._terms(*(label for label in self.series.labels if not is_total(label)))
        own |= self._terms(self.series.table.name) - listed
        return asked <= self._described and {term for term in own if term.startswith("=")} - {_PEOPLE} <= asked

    @cached_property
    def exact(self) -> bool:
        """Whether the statement and the series have the same words, so that no model need be asked."""
        said, table = self.search.said, self.series.table
        measure = [self.series.labels[d] for d, each in enumerate(table.dimensions) if is_measure(each)]
        unnamed = [
            label
            for d, label in enumerate(self.series.labels)
            if not (is_total(label) or any(d == own for own, _ in self._own) or table.dimensions[d].follows)
            and (len(table.dimensions[d].labels) > 1 or not (label.isupper() or table.dimensions[d].countries))
        ]
        title = table.name.partition("(")[0]
        for name in names(title, said.language):
            title = title.replace(name.text, " ") if name.start else title
        listed = self._terms(
            *(each.name for each in table.dimensions),
            *(x for d in table.dimensions if is_measure(d) for x in d.labels[:50]),
        )
        needed = {term for label in unnamed for term in label_terms(label, said.language)}
        needed |= self._terms(title) - (
            listed if any(measure) else self._terms(*(each.name for each in table.dimensions))
        )
        spare = needed - {term for term, _, _ in said.terms} - neutral(said.language)
        return (
            bool(said.subject or self._own)
            and not self.unexplained
            and not any(term.isalpha() or term[0] == "=" for term in spare)
        )
