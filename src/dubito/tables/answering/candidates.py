"""A series beside a statement: what code can verify of their being about the same thing."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from dubito.tables.answering.finding import OPTIONS, Search, is_among
from dubito.tables.answering.mentions import Mention, label_terms, translations
from dubito.tables.answering.times import times
from dubito.tables.answering.wording import Wording, neutral, proper_names, terms
from dubito.tables.arithmetic.series import Series, adds_columns, headings, is_measure, is_total, wholes
from dubito.tables.arithmetic.units import CURRENCIES, has_cue
from dubito.tables.reading.marks import bare
from dubito.tables.reading.notes import split_title
from dubito.text.numbers.quantities import Quantity
from dubito.text.words import fold, words

_PEOPLE = "=population"
_LISTED, _SHORT = 50, 40
_DEGREES = {"celsius", "fahrenheit", "c", "f"}
_OPERATIONS = ("comparatives", "superlatives", "run", "record")


@dataclass(frozen=True)
class FoundSeries:
    """One series that a search found."""

    search: Search
    series: Series

    @cached_property
    def _own(self) -> list[tuple[int, Mention]]:
        found = enumerate(self.search.mentioned)
        return [(d, each) for d, mentions in found for each in mentions if each.label == self.series.at[d]]

    @cached_property
    def _shortened(self) -> set[tuple[str, int, int]]:
        return {each for label in self.series.labels for each in self.search.shortened.get(label, ())}

    @property
    def abbreviated(self) -> set[str]:
        """The statement's words that its heading may be short for. Only the model can confirm that it is."""
        return {term for term, _, _ in self._shortened}

    @property
    def has_its_names(self) -> bool:
        """Whether its own heading abbreviates each name that the table does not spell out."""
        return all(is_among(name, self._shortened) for name in self.search.unlisted)

    @cached_property
    def scope(self) -> str | None:
        """The whole within which the statement ranks it, such as the EU."""
        found = [(d, each) for d, each in self.search.rivals(self.series) if self.search.is_scope(d, each)]
        said = self.search.said
        compared = said.cues("than") or (said.cues("comparatives") and said.cues("mean"))
        figured = any(each.unit != "ordinal" for each in said.quantities) and not said.cues("superlatives")
        if not found or compared or (figured and not said.directions):
            return None
        return self.series.table.dimensions[found[0][0]].labels[found[0][1].label]

    @cached_property
    def other(self) -> tuple[int, Mention] | None:
        """A second label that the statement names. The "people" of "5 million people are in work" is none."""
        said, dimensions = self.search.said, self.series.table.dimensions
        found = [
            (d, each)
            for d, each in self.search.rivals(self.series)
            if label_terms(dimensions[d].labels[each.label], said.language) != {_PEOPLE}
            and (not dimensions[d].follows or each.named)
            and not (self.scope and self.search.is_scope(d, each))
        ]
        return found[0] if found else None

    @property
    def leads(self) -> bool:
        """Of two labels that are compared, the first is the subject. A part is, wherever its whole stands."""
        if self.other and self.search.is_scope(*self.other) and not self.search.said.cues("than"):
            return True
        return not self.other or any(d == self.other[0] and each.start < self.other[1].start for d, each in self._own)

    @cached_property
    def _graded(self) -> set[str]:
        """The words that stand after a bare "more", "fewer" or "most"."""
        said = self.said
        longer = {(cue.start, cue.end) for cue in said.cues("comparatives")}
        alone = [x.end for x in said.cues("degrees") if not any(a == x.start and b > x.end for a, b in longer)]
        return {term for term, start, _ in said.terms if any(0 < start - end < 3 for end in alone)}

    @property
    def qualified(self) -> bool:
        """Whether "more" may go either way, before a word that the series lacks, such as "affordable"."""
        return not self._graded.isdisjoint(self.unexplained - {_PEOPLE})

    @property
    def is_no_count(self) -> bool:
        """Whether the statement has "more births", say, and the series has births per woman."""
        said, spelt = self.search.said, words(" ".join(self.series.labels))
        as_a_rate = "per" in words(said.text) or said.per or said.cues("rate_words") or said.cues("mean")
        per = self.series.unit.per or ("per" in spelt and said.language == "en")
        return bool(per and not as_a_rate and self._graded & self._described)

    @property
    def crowded(self) -> bool:
        """Whether it names three labels of one dimension."""
        rivals = [(d, each) for d, each in self.search.rivals(self.series) if not self.search.is_scope(d, each)]
        return len({each.stretches for _, each in rivals if each.named}) > 1

    @property
    def mentioned(self) -> list[tuple[int, Mention]]:
        """The dimensions with several labels in which the statement names this series', in the order named."""
        dimensions = self.series.table.dimensions
        found = [(d, each) for d, each in self._own if len(dimensions[d].labels) > 1]
        return sorted(found, key=lambda x: (is_measure(dimensions[x[0]]) and not x[1].named, x[1].start))

    @property
    def axes(self) -> list[int]:
        """The dimensions along which it may be ranked, or be a share."""
        dimensions = self.series.table.dimensions
        named = [d for d, _ in self.mentioned]
        picked = [d for d, each in enumerate(dimensions) if len(each.labels) > 1 and not each.follows]
        found = [d for d in dict.fromkeys(named + picked) if not is_total(self.series.labels[d])]
        found = [d for d in found if not is_measure(dimensions[d]) or any(map(adds_columns, dimensions[d].labels))]
        return sorted(found, key=lambda d: dimensions[d].follows)

    @property
    def names_axis(self) -> bool:
        """Whether the statement says what it is one of, or in: a town, a region, the OECD."""
        kinds = self._terms(*(self.series.table.dimensions[d].name for d in self.axes))
        said, own = self.search.said, {start for _, each in self._own for start, _ in each.stretches}
        wider = [name for name in said.names if name.start not in own and said.led_by(name.start, said.cues("within"))]
        return bool(wider) or not kinds.isdisjoint(term for term, _, _ in said.terms)

    @cached_property
    def said(self) -> Wording:
        """The statement less the series' own words: the "growth" of "GDP growth" is no direction."""
        whole = self.search.said
        spelt = {word for text in [*self.series.labels, self.series.table.name] for word in words(text)}
        sided = [cue for key in _OPERATIONS for cue in whole.cues(key)] + whole.directions
        taken = [(cue.start, cue.end) for cue in sided if fold(whole.text[cue.start : cue.end]) in spelt]
        if len(self._shortened) > 1:  # The "maximum" of "temp max" is no superlative.
            cued = {(cue.start, cue.end) for cue in whole.cues("superlatives") + whole.cues("real")}
            taken += cued.intersection((start, end) for _, start, end in self._shortened)
        # The "euros" of a claimed figure stays part of it, though the table has it as a label.
        units = [has_cue(each.name, "unit_names") for each in self.series.table.dimensions]
        labels = [each for d, each in [*self._own, *filter(None, [self.other])] if not units[d]]
        taken += [stretch for each in labels for stretch in each.stretches]
        return whole.less(taken, split_years=any("/" in period for period in self.series.line.points))

    @property
    def is_rate(self) -> bool:
        """Whether its figures may be percentages."""
        unit = self.series.unit
        return unit.kind == "%" or (not unit.kind and not unit.per and has_cue(self.series.name, "rates"))

    @cached_property
    def may_be_rate(self) -> bool:
        """The same, or its heading states no unit and its column looks like the percentages that are claimed."""
        claimed, unit = [each for each in self.figures if each.unit == "%"], self.series.unit
        if self.is_rate or unit.text or unit.per or not claimed:
            return self.is_rate
        low, high, fractional = self.series.column
        return fractional and max(-low, high) <= 100 and all(map(self._is_in_range, claimed))

    def _is_in_range(self, figure: Quantity) -> bool:
        """With no unit stated, a figure that the column never comes near is likely to be in another one."""
        low, high, _ = self.series.column
        return figure.low <= high and low <= figure.high

    @property
    def is_growth(self) -> bool:
        """Whether it gives the change in what the statement is about. Prices can rise while inflation falls."""
        own = self._change_terms
        return bool(own) and self.is_rate and own.isdisjoint(term for term, _, _ in self.search.said.terms)

    @cached_property
    def _change_terms(self) -> set[str]:
        spelt = words(f"{self.series.name} {self.series.table.name}")
        return self._terms(*(word for word in spelt if has_cue(word, "changes")))

    @cached_property
    def figures(self) -> list[Quantity]:
        """The claimed figures: no rank, and no length of time unless the series is one or has no periods to count."""
        said, kind = self.said, self.series.unit.kind
        framed = said.directions or any(map(said.cues, _OPERATIONS))
        timed = kind == "year" or not any(self.series.line.points) or not (kind or framed or len(said.quantities) > 1)
        return [each for each in self.said.quantities if each.unit != "ordinal" and (timed or each.unit != "year")]

    @property
    def in_its_unit(self) -> bool:
        """Whether each claimed figure could be one of the series, a share of it or a change in it."""
        kind, per = self.series.unit.kind, self.series.unit.per
        for figure in self.figures:
            if figure.unit == "pp":
                fits = self.is_rate
            elif figure.unit == "degree" and not kind:
                fits = self._is_in_range(figure) and self._terms(figure.text) & _DEGREES <= self._described
            elif figure.unit is None:
                fits = kind != "%" and (not per or bool(self.said.per) or has_cue(self.said.text, "rates"))
            else:
                fits = figure.unit in ("%", "times", kind) or (figure.unit in (*CURRENCIES, "year") and not kind)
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

    @cached_property
    def covered(self) -> int:
        """How many of the words for what is counted are the series' own."""
        said = self.search.said
        own = self._terms(*self.series.labels) | self.abbreviated
        # A word such as "value" counts where it is a heading by itself.
        alone = [x for x in self.series.labels if self.search.shortened.get(x) and not is_total(x) and " " not in x]
        counted = said.subject.keys() | self._terms(said.topic) | (self.abbreviated if alone else set())
        return len((counted - {_PEOPLE}) & own)

    @cached_property
    def unexplained(self) -> set[str]:
        """The statement's words that the series does not have."""
        said, spans = self.search.said, [x for _, each in self.search.rivals(self.series) for x in each.stretches]
        spans += [stretch for _, each in self._own for stretch in each.stretches]
        named = {term for term, start, _ in said.terms if any(first <= start < last for first, last in spans)}
        return said.subject.keys() - self._described - named

    @property
    def same_group(self) -> bool:
        """Youth unemployment is not unemployment, whichever of the two the table has.

        The "children" of "400,000 children were born" is what is counted, and is left to the model.
        """
        said, table = self.search.said, self.series.table
        ends = [each.end for each in said.quantities]
        groups = [(term, start) for term, start, _ in said.terms if term.startswith("=") and term != _PEOPLE]
        needed = {term for term, start in groups if not any(0 < start - end <= len(" di ") for end in ends)}
        listed = self._terms(*(label for each in table.dimensions for label in each.labels[:_LISTED]))
        own = self._terms(*(bare(label) for label in self.series.labels if not is_total(label)))
        own |= self._terms(bare(table.name)) - listed
        return needed <= self._described and {x for x in own if x.startswith("=")} <= {_PEOPLE, *dict(groups)}

    @cached_property
    def exact(self) -> bool:
        """Whether the statement and the series have the same words, so that no model need be asked."""
        whole = self.other is None or self.other[1].whole
        unsaid = self._unsaid(self._label_terms | self._title_terms)
        # The "people" of "two people were murdered" do not make a population of the title's murders.
        counted = self.search.said.subject.keys() - self._terms(*self.series.labels)
        by_chance = counted and self._terms(*self.series.sisters) == {_PEOPLE}
        return bool(self.search.said.topic or self._own) and whole and not (self.unexplained or unsaid or by_chance)

    def is_called(self, counted: str) -> bool:
        """Whether a name for what is counted has just the series' words, and omits none that narrows the statement."""
        topic = Wording(counted, "en").topic
        its = dict(translations(Wording(topic, self.search.said.language), self.series.table, self.search.embedder))
        named = {its.get(term, term) for term in self._terms(topic)}
        needed = self._label_terms | (set() if headings(self.series.table) else self._title_terms)
        unsaid = self._unsaid(needed - self._terms(counted) - named)
        return bool(topic) and named <= {*self._described, _PEOPLE} and not (unsaid or self._is_narrowed)

    def may_be_missed(self, counted: str) -> bool:
        """Whether the table has more headings than are listed, and nothing in this one's suggests what is counted."""
        if len(headings(self.series.table)) <= OPTIONS or self.covered:
            return False
        # The letters of "mpg" stand in "miles per gallon" in their order.
        spelt = (".*".join("".join(words(bare(label)))) for label in self.series.sisters)
        shortened = any(re.search(rf"\b{letters}", fold(counted)) for letters in spelt if len(letters) < _SHORT)
        return not shortened and self._terms(*self.series.sisters).isdisjoint(self._terms(counted))

    @property
    def _is_narrowed(self) -> bool:
        """Whether a word that the series lacks qualifies one that it has: "food inflation", "morti di Covid"."""
        said = self.search.said
        spans = [(term in self.unexplained, start, end) for term, start, end in said.terms if term in said.subject]
        return any(
            first != second and len(said.text[end:start].split()) <= second
            for (first, _, end), (second, start, _) in pairwise(spans)
        )

    def _unsaid(self, needed: set[str]) -> set[str]:
        """A series of changes need not be named as one."""
        said = self.search.said
        spare = needed - {term for term, _, _ in said.terms} - neutral(said.language)
        spare -= self._terms(self.series.unit.text)
        spare -= self._change_terms if self.is_growth else set()
        return {term for term in spare if term.isalpha() or term[0] == "=" or term in self._label_terms}

    @property
    def literal(self) -> bool:
        """Whether the statement spells what the series counts as its heading does."""
        measures = zip(self.series.table.dimensions, self.series.labels, strict=True)
        spelt = f" {' '.join(words(self.search.said.text))} "
        return all(
            f" {' '.join(words(bare(label)))} " in spelt for each, label in measures if is_measure(each) and label
        )

    @property
    def _label_terms(self) -> set[str]:
        """The words of the labels that narrow it down. A unit, a total and a code do not."""
        found = set()
        for at, label, dimension in zip(self.series.at, self.series.labels, self.series.table.dimensions, strict=True):
            lone = len(dimension.labels) == 1 and label.isupper()
            idle = lone or dimension.countries or dimension.follows or has_cue(dimension.name, "unit_names")
            # The one heading "Fertility rate, total" is called like a total, and still says what is counted.
            if not (idle or (at in wholes(dimension) and (len(dimension.labels) > 1 or not is_measure(dimension)))):
                found |= label_terms(label, self.search.said.language)
        return found

    @property
    def _title_terms(self) -> set[str]:
        """The words of the title's head that no heading repeats. A file's name counts only for want of a heading."""
        table, language = self.series.table, self.search.said.language
        measures = headings(table)
        if measures and not table.title:
            return set()
        title = split_title(table.name)[0]
        idle = proper_names(title)
        idle += [(time.start, time.end) for time in times(title, language, None, split_years=False)]
        found = {term for term, start, _ in terms(title, language) if not any(a <= start < b for a, b in idle)}
        return found - self._terms(*(each.name for each in table.dimensions), *measures[:_LISTED])
