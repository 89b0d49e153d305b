"""The language model's picks. Each is from a closed list, and is checked by code or by a second question."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from dubito.models.language import LanguageModel, Prompt
from dubito.records.tables import Dimension
from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.arithmetic.series import headings, is_measure, wholes
from dubito.tables.arithmetic.units import CURRENCIES, has_cue
from dubito.tables.reading.notes import Note

SURE = 0.6
"""The chance from which the model's pick is taken."""
# Words that a series does not have are taken to mean it only with this much chance.
_SAME = 0.7
# From this chance on the model is asked again, about the column alone, if it is this sure which one is nearest.
_PERHAPS, _NEAREST = 0.4, 0.9
# The column alone is taken to have what is wanted only with this much chance.
_HOLDS = 0.8
# A note is cleared only with this much chance that it changes nothing that matters.
_HARMLESS = 0.8
# A direction is taken only with this much chance, since a wrong one turns the verdict.
_POINTS = 0.8
_LONGEST, _LONGEST_SENTENCE = 240, 600


@dataclass(frozen=True)
class Picker:
    """The questions that the model is asked about tables."""

    model: LanguageModel

    def tells_apart(self, candidates: Sequence[FoundSeries]) -> bool:
        """Not if two are listed alike, as two towns of one name are."""
        return len(set(map(_listed, candidates))) == len(candidates)

    def series(self, candidates: Sequence[FoundSeries]) -> tuple[FoundSeries, float]:
        """Of one table's series, the nearest to the statement, and the chance that it is the one meant."""
        text, table = candidates[0].said.text, candidates[0].series.table
        # The claimed figure has no bearing on which series is meant, though its being money or a percentage has.
        for figure in reversed([each for each in candidates[0].figures if each.unit != "times"]):
            unit = "%" if figure.unit == "%" else f" {figure.unit}" if figure.unit in CURRENCIES else ""
            text = f"{text[: figure.start]}…{unit}{text[figure.end :]}"
        listed, numbers = list(map(_listed, candidates)), [str(at + 1) for at in range(len(candidates))]
        # A file's name with digits in it is a code.
        title = table.name[:_LONGEST] if table.title or not any(map(str.isdecimal, table.name)) else None
        of_people = any(is_measure(table.dimensions[d]) and each.named for d, each in candidates[0].mentioned)
        # Where no heading says what is counted, the title is part of the series' name.
        if len(listed) == 1 and (of_people or not listed[0] or not headings(table)):
            title, listed = None, [", ".join(filter(None, [table.name[:_LONGEST], *listed]))]
        given = {
            "Table": title,
            "Series": [each or "Total" for each in listed],
            "Rows": _sample(candidates) if len(listed) > 1 and not table.title else None,
            "Statement": text[:_LONGEST_SENTENCE],
        }
        reply = self.model.ask(Prompt.load(__package__, "series"), given, {"series": {"enum": numbers}})
        picked = candidates[int(reply["series"]) - 1]
        nearest = reply.chances["series"][reply["series"]] if len(numbers) > 1 else 1.0
        return picked, nearest * self._same(picked, reply["counts"], reply.chances["match"]["same"], nearest)

    def _same(self, picked: FoundSeries, counts: str, chance: float, nearest: float) -> float:
        """The model names what is counted far better than it judges a match, so that name is compared too."""
        # Its name may be a copy of the heading, which shows nothing if the statement's money is not the column's.
        priced = any(each.unit in CURRENCIES for each in picked.figures)
        if priced and not (picked.series.unit.kind or picked.covered):
            return self._holds(picked, f"{picked.search.topic}, as an amount of money")
        if picked.is_called(counts):
            return 1.0
        if chance < _PERHAPS or picked.may_be_missed(counts):
            return 0.0
        if chance >= _SAME or nearest < _NEAREST:
            return chance if chance >= _SAME else 0.0
        return self._holds(picked, counts)

    def _holds(self, picked: FoundSeries, wanted: str) -> float:
        """The chance that the column, looked at alone, has what is wanted, or 0 if that is not high."""
        column = _listed(picked, named=False) or "Total"
        given = {"Table": picked.series.table.name[:_LONGEST], "Column": column, "Wanted": wanted[:_LONGEST]}
        chance = self.model.ask(Prompt.load(__package__, "column"), given).chances["is"]["same"]
        return chance if chance >= _HOLDS else 0.0

    def operations(self, candidate: FoundSeries, listed: Sequence[str]) -> dict[str, float]:
        """The chance of each operation. What they leave over is that of any other."""
        # The model does not know a doubling as a ratio.
        called = {each: ("comparison" if candidate.other else "change") if each == "ratio" else each for each in listed}
        names = [*dict.fromkeys(called.values()), "other"]
        given = _about(candidate) | {"Operations": ", ".join(names)}
        reply = self.model.ask(Prompt.load(__package__, "operation"), given, {"operation": {"enum": names}})
        return {each: reply.chances["operation"][name] for each, name in called.items()}

    def sign(self, candidate: FoundSeries) -> int:
        """Which way a word such as "dearer" points, or 0 in doubt. The model first says what the word means."""
        chances = self.model.ask(Prompt.load(__package__, "direction"), _about(candidate)).chances["way"]
        return 1 if chances["up"] >= _POINTS else -1 if chances["down"] >= _POINTS else 0

    def clears(self, candidate: FoundSeries, note: Note, safe: Collection[str]) -> bool:
        """Whether a note, a heading or a row surely changes nothing, or only things that are `safe` for the answer."""
        if len(note.text) > _LONGEST_SENTENCE:
            return "remote" in note.kinds
        table = candidate.series.table
        if "peer" in note.kinds:
            others = ", ".join(table.dimensions[d].labels[at] for d, at in note.labels)[:_LONGEST]
            prompt, given, fine = "row", {"Table": table.name[:_LONGEST], "Rows": others, "Row": note.text}, ["peer"]
        elif "unsaid" in note.kinds:
            prompt, given, fine = (
                "heading",
                {"Statement": _about(candidate)["Statement"], "Heading": note.text},
                ["fit"],
            )
        else:
            prompt, given, fine = "note", {"Table": table.name[:_LONGEST], "Note": note.text}, ["nothing", *safe]
        [chances] = self.model.ask(Prompt.load(__package__, prompt), given).chances.values()
        return sum(chances[kind] for kind in fine) >= (1 - SURE if "remote" in note.kinds else _HARMLESS)


