"""The language model's picks. Each is from a closed list, and is checked by code or by a second question."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from dubito.models.language import LanguageModel, Prompt
from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.arithmetic.operations import Plan
from dubito.tables.arithmetic.series import headings, is_measure, wholes

_SURE, _SURE_OF_OTHER_WORDS, _SAME_WORDS = 0.6, 0.7, 0.8
# A note is cleared only with this much chance that it changes nothing that matters.
_HARMLESS = 0.8
# The words' own operation is dropped if the model gives it, and those like it, less chance than this.
_PLAUSIBLE = 0.2
_LONGEST = 120
# What a model may fairly call each operation.
_CALLED = {
    "level": ("level", "share", "sum", "mean"),
    "share": ("share", "level", "comparison"),
    "sum": ("sum", "level"),
    "mean": ("mean", "level"),
    "change": ("change", "comparison", "run"),
    "ratio": ("change", "comparison", "share"),
    "run": ("run", "change"),
    "comparison": ("comparison", "rank"),
    "rank": ("rank", "record", "comparison"),
    "record": ("record", "rank"),
}
_SIGNS = {"higher": 1, "lower": -1, "flat": 0}
_SIGNED = ("change", "run", "comparison", "rank", "record")


@dataclass(frozen=True)
class Picker:
    """With no model, as in the quick profile, it picks nothing."""

    model: LanguageModel | None

    def series(self, candidates: Sequence[FoundSeries]) -> tuple[FoundSeries, float] | None:
        """Of one table's series, the one that the statement is about, and how sure that is."""
        if self.model is None or not candidates:
            return None
        said, numbers = candidates[0].search.said, [str(number) for number in range(1, len(candidates) + 1)]
        text = said.text
        # The claimed figure has no bearing on which series is meant.
        for figure in reversed([each for each in candidates[0].figures if each.unit != "times"]):
            text = f"{text[: figure.start]}…{'%' * (figure.unit == '%')}{text[figure.end :]}"
        table, listed = candidates[0].series.table, [_listed(each) for each in candidates]
        # A file's name with digits in it is a code.
        title = table.name[: 2 * _LONGEST] if table.title or not any(map(str.isdecimal, table.name)) else None
        if len(listed) == 1 and not any(x for x in headings(table) if not x.isupper()):
            title, listed = None, [", ".join(filter(None, [table.name[: 2 * _LONGEST], *listed]))]
        rows = _sample(candidates) if len(listed) > 1 and not table.title else None
        given = {"Table": title, "Series": [each or "Total" for each in listed], "Rows": rows, "Statement": text[:600]}
        reply = self.model.ask(Prompt.load(__package__, "series"), given, {"series": {"enum": numbers}})
        picked, same = candidates[int(reply["series"]) - 1], reply.chances["match"]["same"]
        # The model names what is counted far better than it judges a match, so code compares the words too.
        if picked.is_called(reply["counts"]):
            same = max(same, _SAME_WORDS)
        elif same < (_SURE if not picked.lacks(reply["counts"]) else _SURE_OF_OTHER_WORDS):
            return None
        sure = same * (reply.chances["series"][reply["series"]] if len(numbers) > 1 else 1)
        return (picked, sure) if sure >= _SURE else None

    def plan(self, candidate: FoundSeries, plans: Sequence[Plan]) -> Plan | None:
        """One of the plans that the statement's figures and periods allow, if that is the operation the model names."""
        if self.model is None:
            return None
        given = {"Measure": candidate.series.name[:_LONGEST], "Statement": candidate.said.text[:600]}
        reply = self.model.ask(Prompt.load(__package__, "operation"), given)
        chances, plan = reply.chances["operation"], plans[0]
        if len(plans) > 1:
            # Among plans that differ, only the very name will do.
            own = [chances.get(each.operation, 0.0) for each in plans]
            if max(own) < max(_SURE * (sum(own) + chances["other"]), _PLAUSIBLE):
                return None
            plan = plans[own.index(max(own))]
        elif sum(chances[name] for name in _names(plan, candidate)) < (
            _PLAUSIBLE if plan.sign or plan.figure or plan.levels else _SURE
        ):
            return None
        if not needs_a_sign(plan, candidate):
            return plan
        sign = _SIGNS[reply["direction"]] * (reply.chances["direction"][reply["direction"]] >= _SURE)
        confirmed = sign and plan.sign in (0, sign) and (plan.sign or self._confirms(given, sign))
        return replace(plan, sign=sign) if confirmed else None

    def _confirms(self, given: dict[str, str], sign: int) -> bool:
        """A direction on the model's word alone is asked for again in another form, as the second of two options."""
        cases = [f"{given['Measure']} is {word}" for word in ("small, or goes down", "large, or goes up")][::sign]
        reply = self.model and self.model.ask(Prompt.load(__package__, "direction"), given | {"Cases": cases})
        return bool(reply and reply.chances["case"]["2"] >= _SURE)

    def clears(self, table: str, note: str, safe: Collection[str]) -> bool:
        """Whether a note surely changes nothing, or only things that are `safe` for the answer at hand."""
        if self.model is None or len(note) > 5 * _LONGEST:
            return False
        reply = self.model.ask(Prompt.load(__package__, "note"), {"Table": table[:_LONGEST], "Note": note})
        return sum(reply.chances["changes"][kind] for kind in ("nothing", *safe)) >= _HARMLESS


def _names(plan: Plan, candidate: FoundSeries) -> set[str]:
    """A rise may be a level of a growth rate, a level may be kept up for years, and a figure may be passed."""
    moving = candidate.is_growth or plan.crossing or (plan.operation == "level" and plan.start)
    return {*_CALLED[plan.operation], *(("change", "run", "comparison") if moving else ())}


def _sample(candidates: Sequence[FoundSeries]) -> str:
    """Two figures of each series, which show what a bare heading holds. None is from a period that is claimed."""
    claimed = {period[:4] for time in candidates[0].said.times for period in (time.first, time.last)}
    shown = (
        [
            f"{round(point.value, 2):.12g}"
            for period, point in each.series.line.points.items()
            if claimed and period[:4] not in claimed
        ][:2]
        for each in candidates
    )
    return "; ".join(f"{number}: {', '.join(own)}" for number, own in enumerate(shown, 1) if own)


def needs_a_sign(plan: Plan, candidate: FoundSeries) -> bool:
    """Whether code cannot tell which way it goes. "More" may go either way before a word that the series lacks."""
    return plan.operation in _SIGNED and (not plan.sign or candidate.qualified)


def _listed(candidate: FoundSeries) -> str:
    """Its labels, less totals, codes that the title explains, and the country, which code has matched already."""
    series = candidate.series
    labels = [
        label
        for dimension, at, label in zip(series.table.dimensions, series.at, series.labels, strict=True)
        if not dimension.countries and (is_measure(dimension) or at not in wholes(dimension))
        if not (series.table.title and len(dimension.labels) == 1 and label.isupper())
        if not (dimension.follows and label.isdecimal())
    ]
    return ", ".join(filter(None, dict.fromkeys(labels)))[: 2 * _LONGEST]
