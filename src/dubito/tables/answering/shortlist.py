"""The few series of a table that could answer a statement."""

from collections.abc import Sequence

from dubito.tables.answering.candidates import FoundSeries
from dubito.tables.answering.finding import OPTIONS, Search
from dubito.tables.answering.planning import Planner
from dubito.tables.answering.remarks import Remarks

_RIVALS = 2
# Below this cosine, a table that shares no word with the statement is not put to the model.
_RELATED = 0.2
# With more words than this that its series lacks, a statement says something else as well.
_MOST_UNEXPLAINED = 4


def possible(search: Search) -> list[FoundSeries]:
    """Those that pass every check of code, and have the most of the statement's words.

    A heading may share a word by chance. So where words are left over, the next best series follow as rivals.
    """
    found = [FoundSeries(search, series) for series in ([] if search.unknown_names else search.series())]
    found = [each for each in found if each.has_its_names and each.leads and each.same_group]
    most = max((each.covered for each in found), default=0)
    best = _fitting([each for each in found if each.covered == most])
    if not best or best[0].unexplained <= best[0].abbreviated:
        return best
    return best + _fitting([each for each in found if each.covered < most])[:_RIVALS]


def _fitting(found: list[FoundSeries]) -> list[FoundSeries]:
    """Counts come before rates, and a statement that asks for the one is not given the other."""
    found = [each for each in found if len(each.unexplained) <= _MOST_UNEXPLAINED]
    rates = [each for each in found if each.is_rate or each.series.unit.per]
    counts = [each for each in found if each not in rates]
    if rates and _asks_for_a_rate(rates[0]):
        # A bare heading may be a rate's too.
        counts = [each for each in counts if each.may_be_rate]
    elif counts and counts[0].search.said.cues("counts"):
        rates = []
    return [each for each in counts + rates if each.in_its_unit and not each.is_no_count and Planner(each).plans()]


def _asks_for_a_rate(rate: FoundSeries) -> bool:
    """It says so, or gives a level in per cent."""
    plans = Planner(rate).plans()
    levels = [figure for plan in plans for _, figure in plan.levels]
    levels += [plan.figure for plan in plans if plan.operation == "mean" and plan.figure]
    return bool(rate.search.said.cues("rate_words")) or any(figure.unit == "%" for figure in levels)


def exact(candidates: Sequence[FoundSeries]) -> list[FoundSeries]:
    """Those with the statement's own words, or only those that it spells to the letter if there are any."""
    found = [each for each in candidates if each.exact]
    if len(found) > 1:  # "Divorces" are not "Divorces (per 1,000)", where a table has both.
        found = [each for each in found if not Remarks(each.series, each.search.said).makes_it("unsaid")] or found
    return sorted([each for each in found if each.literal] or found, key=lambda each: not each.is_rate)[:OPTIONS]


def related(candidates: Sequence[FoundSeries]) -> Sequence[FoundSeries]:
    """The first few, if one shares a word with the statement or is near it in meaning."""
    search, found = candidates[0].search, candidates[:OPTIONS]
    if any(each.covered or len(each.unexplained) < max(len(search.said.topic.split()), 1) for each in found):
        return found
    texts = [search.table.name, *(label for each in found for label in each.series.labels if label)]
    asked, *vectors = search.embedder.embed([search.topic, *dict.fromkeys(texts)])
    return found if max(vector @ asked for vector in vectors) >= _RELATED else []