def _about(candidate: FoundSeries) -> dict[str, str]:
    return {"Measure": candidate.series.name[:_LONGEST], "Statement": candidate.said.text[:_LONGEST_SENTENCE]}


def _sample(candidates: Sequence[FoundSeries]) -> str:
    """Two figures of each series, which show what a bare heading holds. None is from a period that is claimed."""
    claimed, shown = {period[:4] for time in candidates[0].said.times for period in (time.first, time.last)}, []
    for number, each in enumerate(candidates if claimed else (), 1):
        if own := [point.value for period, point in each.series.line.points.items() if period[:4] not in claimed]:
            shown.append(f"{number}: {', '.join(f'{round(value, 2):.12g}' for value in own[:2])}")
    return "; ".join(shown)


def _says_where(countries: Dimension) -> bool:
    """Under a heading such as "Origin" or "Partner", a country is part of what is counted."""
    return countries.name in ("", "-") or any(has_cue(countries.name, f"{x}_headings") for x in ("country", "place"))


def _listed(candidate: FoundSeries, *, named: bool = True) -> str:
    """Its labels, less totals, codes that the title explains, and the country and whatever follows from a label.

    Without `named`, the labels that the statement has as proper names are left out too.
    """
    series = candidate.series
    unwanted = {series.labels[d] for d, each in candidate.mentioned if each.named and not named}
    labels = [
        label
        for dimension, at, label in zip(series.table.dimensions, series.at, series.labels, strict=True)
        if is_measure(dimension) or not (dimension.follows or at in wholes(dimension))
        if not (dimension.countries and (dimension.countries[at] or dimension.name) and _says_where(dimension))
        if not (series.table.title and len(dimension.labels) == 1 and label.isupper())
    ]
    return ", ".join(x for x in dict.fromkeys(labels) if x and x not in unwanted)[:_LONGEST]
