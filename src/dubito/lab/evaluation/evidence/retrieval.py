"""Evidence F1: the top K sentences against the K that people marked."""

import random
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from dubito.check.questions.plain import whole
from dubito.checker import Checker
from dubito.lab.evaluation.statistics import estimate, mean
from dubito.lab.training.ranking import Marked
from dubito.progress import track
from dubito.records import ClaimInput
from dubito.records.evidence import given_paragraphs
from dubito.text.bm25 import bm25
from dubito.text.words import stems

Baseline = Literal["random", "bm25"]


def f1(ranked: Sequence[int], gold: Sequence[frozenset[int]]) -> float:
    """Against the set that it fits best, where there are alternatives. K is that set's size."""
    return max(2 * len(marked & set(top := ranked[: len(marked)])) / (len(marked) + len(top)) for marked in gold)


def baseline(given: ClaimInput, kind: Baseline) -> list[int]:
    """The paper's two rankings that use no model."""
    if kind == "random":
        return random.Random(f"baseline {given.claim}").sample(range(len(given.evidence)), len(given.evidence))
    language = given.language or "en"
    scores = bm25(stems(given.claim, language), [stems(text, language) for text in given.evidence])
    return list(np.argsort(-scores, kind="stable").tolist())


def retrieved(checker: Checker, example: Marked, ask: bool) -> list[int]:
    """The result's own `evidence`. With no questions, the paper's method tests the claim and its negation."""
    checker.top_k = max(map(len, example.gold))
    if ask:
        return [each.paragraph for each in checker.check(example.given).evidence]
    claim = checker.prepare(example.given)
    itself = [whole(claim)]
    dossier = checker.pipeline.dossier(claim, given_paragraphs(example.given.evidence))
    return [each.paragraph for each in checker.profile.ranking(dossier, itself, checker.top_k)]


def measure(checker: Checker, examples: Sequence[Marked], ask: bool) -> dict[str, Any]:
    """F1 of the checker's method beside the baselines."""
    scores = {
        checker.method: [f1(retrieved(checker, each, ask), each.gold) for each in track(examples, "Ranking")],
        "bm25": [f1(baseline(each.given, "bm25"), each.gold) for each in examples],
        "random": [f1(baseline(each.given, "random"), each.gold) for each in examples],
    }
    return {"claims": len(examples), **{f"f1_{name}": estimate(values, mean) for name, values in scores.items()}}
