"""All that a table says of one series, as notes. What the statement says too is accounted for, and the rest is not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dubito.records.tables import Dimension
from dubito.tables.answering.times import times
from dubito.tables.answering.wording import Stretch, Wording, proper_names, terms
from dubito.tables.arithmetic.calendar import a_year, months_in, part_of_a_year
from dubito.tables.arithmetic.series import Series, headings, is_a_name, is_measure, is_total
from dubito.tables.arithmetic.units import CURRENCIES, has_cue, headed, listed, per_so_many, stated
from dubito.tables.reading.marks import asides, bare, marks_on
from dubito.tables.reading.notes import Note, cautions, headlines, only_dates, split_title, stated_units
from dubito.text.words import WORD, words

_BASE = re.compile(r"= ?100\b")
_PER = re.compile(r"(?i)\bper (?!cent\b)[\d,. ]*([^\W\d]+)?")
_CODE = re.compile(r"[a-z0-9]+(?:_+[a-z0-9]+)+")
# What is counted on one day is a stock.
_DAY = re.compile(r"\b\d\d?(?:st|°)? [^\W\d]")
_SPANS = {1: "year", 4: "quarter", 12: "month", 365: "day"}
# A column with no more values than this may say how each row was counted.
_FEW_KINDS, _LISTED = 4, 50


def _blanked(text: str, stretches: Sequence[Stretch]) -> str:
    return "".join(" " if any(a <= at < b for a, b in stretches) else char for at, char in enumerate(text))


def _spans(text: str) -> set[str]:
    """The lengths of time that it gives amounts for."""
    return {meaning for meaning, _ in listed(text, "tables", "spans")}


def _is_breakdown(word: str) -> bool:
    return any(has_cue(word, key) for key in ("breakdowns", "place_headings", "country_headings", "age_headings"))


@dataclass(frozen=True)
class Said:
    """With `general`, what holds for the whole table counts too. A mere rival in a rank needs only its own."""

    series: Series
    statement: Wording
    general: bool = True

    def notes(self) -> Iterator[Note]:
        """Those of its labels come first."""
        series, key = self.series, self.series.key
        for label, dimension in zip(series.labels, series.table.dimensions, strict=True):
            yield from self._of_label(label, dimension)
        own = (note for note in key.notes if not note.mark and note.is_about(series.at))
        yield from (note for note in own if self.general or note.labels)
        if self.general:
            yield from (replace(note, heading=True) for note in self._of_table())
            # A count for the year in which it was extracted is for a part of that year.
            drawn = (Note(line, frozenset({"coverage"})) for line in series.table.notes if has_cue(line, "drawn"))
            yield from (x for x in drawn if x.years and x.years[-1] in series.line.points and not self._is_level)

    def makes_it(self, kind: str) -> bool:
        """Whether any of it says that the series is "cumulative", say."""
        return any(kind in note.kinds for note in self.notes())

    def _of_label(self, label: str, dimension: Dimension) -> Iterator[Note]:
        key, measure = self.series.key, is_measure(dimension)
        yield from map(key.meaning, marks_on(label))
        for aside in asides(label):
            # "Newport (Wales)" and "Euro area (19 countries)" only tell one row from another.
            namesakes = (each != label and each.startswith(bare(label)) for each in dimension.labels)
            named = aside[:1].isupper() and (aside.isupper() or any(map(is_a_name, aside.split())) or any(namesakes))
            if only_dates(aside) and not is_total(label):
                yield Note(label, frozenset({"dated"}))
            elif dimension.countries or is_total(label) or (named and not measure):
                yield Note(aside, frozenset(cautions(aside)))
            else:
                yield key.aside(aside)
        if self.general or measure or dimension.follows:
            yield self._outright(label)

    def _of_table(self) -> Iterator[Note]:
        series, table, key = self.series, self.series.table, self.series.key
        marks = (mark for mark in key.title_marks if not stated(f"({mark})").text)
        yield from (replace(key.meaning(mark), mark="") for mark in marks)
        yield from (
            replace(key.aside(self._less_headings(x)), text=x) for x in asides(table.title) if not _CODE.fullmatch(x)
        )
        yield from self._after_by(split_title(table.title)[1])
        for text in [table.name, *headlines(table), *(each.name for each in table.dimensions)]:
            yield self._outright(text)
            # A sheet called "Men", or rows headed "Country of birth".
            if self._groups(text) or self._narrows_places(text):
                yield Note(text, frozenset({"unread"}))
        yield from (
            Note(note.text, self._amount(note.text)) for note in key.notes if not note.mark and note.is_about(series.at)
        )
        worded = [text for text in [table.name, *series.labels] if has_cue(text, "indices") or _BASE.search(text)]
        yield from (Note(text, frozenset({"index"})) for text in worded + list(filter(_BASE.search, table.notes)))
        scales = {stated(text).scale: text for text in stated_units(table, series.at) if stated(text).scale != 1}
        for_others = scales and not (series.shares_the_unit or series.unit.text)
        if for_others or (len(scales) > 1 and series.own_unit.scale == 1):
            yield Note(" / ".join(scales.values()), frozenset({"scale"}))

    @cached_property
    def _terms(self) -> set[str]:
        return {term for term, _, _ in self.statement.terms}

    def _unsaid(self, text: str) -> str:
        """Less the words that the statement has."""
        return _blanked(text, [(a, b) for term, a, b in terms(text, self.statement.language) if term in self._terms])

    def _less_headings(self, aside: str) -> str:
        """Beside a unit, the names of columns only say which it is for."""
        named = [word for label in headings(self.series.table)[:_LISTED] for word in words(label) if len(word) > 2]
        kept = (x for x in aside.split() if not x.lower().startswith(tuple(named)) or stated(f"({x})").text)
        return " ".join(kept) if self.series.sisters and stated(f"({aside})").text and " in " in aside else aside

    def _outright(self, heading: str) -> Note:
        """A heading says what is counted, and is compared with the statement for that. No model can waive the rest."""
        text, unit = bare(heading), set(words(stated(heading).text))
        rest = " ".join(word for word in self._unsaid(text).split() if word.lower() not in unit)
        found = cautions(text) & {"cumulative", "scale"} | cautions(rest) & {"coverage"}
        found |= {"cumulative"} if re.search(r"(?i)\btotal.* since\b", text) else set()
        found |= {"coverage"} if part_of_a_year(text) or has_cue(text, "unfinished") else set()
        if self.general:
            found |= self._amount(heading) | ({"coverage"} if self._is_part(text) else set())
        return Note(heading, frozenset(found), heading=True)

    @cached_property
    def _span(self) -> str:
        """The length of its shortest periods."""
        return _SPANS[max(map(a_year, self.series.line.points), default=1)]

    @cached_property
    def _is_level(self) -> bool:
        """Whether it is a rate or a stock, which is as good in one month as in another."""
        said = f"{self.series.name} {self.series.table.name}"
        return self.series.unit.kind == "%" or has_cue(said, "rates") or has_cue(said, "stocks")

    def _is_part(self, text: str) -> bool:
        """Whether a heading over years of counts names a month or a quarter that the statement does not."""
        if self._span != "year" or text not in (bare(self.series.table.name), *self.series.sisters) or self._is_level:
            return False
        own, claimed = (
            months_in(x) | {q for q, _ in listed(x, "tables", "quarters")} for x in (text, self.statement.text)
        )
        return bool(own - claimed) and not _DAY.search(text)

    def _amount(self, text: str) -> frozenset[str]:
        """Whether it makes the figures ones for a week, say, or for each pupil, and the statement does not."""
        said, spans = self.statement, _spans(text)
        if spans:
            fits = spans & {"year", self._span, *_spans(said.text)} or self.series.unit.kind == "%"
            return frozenset(() if fits else {"span"})
        as_a_rate = said.per or said.cues("rate_words") or said.cues("mean") or has_cue(f"{said.text} {text}", "rates")
        priced = has_cue(f"{said.text} {self.series.name}", "prices") or self.series.unit.kind == "%"
        for found in () if as_a_rate or priced else _PER.finditer(text):
            each = found[1] or ""
            if per_so_many(found[0]) or (self._unsaid(each).strip() and not self._names_rows(each)):
                return frozenset({"ratio"})
        return frozenset()

    def _names_rows(self, word: str) -> bool:
        """Whether it says what the table is broken down by."""
        names = " ".join(each.name for each in self.series.table.dimensions)
        own, named = ({term for term, _, _ in terms(x, self.statement.language)} for x in (word, names))
        return _is_breakdown(word) or bool(own & named)

    def _after_by(self, tail: str) -> Iterator[Note]:
        """The rest of a title may name the rows, places and dates. Anything else in it is read as a note."""
        language, dimensions = self.statement.language, self.series.table.dimensions
        # Rows with no heading are whatever the title says that they are.
        unnamed = any(each.name in ("", "-") and len(each.labels) > 1 for each in dimensions)
        for at, part in enumerate(filter(None, re.split(r"[,:;] |\s[-–]\s", tail))):
            spans = [word.span() for word in WORD.finditer(part)]
            opening = spans[: 0 if at or per_so_many(part) else 1 + unnamed]
            idle = [*opening, *((a, b) for a, b in spans if self._names_rows(part[a:b]))]
            idle += [(a - 1, b - 1) for a, b in proper_names(f"…{part}")]
            idle += [(time.start, time.end) for time in times(part, language, None, split_years=True)]
            idle += [(a, b) for a, b in spans if months_in(part[a:b]) or has_cue(part[a:b], "indices")]
            rest = " ".join(self._unsaid(_blanked(part, idle)).split())
            kinds = self.series.key.aside(rest).kinds | cautions(part) & {"periods", "places"}
            yield Note(part, frozenset(kinds))

    def _groups(self, text: str) -> set[str]:
        """The groups of people that it names, and neither the statement nor any label does."""
        labels = " ; ".join(label for each in self.series.table.dimensions for label in each.labels[:_LISTED])
        own = {f"={group}" for group, _ in listed(text, "tables", "groups")} - self._terms
        if not own or {"=male", "=female"} <= own or text == self.series.table.name:
            return set()
        return own - {f"={group}" for group, _ in listed(labels, "tables", "groups")}

    def _narrows_places(self, text: str) -> bool:
        found = re.fullmatch(r"(\w+) (?:of|di) (.+)", bare(text))
        is_place = (
            found and has_cue(found[1], "place_headings") and text in (x.name for x in self.series.table.dimensions)
        )
        return bool(found and is_place and self._unsaid(found[2]).strip() and not has_cue(found[2], "homes"))


def takes_a_currency(series: Series) -> bool:
    """Whether it is one of several columns, and is money only by the title or a note."""
    signed = any(set(form) & set("$€£") for form in series.table.forms)
    return (
        bool(series.sisters)
        and series.unit.kind in CURRENCIES
        and not (series.own_unit.kind or signed or series.correction.unit)
    )


def differences(compared: Sequence[Series]) -> Iterator[Note]:
    """Where rows differ in a column that neither names nor groups them, they may not have been counted alike."""
    table = compared[0].table
    for d, dimension in enumerate(table.dimensions):
        labels = list(dict.fromkeys(each.labels[d] for each in compared if each.table is table))
        if len(labels) < 2 or not dimension.follows:
            continue
        said = f"{dimension.name}: {' / '.join(filter(None, labels[:_FEW_KINDS]))}".lstrip("-: ")
        groups = not dimension.name or dimension.countries or _is_breakdown(dimension.name)
        known = headed(dimension.name, "currency_headings") or all(
            stated(f"({x})").text or is_a_name(x) or not any(map(str.islower, x)) for x in labels
        )
        if len({frozenset(_spans(label)) for label in labels}) > 1:
            yield Note(said, frozenset({"places"}), heading=True)
        elif not (groups or known) and len(dimension.labels) <= _FEW_KINDS:
            yield Note(said, frozenset({"unread"}), heading=True)
