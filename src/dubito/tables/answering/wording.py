"""The parts of a statement that code can read: figures, times, names, and the words that frame a statistic."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

from dubito.lexicon import LANGUAGES, lexicon
from dubito.tables.answering.times import Time, times
from dubito.tables.arithmetic.tolerance import Claimed
from dubito.tables.arithmetic.units import per_so_many
from dubito.text.cues import Cue, cues, cues_in
from dubito.text.names import Name, names
from dubito.text.numbers.quantities import Quantity, quantities
from dubito.text.sentences import sentences
from dubito.text.tokens import Tokens
from dubito.text.words import WORD, fold, is_common, stem, stop_words, word_set

Stretch = tuple[int, int]

# The lexicon's lists of words that say what is done with a statistic, and not what it counts.
_OF_TIME = ("lengths", "year_before", "run", "ever", "record", "reaching", "passing", "crossing")
_FRAME = (*_OF_TIME, "of_its_peers", "joiners", "per_head", "real", "mean", "sum", "share", "world", "than", "than_all")
_INFINITIVES: dict[str, str] = lexicon("tables", "en")["infinitives"]
_NEAR_A_FIGURE = 25
_SIDED = ("comparatives", "superlatives")


def _overlaps(start: int, end: int, stretches: Iterable[Stretch]) -> bool:
    return any(start < last and first < end for first, last in stretches)


def _in_pounds(pence: Quantity) -> Quantity:
    value, low, high = (each / 100 for each in (pence.value, pence.low, pence.high))
    return replace(pence, end=pence.end + 1, value=value, low=low, high=high, unit="GBP")


def terms(text: str, language: str) -> list[tuple[str, int, int]]:
    """Each content word's stem and place. The usual groups, and words for people, have one term in both languages."""
    listed = [
        cue
        for code in LANGUAGES
        for key in ("groups", "same")
        for cue in cues(Tokens(text.replace("_", " "), code, "tables"), key)
    ]
    found = [(f"={cue.meaning}", cue.start, cue.end) for cue in listed]
    stop = frozenset[str]().union(*map(stop_words, LANGUAGES))
    for word in WORD.finditer(fold(text)):
        if word[0] not in stop and not _overlaps(word.start(), word.end(), [(cue.start, cue.end) for cue in listed]):
            found.append((stem(_INFINITIVES.get(word[0], word[0]), language), word.start(), word.end()))
    return sorted(set(found), key=lambda term: term[1])


@cache
def neutral(language: str) -> frozenset[str]:
    """The stems that say nothing of what is counted."""
    months = [word for code in LANGUAGES for said in lexicon("dates", code)["months"].values() for word in said.split()]
    listed = [word for code in LANGUAGES for word in word_set("tables", code, "neutral")]
    return frozenset(stem(word, language) for word in [*listed, *(month for month in months if len(month) > 3)])


def proper_names(title: str) -> list[Stretch]:
    """Its places, and other names less their ordinary words: a title may give every word a capital."""
    found = [name for code in LANGUAGES for name in names(title, code) if name.start]
    spans = (word.span() for name in found for word in WORD.finditer(title, name.start, name.end))
    rare = [(a, b) for a, b in spans if not any(is_common(fold(title[a:b]), code) for code in LANGUAGES)]
    return [*((name.start, name.end) for name in found if name.place), *rare]


def statistic(text: str, language: str) -> tuple[str, bool]:
    """A statement less its cause, its conclusion or a closing remark, and whether there was any."""
    for cause in cues(Tokens(text, language, "tables"), "causes")[:1]:
        before, after = text[: cause.start], text[cause.end :].partition(",")[2]
        return (before if len(before.split()) > 2 else after).strip(" ,"), True
    head, comma, tail = text.rpartition(", ")
    remark = comma and len(head.split()) > len(tail.split()) and tail == tail.lower()
    if remark and not (any(map(str.isdecimal, tail)) or quantities(tail, language)):
        return head, True
    return text, False


