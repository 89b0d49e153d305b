"""A table's notes, sentence by sentence. One is harmless only if every word of it is accounted for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from dubito.lexicon import LANGUAGES, lexicon
from dubito.records.tables import Table
from dubito.tables.arithmetic.calendar import FISCAL, months_in, part_of_a_year, split_period
from dubito.tables.arithmetic.units import has_cue, headed, listed, stated, unit_words, unstated
from dubito.tables.reading.marks import BRACKETS, MARK, asides, bare, marks_in, marks_on, spelt
from dubito.text.cues import cues_in
from dubito.text.numbers.quantities import quantities
from dubito.text.words import stop_words, word_set, words

# A note that names a label further down than this is taken to be about all of them.
_LABELS = 200
_LEADING = re.compile(
    rf"(?P<mark>{MARK}|\( ?\)|\[ ?\]|\.{{2,}}|…|[:–—-](?=\s)"
    r"|(?:[Nn]ot[ea] )?\d{1,2}(?=[.):]\s| [A-Z])|[a-zA-Z](?=[\s=:)]))"
    r"[\s=:.)–-]*"
)
_QUOTED = re.compile(rf"{MARK}|\.{{2,}}|…|(?<=['\"‘“])\S{{1,3}}(?=['\"’”])|(?<= as )[x:–-](?!\w)")
_SENTENCES = re.compile(r";\s+|(?<=[\w)%]{2}[.!?])\s+(?=[^a-z])")
_YEAR = re.compile(rf"{FISCAL.pattern}|\b(?:1[89]|20)\d\d(?:/\d\d)?\b", re.IGNORECASE)
_DAY = re.compile(r"\d+[/.-]\d+[/.-]\d+")
_BOUND = re.compile(r"[<>≤≥]=?\s?\d|\d\+")
_NO_FIGURE = {"-", "–", "—", ":", "..", "...", "…"}


@dataclass(frozen=True)
class Note:
    """Words about a table's figures. With no `kinds` they change nothing.

    A note may change the "scale" or the "coverage", say that "periods" or "places" are not comparable or that a series
    is "cumulative", state a "unit", say only what year a figure is "dated", or be "unread". A heading may have words
    that the statement leaves "unsaid", and a row's label may be that of no "peer". A "remote" sentence has
    nothing to show that it is about the table. The legend of a `mark` may say "missing", "nil" or "negative", or give
    `bounds`. `labels` are the places of those that it names, each with its dimension's. A `heading` is about every
    period, whichever it names.
    """

    text: str
    kinds: frozenset[str] = frozenset()
    mark: str = ""
    labels: tuple[tuple[int, int], ...] = ()
    bounds: tuple[float, float] | None = None
    inclusive: bool = False
    heading: bool = False

    @cached_property
    def years(self) -> list[str]:
        """Those that it names, in order."""
        return [] if self.heading else sorted({split_period(found[0])[0][:4] for found in _YEAR.finditer(self.text)})

    @property
    def has_figures(self) -> bool:
        """Whether it has a number that is no year."""
        return any(quantities(_YEAR.sub(" ", self.text), language) for language in LANGUAGES)

    def is_about(self, at: tuple[int, ...]) -> bool:
        """Whether a series has one of the labels that it names, in each dimension where it names any."""
        return all((d, at[d]) in self.labels for d, _ in self.labels)


def cautions(text: str) -> set[str]:
    """What its words say outright. No model can overrule these."""
    found = {meaning for meaning, _ in listed(text, "tables", "cautions")}
    found |= {"coverage"} if part_of_a_year(text) else set()
    found |= {"scale"} if has_loose_scale(text) else set()
    if "periods" in found and has_cue(text, "between_places") and not _YEAR.search(text):
        return found - {"periods"} | {"places"}
    return found


def has_loose_scale(text: str) -> bool:
    """Whether a word of scale is left once the scale, the rate and any rounding have been read."""
    rest = unstated(text)
    for _, said in listed(rest, "tables", "rounding"):
        rest = re.sub(rf"{re.escape(said)}\s+\S+", " ", rest)
    return has_cue(rest, "scales") or bool(re.search(r"(?:\bx|×) ?\d|/ ?10+\b(?<!\d{4}/10)", rest))


def only_dates(text: str) -> bool:
    """Whether it names a year and says no more, as "2019 data" does."""
    idle = {word for code in LANGUAGES for word in stop_words(code) | word_set("tables", code, "neutral")}
    return bool(_YEAR.search(text)) and set(words(_YEAR.sub(" ", text))) <= idle


def opening_mark(line: str) -> str:
    """The mark that a line may be the legend of."""
    return spelt(found["mark"]) if (found := _LEADING.match(line)) else ""


def leftover(text: str, known: frozenset[str]) -> list[str]:
    """The words that are neither the table's own, nor a unit, a year or one of the lexicon's harmless ones."""
    rest = _YEAR.sub(" ", re.sub(r"\d{4} ?= ?100", " ", unstated(text)))
    for _, said in [*listed(rest, "tables", "harmless"), *listed(rest, "tables", "legends")]:
        rest = re.sub(rf"(?<!\w){re.escape(said)}(?!\w)", " ", rest, count=1)
    idle = {word for code in LANGUAGES for word in stop_words(code)} | unit_words(rest) | known
    idle -= {word for code in LANGUAGES for word in word_set("tables", code, "pointed")}
    return [word for word in words(rest) if word not in idle and (len(word) > 1 or not word.isalpha() or word in "km")]


@dataclass(frozen=True)
class Key:
    """How to read one table. `title` has the names of its dimensions too, and `title_marks` are on any of those."""

    title: str
    title_marks: tuple[str, ...]
    lines: tuple[str, ...]
    forms: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]

    @cached_property
    def notes(self) -> list[Note]:
        """In the order of the table."""
        return [note for line in self.lines for note in self._line(line)]

    def legend(self, mark: str) -> Note | None:
        """What the notes say of a mark, as one."""
        own = [note for note in self.notes if note.mark == mark]
        kinds = frozenset(kind for note in own for kind in note.kinds)
        return replace(own[0], text=" ".join(note.text for note in own), kinds=kinds) if own else None

    def meaning(self, mark: str) -> Note:
        """By the notes, else by the offices' usual letters, else by its own words. An "unexplained" one has none."""
        usual = lexicon("tables", "en")["flags"]
        if legend := self.legend(mark):
            shown = legend.kinds & {"missing", "nil", "negative", "unit"}  # None of these fits a figure that is there.
            return replace(legend, kinds=legend.kinds - shown | ({"unread"} if shown else set()))
        if (letter := mark.lower().lstrip("@")) in usual and mark != "a":
            return Note(mark, frozenset(usual[letter].split()), mark)
        if len(mark) > 2 and re.search(r"\w", mark):
            return replace(self._read(mark, ""), mark=mark)
        return Note(mark, frozenset({"unexplained"}), mark)

    def aside(self, text: str) -> Note:
        """What a heading has in brackets. One word beside a unit is its name, as is what it is "of" or "per"."""
        unit, found = stated(f"({text})"), cautions(text)
        name, *whole = re.split(r"(?:^| )(?:of|di|del|della|per) ", text, maxsplit=1)
        left = leftover(name if unit.text or "per" in words(text) else text, self._own_words)
        is_unit = (
            (unit.text or (whole and "per" in words(text)))
            and len(left) <= 1 + len(whole)
            and not has_cue(name, "pointed")
        )
        named = len(text.split()) > 1 and all(word.upper() in text for word in left)  # "ILO estimate"
        found |= {"scale"} if has_cue(unstated(f"({text})"), "doubtful_scales") else set()
        return Note(text, frozenset(found or (["unread"] if left and not (named or is_unit) else [])))

    @cached_property
    def datelines(self) -> list[Note]:
        """The lines on its source that give a day or a month."""
        dated = (x for x in self.lines if headed(x, "source_lines") and (months_in(x) or _DAY.search(x)))
        return [note for line in dated if (note := Note(line, frozenset({"coverage"}))).years]

    @cached_property
    def codes(self) -> frozenset[float]:
        """The numbers that a note gives for a missing figure."""
        said = (note.text for note in self.notes if "missing" in note.kinds and not note.bounds)
        return frozenset(float(x) for text in said for x in re.findall(r"(?<![\w<>])-?\d+\b", _YEAR.sub(" ", text)))

    @cached_property
    def rounding(self) -> tuple[Note, float] | None:
        """A note that figures are rounded to the nearest thousand or the like, and that size."""
        for note in self.notes:
            for _, said in listed(note.text, "tables", "rounding"):
                if size := stated(f"({' '.join(note.text.partition(said)[2].split()[:1]).strip('.,')})").scale - 1:
                    return note, size + 1
        return None

    @cached_property
    def marks(self) -> set[str]:
        """Those that the table carries anywhere."""
        found = {spelt(form) for form in self.forms} | {x for own in self.labels for y in own for x in marks_on(y)}
        return (
            found
            | {*self.title_marks}
            | {mark for form in self.forms for mark in marks_in(form.partition("0")[2].lstrip("%)] "))}
        )

    @cached_property
    def _own_words(self) -> frozenset[str]:
        """A word of the title that only some series have does not speak of the whole table."""
        some = {word for labels in self.labels if len(labels) > 1 for label in labels for word in words(label)}
        every = [bare(self.title), *(bare(labels[0]) for labels in self.labels if len(labels) == 1)]
        return frozenset(word for text in every for word in words(text) if not word.isdecimal()) - some

    def _line(self, line: str) -> Iterator[Note]:
        """A mark's legend runs on to the next mark, but a scale after it is the whole table's."""
        line, mark = re.sub(r"^(?:notes?|nota|nb|n\.b\.)\s*[:.–-]\s*|^# (?=\w+:)", "", line, flags=re.IGNORECASE), ""
        # The sentences beside one on comparability give its periods and its cause.
        for at, sentence in enumerate([line] if cautions(line) & {"periods", "places"} else _SENTENCES.split(line)):
            leading = _LEADING.match(sentence)
            opening = spelt(leading["mark"]) if leading else ""
            if leading and (opening in self.marks or not opening.isalpha() or opening == BRACKETS):
                mark, said = opening if opening in {*self.marks, BRACKETS} else "", sentence[leading.end() :]
            elif opening in lexicon("tables", "en")["flags"] and opening != "a":
                continue  # No cell has this flag.
            elif headed(sentence, "source_lines"):
                parts = re.split(r",\s|[()]", sentence)[1:]
                if has_cue(sentence, "later") and _YEAR.search(sentence):
                    yield Note(sentence, frozenset({"periods"}))
                yield from (self._read(x, "") for x in parts if cautions(x) or stated(f"({x})").scale != 1)
                continue
            else:
                mark, said = self._quoted(sentence) or (mark if at and not stated(sentence).text else ""), sentence
            note = self._read(said, mark)
            is_bullet = mark in _NO_FIGURE and not note.kinds & {"missing", "nil"}
            yield replace(self._read(said, "") if is_bullet else note, text=sentence)

    def _quoted(self, sentence: str) -> str:
        if has_cue(sentence, "brackets"):
            return BRACKETS
        return next((mark for mark in map(spelt, _QUOTED.findall(sentence)) if mark in self.marks), "")

    def _read(self, text: str, mark: str) -> Note:
        named, said = self._named(text), {meaning for meaning, _ in listed(text, "tables", "legends")}
        found, known = cautions(text), self._own_words.union(*(words(self.labels[d][at]) for d, at in named))
        note, left = Note(text, frozenset(found), mark, named), leftover(text, known)
        if found:
            return note if stated(text).scale == 1 else replace(note, kinds=note.kinds | {"scale"})
        if stated(text).scale != 1:
            return replace(note, kinds=frozenset({"scale" if left or note.years or mark else "unit"}))
        if "missing" in said or (mark and (said or _bounds(text))):
            if mark == BRACKETS and not said:
                return replace(note, kinds=frozenset({"unread"} if any(map(str.isalpha, left)) else ()))
            # "Data for December are not available" is no legend.
            is_legend = mark or not (left or note.years or named) or re.search(r"\d", _YEAR.sub("", text))
            kinds = frozenset(said if is_legend and said else {"unread"} if said or any(map(str.isalpha, left)) else ())
            inclusive = any(cues_in(text, code, "inclusive") for code in LANGUAGES)
            return replace(note, kinds=kinds, bounds=_bounds(text), inclusive=inclusive)
        if _BOUND.search(text) and any(_BOUND.search(form) for form in self.forms):
            return note
        left += sorted(said)
        if (mark or named) and not left and only_dates(" ".join(x for x in words(text) if x not in known)):
            return replace(note, kinds=frozenset({"dated"}))
        if mark or has_cue(text, "rounded"):
            left = [word for word in left if not word.isdecimal()]
        return replace(
            note, kinds=frozenset({"unread"} if left else {"unit"} if stated(text).text and not mark else ())
        )

    def _named(self, text: str) -> tuple[tuple[int, int], ...]:
        if has_cue(text, "the_others"):
            return ()
        said = f" {' '.join(words(text))} "
        return tuple(
            (d, at)
            for d, labels in enumerate(self.labels)
            for at, label in enumerate(labels if len(labels) > 1 else ())
            if len(name := " ".join(words(bare(label)))) > 2 and f" {name} " in said and not has_cue(label, "sum")
        )


