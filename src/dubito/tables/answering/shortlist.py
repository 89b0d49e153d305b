"""The few series of a table that could answer a statement."""

from collections.abc import Sequence

from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.answering.finding import Search
from dubito.tables.answering.planning import Planner
from dubito.tables.arithmetic.series import is_measure

_OPTIONS, _RIVALS = 6, 3
# Below this cosine, a series that shares no word with the statement is not put to the model.
_RELATED = 0.2
# From this one, a series is near enough to the statement's other words to be offered beside one that shares a word.
_RIVAL = 0.3
# With more words than this that its series lacks, a statement says something else as well.
_MOST_UNEXPLAINED = 4


def possible(search: Search) -> list[FoundSeries]:
    """Those that pass every check of code, and have the most of the statement's words."""
    return _fitting(search, best=True)


def _fitting(search: Search, *, best: bool) -> list[FoundSeries]:
    found = [FoundSeries(search, series) for series in ([] if search.unknown_names else search.series())]
    found = [each for each in found if each.leads and each.same_group]
    most = max((each.covered for each in found), default=0)
    found = [each for each in found if (each.covered == most) == best and len(each.unexplained) <= _MOST_UNEXPLAINED]
    rates = [each for each in found if each.is_rate or each.series.unit.per]
    if rates and _asks_for_a_rate(rates[0]):
        found = rates
    elif len(rates) < len(found) and search.said.cues("counts"):
        found = [each for each in found if each not in rates]
    found.sort(key=lambda each: each in rates)
    return [each for each in found if each.in_its_unit and Planner(each).plans()]


def _asks_for_a_rate(rate: FoundSeries) -> bool:
    """It says so, or gives a level in per cent."""
    levels = [figure for plan in Planner(rate).plans() for _, figure in plan.levels]
    levels += [plan.figure for plan in Planner(rate).plans() if plan.operation == "mean" and plan.figure]
    return bool(rate.search.said.cues("rate_words")) or any(figure.unit == "%" for figure in levels)


def exact(candidates: Sequence[FoundSeries]) -> list[FoundSeries]:
    """Those with the statement's own words, or only those that it spells to the letter if there are any."""
    found = [each for each in candidates if each.exact]
    return sorted([each for each in found if each.literal] or found, key=lambda each: not each.is_rate)[:_OPTIONS]


def related(candidates: Sequence[FoundSeries]) -> list[FoundSeries]:
    """Those that share a word with the statement or are near it in meaning, then their rivals."""
    search = candidates[0].search
    asked, title, *vectors = search.embedder.embed([search.topic, search.table.name, *map(_measure, candidates)])
    found = [
        each
        for each, vector in zip(candidates, vectors, strict=True)
        if max(vector @ asked, title @ asked) >= _RELATED
        or len(each.unexplained) < max(len(search.said.topic.split()), 1)
        or search.abbreviates(_measure(each))
    ][:_OPTIONS]
    return found + _rivals(found[0]) if found else []


def _rivals(first: FoundSeries) -> list[FoundSeries]:
    """A heading may share a word with a statement by chance, while another says the rest of it in other words."""
    search = first.search
    others = _fitting(search, best=False) if first.covered and first.unexplained else []
    if not others:
        return []
    rest = " ".join(word for term, word in search.said.subject.items() if term in first.unexplained)
    asked, *vectors = search.embedder.embed([rest, *map(_measure, others)])
    near = sorted(zip((float(vector @ asked) for vector in vectors), range(len(others)), strict=True), reverse=True)
    return [others[at] for cosine, at in near[:_RIVALS] if cosine >= _RIVAL]


def _measure(candidate: FoundSeries) -> str:
    """The labels that say what is counted."""
    labels = zip(candidate.series.table.dimensions, candidate.series.labels, strict=True)
    return " ".join(label for each, label in labels if is_measure(each) or not each.countries) or "-"