@dataclass(frozen=True)
class Wording:
    """`taken` are the stretches that turned out to be a table's labels, and so frame nothing.

    `translated` pairs a term with the one that a table has for it.
    """

    text: str
    language: str
    date: dt.date | None = None
    taken: tuple[Stretch, ...] = ()
    split_years: bool = False
    translated: tuple[tuple[str, str], ...] = ()

    def less(self, stretches: Iterable[Stretch], *, split_years: bool) -> "Wording":
        """As it reads beside one series."""
        return replace(self, taken=tuple(stretches), split_years=split_years)

    @cached_property
    def times(self) -> list[Time]:
        """In order."""
        found = times(self.text, self.language, self.date, split_years=self.split_years)
        return [time for time in found if not _overlaps(time.start, time.end, self._idioms_of_time)]

    @cached_property
    def yearly(self) -> list[Cue]:
        """The "a year" of "5% a year", and not that of "in a year" or "a year earlier"."""
        spans = {cue.end + 1 for cue in self.anywhere("spanning")}
        earlier = [(cue.start, cue.end) for cue in self.anywhere("year_before")]
        found = [cue for cue in self.anywhere("yearly") if cue.start not in spans and not _overlaps(*cue[1:], earlier)]
        figures = [each.end for each in quantities(self.text, self.language) if each.unit != "year"]
        return [cue for cue in found if any(0 <= cue.start - end < _NEAR_A_FIGURE for end in figures)]

    @cached_property
    def _idioms_of_time(self) -> list[Stretch]:
        return [(cue.start, cue.end) for cue in self.anywhere("year_before") + self.yearly]

    @cached_property
    def names(self) -> list[Name]:
        """Its places, bodies and people."""
        return [name for name in names(self.text, self.language) if not _overlaps(name.start, name.end, self._figured)]

    @cached_property
    def per(self) -> float | None:
        """The people that a rate is claimed for."""
        return found[0] if (found := per_so_many(self.text)) else 1.0 if self.cues("per_head") else None

    @cached_property
    def _per_words(self) -> list[Stretch]:
        """With the word after them, which says who."""
        found = per_so_many(self.text)
        after = found and WORD.search(self.text, found[2])
        return [(found[1], after.end() if after else found[2])] if found else []

    @cached_property
    def quantities(self) -> list[Quantity]:
        """Figures, ranks and lengths of time."""
        blank = self.text
        for start, end in [*self._per_words, *self._idioms_of_time, *((time.start, time.end) for time in self.times)]:
            blank = blank[:start] + "§" * (end - start) + blank[end:]
        found = [each for each in quantities(blank, self.language) if not _overlaps(each.start, each.end, self.taken)]
        found = [
            _in_pounds(each) if re.match(r"p\b", self.text[each.end :]) and not each.unit else each for each in found
        ]
        # The five of "five straight years" is a length of time.
        runs = {cue.start - 1 for cue in self.anywhere("counted_runs")}
        return [replace(each, unit="year") if each.end in runs and not each.unit else each for each in found]

    def claimed(self, quantity: Quantity) -> Claimed:
        """A figure with its bound. To have passed a figure is to be above it."""
        if quantity.bound == "exact" and self.led_by(quantity.start, self.cues("passing") + self.cues("over")):
            quantity = replace(quantity, bound="above", low=quantity.value, high=float("inf"))
        return Claimed(quantity, bool(cues_in(quantity.text, self.language, "inclusive")))

    @cached_property
    def _figured(self) -> list[Stretch]:
        return [*((x.start, x.end) for x in self.times), *((x.start, x.end) for x in self.quantities), *self._per_words]

    def cues(self, key: str, topic: str = "tables") -> list[Cue]:
        """The phrases of a list that lie in no figure, time or label."""
        found = cues(Tokens(self.text, self.language, topic), key)
        return [cue for cue in found if not _overlaps(cue.start, cue.end, [*self.taken, *self._figured])]

    def anywhere(self, key: str) -> list[Cue]:
        """The same, wherever they lie."""
        return cues(Tokens(self.text, self.language, "tables"), key)

    def led_by(self, start: int, leads: Iterable[Cue]) -> bool:
        """Whether one of the phrases comes just before a place, stop words apart."""
        stop = stop_words(self.language)
        gaps = (WORD.findall(fold(self.text[lead.end : start])) for lead in leads if lead.end <= start)
        return any(len(gap) <= 2 and set(gap) <= stop for gap in gaps)

    @cached_property
    def directions(self) -> list[Cue]:
        """Words for rising and falling. "Higher" is a comparative, and the "up" of "made up" is neither."""
        others = [(cue.start, cue.end) for key in ("comparatives", "superlatives", "share") for cue in self.cues(key)]
        others += [(c.start, c.end) for c in self.cues("until") if any(self.led_by(t.start, [c]) for t in self.times)]
        general = [cue for cue in self.cues("directions", "evidence") if not _overlaps(cue.start, cue.end, others)]
        return sorted([*general, *self.cues("directions")], key=lambda cue: cue.start)

    @property
    def moves(self) -> list[Cue]:
        """The directions that are no comparison as well, as "in più" is."""
        compared = [(cue.start, cue.end) for cue in self.cues("comparatives")]
        return [cue for cue in self.directions if not _overlaps(cue.start, cue.end, compared)]

    @property
    def about_figures(self) -> bool:
        """Whether it has a figure, a direction or a comparison."""
        return bool(self.quantities or self.directions or any(self.cues(key) for key in (*_SIDED, "record")))

    @property
    def joined(self) -> bool:
        """Whether it may be two statements. An "and" before a time, a figure or a label joins only those."""
        starts = [start for start, _ in [*self._figured, *self.taken]]
        loose = [cue for cue in self.cues("joiners") if not any(self.led_by(start, [cue]) for start in starts)]
        # Folding makes "e" of "è".
        loose = [cue for cue in loose if self.text[cue.start : cue.end].isascii() and self.text[cue.end :][:1] != "'"]
        return bool(loose) or len(sentences(self.text, self.language)) > 1

    @property
    def negated(self) -> bool:
        """Whether it has a negation that is no part of "highest ever"."""
        ever = [(cue.start, cue.end) for cue in self.cues("ever")]
        return any(not _overlaps(cue.start, cue.end, ever) for cue in self.cues("negations", "evidence"))

    @cached_property
    def terms(self) -> list[tuple[str, int, int]]:
        """Its content words outside its times."""
        dated = [(time.start, time.end) for time in self.times]
        found, its = terms(self.text, self.language), dict(self.translated)
        # "PIL" is "GDP".
        found += [(stem(name.key, self.language), name.start, name.end) for name in self.names if not name.place]
        # "47 million Spaniards" counts people, unless it goes on to say which.
        ends = {each.end + 1 for each in self.quantities if each.unit is None}
        counted = [x for x in self.names if x.place and x.start in ends]
        named = [*self._figured, *((x.start, x.end) for x in self.names)]
        if counted and all(x in neutral(self.language) or _overlaps(a, b, named) for x, a, b in found):
            found.append(("=population", counted[0].end, counted[0].end))
        return [(its.get(term, term), start, end) for term, start, end in found if not _overlaps(start, end, dated)]

    @cached_property
    def subject(self) -> dict[str, str]:
        """The words that say what is counted, by their terms: no figure, time, name or frame."""
        framing = [cue for key in (*_FRAME, *_SIDED) for cue in self.cues(key)] + self.directions
        used = [*self._figured, *((each.start, each.end) for each in framing), *((n.start, n.end) for n in self.names)]
        idle = neutral(self.language)
        return {
            term: self.text[start:end]
            for term, start, end in self.terms
            if term not in idle and not _overlaps(start, end, used)
        }

    @property
    def topic(self) -> str:
        """What is counted, in its own words. A name that is no place may say so, as "GDP" does."""
        named = [name.text for name in self.names if not name.place and name.text.isupper()]
        return " ".join([*named, *self.subject.values()])
