"""How well triage agrees with labelled claims."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.ingest.lists.claims import read_claims
from dubito.lab.datasets import x_fact_rows
from dubito.lab.evaluation.statistics import interval
from dubito.records import Category, ClaimInput, Failure
from dubito.text.words import words
from dubito.triage import triage

_SETS = {"in domain": "in_domain.tsv", "out of domain": "out_of_domain.tsv"}
Labelled = tuple[ClaimInput, Category]


class Triaged(NamedTuple):
    expected: Category
    found: Category


def italian_sets(folder: Path) -> dict[str, list[Labelled]]:
    """Valer et al.'s 350 claims. They were labelled by their text alone, so speakers and dates are left out."""
    sets = {}
    for name, file in _SETS.items():
        kept = [row for row in x_fact_rows(folder / file) if "complicated" not in row["label"].lower()]
        sets[name] = [(ClaimInput(claim=row["claim"]), _category(row["ambiguity"], file)) for row in kept]
    return sets


def own_set(path: Path) -> list[Labelled]:
    """A claim file of any format with a column `category`."""
    labelled = []
    for row in read_claims(path, {"id": "category"}):
        if isinstance(row, Failure):
            raise InputError(f"{path}: {row.error}")
        labelled.append((row, _category(str(row.id or ""), f"{path}, at {row.claim[:40]!r}")))
    return labelled


def _category(label: str, place: str) -> Category:
    try:
        return Category("-".join(words(label)))
    except ValueError:
        raise InputError(f"{place}: {label[:40]!r} is no category. Use one of {', '.join(Category)}.") from None


def run(checker: Checker, labelled: Sequence[Labelled]) -> list[Triaged]:
    """Triage of each claim, its language detected as it would be for a user."""
    return [Triaged(label, triage(checker.prepare(row), checker.models.spotting).category) for row, label in labelled]


def class_scores(outcomes: Sequence[Triaged]) -> dict[str, dict[str, float]]:
    """For each class that is expected or found: how often each, with precision, recall and F1."""
    expected, found = Counter(each.expected for each in outcomes), Counter(each.found for each in outcomes)
    right = Counter(each.found for each in outcomes if each.found == each.expected)
    return {
        category.value: {
            "expected": expected[category],
            "found": found[category],
            "precision": right[category] / (found[category] or 1),
            "recall": right[category] / (expected[category] or 1),
            "f1": 2 * right[category] / (expected[category] + found[category]),
        }
        for category in Category
        if expected[category] or found[category]
    }


def macro_f1(outcomes: Sequence[Triaged]) -> float:
    return fmean(scores["f1"] for scores in class_scores(outcomes).values())


def macro_f1_of_labelled(outcomes: Sequence[Triaged]) -> float:
    """Over the classes that occur among the labels."""
    return fmean(scores["f1"] for scores in class_scores(outcomes).values() if scores["expected"])


def clear_flagged(outcomes: Sequence[Triaged]) -> float:
    """The share of claims without ambiguity that are given one."""
    return fmean([each.found != Category.NONE for each in outcomes if each.expected == Category.NONE] or [0])


def summarise(outcomes: Sequence[Triaged]) -> dict[str, Any]:
    """The headline figures with their 95% bootstrap intervals, and the scores by class."""
    headline = {each.__name__: interval(outcomes, each) for each in (macro_f1, macro_f1_of_labelled, clear_flagged)}
    return {"claims": len(outcomes), **headline, "classes": class_scores(outcomes)}