def _bounds(text: str) -> tuple[float, float] | None:
    """Of a legend such as "fewer than 5" or "from 1 to 4"."""
    for language in LANGUAGES:
        match quantities(text, language):
            case [only] if only.bound in ("below", "range") and only.unit is None:
                return max(only.low, 0.0), only.high
    return None


_key = lru_cache(maxsize=64)(Key)


def key_of(table: Table) -> Key:
    """Tables with the same words share one, so that their notes are read once."""
    title = " ".join([split_title(table.name)[0], *(each.name for each in table.dimensions)])
    marks = tuple(x for text in [table.title, *(each.name for each in table.dimensions)] for x in marks_on(text))
    labels = tuple(each.labels[:_LABELS] for each in table.dimensions)
    return _key(title, marks, table.notes + table.elsewhere, table.forms, labels)


def split_title(title: str) -> tuple[str, str]:
    """What a title says is counted, and the rest from its "by town" on. Neither has its brackets.

    After a comma, "and" opens one more thing that is counted.
    """
    head, *rest = re.split(r"(?i)(?= by | per (?!capita|head|abitante))", bare(title), maxsplit=1)
    tail, *more = re.split(r"(?=, (?:and|e) )", "".join(rest), maxsplit=1)
    return head + "".join(more), tail.strip()


def headlines(table: Table) -> list[str]:
    """The headings over a table in its document, and its own title if its user gave another."""
    return [line for line in table.around if not line.endswith(".") and len(line.split()) < 20]


def stated_units(table: Table, at: tuple[int, ...]) -> list[str]:
    """The words that may give a series its unit, other than its labels: title, notes, then headings' brackets."""
    notes = [note.text for note in key_of(table).notes if "unit" in note.kinds and note.is_about(at)]
    above = [f"({x})" for line in headlines(table) for x in [*asides(line), *re.findall(r"\bin \w+$|^\S+$", line)]]
    return [table.name, *(f"{text.rstrip('.')}" for text in notes), *above]
