"""All that a table says of one series, as notes. What the statement says too is accounted for, and the rest is not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dubito.records.tables import Dimension
from dubito.tables.answering.times import times
from dubito.tables.answering.wording import Wording, proper_names, terms
from dubito.tables.arithmetic.calendar import a_year, months_in, part_of_a_year
from dubito.tables.arithmetic.series import Series, is_a_name, is_measure, is_total
from dubito.tables.arithmetic.units import has_cue, headed, listed, per_so_many, stated
from dubito.tables.reading.marks import asides, bare, marks_on
from dubito.tables.reading.notes import Note, cautions, headlines, leftover, only_dates, split_title, stated_units
from dubito.text.words import WORD, words

_BASE = re.compile(r"= ?100\b")
_PER = re.compile(r"(?i)\bper (?!cent\b)[\d,. ]*([^\W\d]+)?")
_CODE = re.compile(r"[a-z0-9]+(?:_+[a-z0-9]+)+")
# What is counted on one day is a stock.
_DAY = re.compile(r"\b\d\d?(?:st|°)? [^\W\d]")
_NUMBERED = re.compile(r"^([^\W\d]*)[ _]?\d[\w.]*")
_SPANS = {1: "year", 4: "quarter", 12: "month", 365: "day"}
_KINDS_OF_ROW = ("place_headings", "country_headings", "age_headings", "measure_headings")
# A column with no more values than this may say how each row was counted.
_FEW_KINDS, _LISTED = 4, 50


def _spans(text: str) -> set[str]:
    """The lengths of time that it gives amounts for."""
    return {meaning for meaning, _ in listed(text, "tables", "spans")}


def _kinds_of_row(text: str) -> set[str]:
    """Its words by which a column of labels is known."""
    return {word for key in _KINDS_OF_ROW for _, said in listed(text, "tables", key) for word in words(said)}


@dataclass(frozen=True)
class Remarks:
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
            yield from (replace(note, heading=True) for note in [*self._of_headings(), *self._of_units()])
            # A count for the year in which the table was made is for a part of that year.
            yield from (x for x in key.datelines if x.years[-1] in series.line.points)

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

    def _of_headings(self) -> Iterator[Note]:
        """The head of the title and the labels are compared with the statement when the series is chosen."""
        table, key = self.series.table, self.series.key
        marks = (mark for mark in key.title_marks if not stated(f"({mark})").text)
        yield from (replace(key.meaning(mark), mark="") for mark in marks)
        yield from (key.aside(aside) for aside in asides(table.title) if not _CODE.fullmatch(aside))
        (head, tail), stubs = split_title(table.title), [each.name for each in table.dimensions]
        yield from map(self._outright, [table.name, *headlines(table), *stubs])
        yield Note(tail, frozenset(cautions(tail) & {"periods", "places"}))
        # After its "by", a title names the rows: in their heading's words or, if they have none, in one of its own.
        unnamed = any(each.name in ("", "-") and len(each.labels) > 1 for each in table.dimensions)
        rest = tail if per_so_many(tail) else " ".join(tail.split()[1 + unnamed :])
        yield self._unless(not self._unexplained(f"…{rest}", head, *stubs), table.title)
        # One word is enough to say what the rows are. A code, or a column that only trails them, picks out no figures.
        own = zip(table.dimensions, self.series.labels, strict=True)
        picking = (x.name for x, label in own if not (x.follows and self._unsaid(label) == label))
        for stub in (x.replace("_", " ") for x in picking if not (x.isupper() or headed(x, "code_headings"))):
            left = [word for word in self._unexplained(stub, table.name) if len(word) > 2]
            yield self._unless(not left or (len(left) == 1 and not (_kinds_of_row(stub) or _groups(left))), stub)
        # A sheet's name is a title too. A heading in a document may be about much else, but "Women" is not.
        for line in headlines(table):
            left = self._unexplained(_NUMBERED.sub(r"\1", line).replace("_", " "), table.name, *stubs)
            yield self._unless(not (left if line == table.sheet else _groups(left)), line)

    def _of_units(self) -> Iterator[Note]:
        series, table = self.series, self.series.table
        general = (note.text for note in series.key.notes if not note.mark and note.is_about(series.at))
        yield from (Note(text, self._amount(text)) for text in general)
        worded = [text for text in [table.name, *series.labels] if has_cue(text, "indices") or _BASE.search(text)]
        yield from (Note(text, frozenset({"index"})) for text in worded + list(filter(_BASE.search, table.notes)))
        scales = {stated(text).scale: text for text in stated_units(table, series.at) if stated(text).scale != 1}
        for_others = scales and not (series.shares_the_unit or series.unit.text)
        if for_others or (len(scales) > 1 and series.own_unit.scale == 1):
            yield Note(" / ".join(scales.values()), frozenset({"scale"}))

    @staticmethod
    def _unless(understood: bool, heading: str) -> Note:
        return Note(heading, frozenset(() if understood else {"unsaid"}))

    def _unexplained(self, heading: str, *others: str) -> list[str]:
        """Its words that are not the statement's, a name, a date, a unit or a label, or among those of `others`."""
        text, language = self._unsaid(bare(heading)), self.statement.language
        idle = [*proper_names(text), *((x.start, x.end) for x in times(text, language, None, split_years=True))]
        idle += [word.span() for word in WORD.finditer(text) if months_in(word[0]) or has_cue(word[0], "indices")]
        labels = (label for each in self.series.table.dimensions for label in each.labels[:_LISTED])
        known = {term for each in [*others, *labels] for term, _, _ in terms(each, language)}
        idle += [(start, end) for term, start, end in terms(text, language) if term in known]
        return leftover(_blanked(text, idle), frozenset(_kinds_of_row(heading)))

    def _unsaid(self, text: str) -> str:
        """Less the words that the statement has."""
        said = {term for term, _, _ in self.statement.terms}
        return _blanked(text, [(a, b) for term, a, b in terms(text, self.statement.language) if term in said])

    def _outright(self, heading: str) -> Note:
        """What a heading says of the figures, beside what they count."""
        text, unit = bare(heading), set(words(stated(heading).text))
        rest = " ".join(word for word in self._unsaid(text).split() if word.lower() not in unit)
        found = cautions(text) & {"cumulative", "scale"} | cautions(rest) & {"coverage"}
        found |= {"cumulative"} if re.search(r"(?i)\btotal.* since\b", text) else set()
        found |= {"coverage"} if part_of_a_year(text) else set()
        if self.general:
            found |= self._amount(heading) | ({"unsaid"} if self._is_part(text) else set())
        return Note(heading, frozenset(found), heading=True)

    @cached_property
    def _span(self) -> str:
        """The length of its shortest periods."""
        return _SPANS[max(map(a_year, self.series.line.points), default=1)]

    def _is_part(self, text: str) -> bool:
        """Whether a heading over years of counts names a month or a quarter that the statement does not."""
        own, claimed = (
            months_in(x) | {q for q, _ in listed(x, "tables", "quarters")} for x in (text, self.statement.text)
        )
        is_heading = text in (bare(self.series.table.name), *self.series.sisters)
        return bool(own - claimed) and is_heading and self._span == "year" and not _DAY.search(text)

    def _amount(self, text: str) -> frozenset[str]:
        """Whether it makes the figures ones for a week, say, or for each pupil, and the statement does not."""
        said, spans, rate = self.statement, _spans(text), self.series.unit.kind == "%"
        if spans:
            return frozenset(() if rate or spans & {"year", self._span, *_spans(said.text)} else {"span"})
        if rate or said.per or said.cues("rate_words") or said.cues("mean") or has_cue(f"{said.text} {text}", "rates"):
            return frozenset()
        stubs = [each.name for each in self.series.table.dimensions]
        per = (x for x in _PER.finditer(text) if per_so_many(x[0]) or self._unexplained(x[1] or "", *stubs))
        return frozenset({"unsaid"} if any(per) else ())


def _blanked(text: str, stretches: Sequence[tuple[int, int]]) -> str:
    return "".join(" " if any(a <= at < b for a, b in stretches) else char for at, char in enumerate(text))


def _groups(left: Sequence[str]) -> bool:
    return has_cue(" ".join(left), "groups")


def differences(compared: Sequence[Series]) -> Iterator[Note]:
    """Where rows differ in a column that neither names nor places them, they may not have been counted alike."""
    table = compared[0].table
    for d, dimension in enumerate(table.dimensions):
        labels = list(dict.fromkeys(each.labels[d] for each in compared if each.table is table))
        placed = not dimension.name or dimension.countries or has_cue(dimension.name, "place_headings")
        named = all(stated(f"({x})").text or is_a_name(x) or not any(map(str.islower, x)) for x in labels)
        if dimension.follows and len(labels) > 1 and len(dimension.labels) <= _FEW_KINDS and not (placed or named):
            kind = "places" if len({frozenset(_spans(label)) for label in labels}) > 1 else "unread"
            yield Note(
                f"{dimension.name}: {' / '.join(filter(None, labels))}".lstrip("-: "), frozenset({kind}), heading=True
            )
