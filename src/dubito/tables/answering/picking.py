"""The language model's two picks, each from a set that code has narrowed, and each verified after."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dubito.models.language import LanguageModel, Prompt
from dubito.tables.answering.candidates import Candidate
from dubito.tables.arithmetic.operations import Plan
from dubito.tables.arithmetic.series import headings, is_measure, wholes

_SURE, _SURE_OF_OTHER_WORDS, _SAME_WORDS = 0.6, 0.7, 0.8
_LONGEST = 120
_SIGNS = {"higher": 1, "lower": -1, "flat": 0}
_SIGNED = ("change", "run", "comparison", "rank", "record")


@dataclass(frozen=True)
class Picker:
    """With no model, as in the quick profile, it picks nothing."""

    model: LanguageModel | None

    def series(self, candidates: Sequence[Candidate]) -> tuple[Candidate, float] | None:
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
        given = {"Table": title, "Series": [each or "Total" for each in listed], "Statement": text[:600]}
        reply = self.model.ask(Prompt.load(__package__, "series"), given, {"series": {"enum": numbers}})
        picked, same = candidates[int(reply["series"]) - 1], reply.chances["match"]["same"]
        # The model names what is counted far better than it judges a match, so code compares the words too.
        if picked.is_called(reply["counts"]):
            same = max(same, _SAME_WORDS)
        elif same < (_SURE if not picked.lacks(reply["counts"]) else _SURE_OF_OTHER_WORDS):
            return None
        sure = same * (reply.chances["series"][reply["series"]] if len(numbers) > 1 else 1)
        return (picked, sure) if sure >= _SURE else None

    def plan(self, candidate: Candidate, plans: Sequence[Plan]) -> Plan | None:
        """The operation and its direction."""
        if self.model is None:
            return None
        by_name = {str(plan.operation): plan for plan in plans}
        given = {"Measure": candidate.series.name[:_LONGEST], "Statement": candidate.said.text[:600]}
        narrowed = {"operation": {"enum": [*by_name, "other"]} if len(plans) > 1 else None}
        reply = self.model.ask(Prompt.load(__package__, "operation"), given, narrowed)
        plan = by_name.get(reply["operation"]) if len(plans) > 1 else plans[0]
        if plan is None or (len(plans) > 1 and reply.chances["operation"][reply["operation"]] < _SURE):
            return None
        if not needs_a_sign(plan, candidate):
            return plan
        sign = _SIGNS[reply["direction"]] * (reply.chances["direction"][reply["direction"]] >= _SURE)
        return replace(plan, sign=sign) if sign and plan.sign in (0, sign) else None


def needs_a_sign(plan: Plan, candidate: Candidate) -> bool:
    """Whether code cannot tell which way it goes. "More" may go either way before a word that the series lacks."""
    return plan.operation in _SIGNED and (not plan.sign or candidate.qualified)


def _listed(candidate: Candidate) -> str:
    """Its labels, less totals, codes that the title explains, and the country, which code has matched already."""
    series = candidate.series
    labels = [
        label
        for dimension, at, label in zip(series.table.dimensions, series.at, series.labels, strict=True)
        if not dimension.countries and (is_measure(dimension) or at not in wholes(dimension))
        if not (series.table.title and len(dimension.labels) == 1 and label.isupper())
    ]
    return ", ".join(filter(None, dict.fromkeys(labels)))[: 2 * _LONGEST]
