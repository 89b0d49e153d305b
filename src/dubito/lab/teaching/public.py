"""Lessons from public sets whose terms allow it. Only dev halves are fitted on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from dubito.lab.datasets import Rows, digest, read_rows
from dubito.lab.teaching.families import Lesson, swapped, with_other_claims
from dubito.lab.teaching.labelled import paragraphs
from dubito.records import Claim
from dubito.records.results import Conclusion

Case = TypeVar("Case")

_LABELS: dict[str, Conclusion] = {
    "SUPPORTS": "supported",
    "REFUTES": "refuted",
    "NOT ENOUGH INFO": "not-enough-evidence",
}
_STANCES: dict[str, Conclusion] = {"refute": "refuted", "completely-support": "supported"}
_DISTRACTORS = 2


def _lesson(
    name: str, claim: str, texts: Sequence[str], conclusion: Conclusion, group: str, language: str = "en"
) -> Lesson:
    return Lesson(Claim(text=claim, language=language), paragraphs(list(texts)), conclusion, name, group)


def _fever(rows: Rows) -> Iterator[Lesson]:
    """Scaiella and others 2024. A sentence says "he" or "the film", so its page's title leads it."""
    for row in rows:
        texts = [f"{page.replace('_', ' ')}: {text}" for page, _, text in row["evidence"]]
        yield _lesson("fever-it", row["claim"], texts, _LABELS[row["label"]], row["claim"], "it")


def _fool_me_twice(rows: Rows) -> Iterator[Lesson]:
    """Eisenschlos and others 2021: the deciding sentences among others of the same page."""
    for row in rows:
        gold, page = [each["text"] for each in row["gold_evidence"]], row["wikipedia_page"]
        others = [each["text"] for each in row["retrieved_evidence"] if each["text"] not in gold][:_DISTRACTORS]
        first, *rest = sorted(gold + others, key=digest)
        lesson = _lesson("fool-me-twice", row["text"], [f"{page}: {first}", *rest], _LABELS[row["label"]], page)
        marked = zip(lesson.paragraphs, [first, *rest], strict=False)
        yield replace(lesson, deciding=tuple(paragraph.paragraph for paragraph, text in marked if text in gold))


def _factcheck_bench(rows: Rows) -> Iterator[Lesson]:
    """Wang and others 2024: a passage that decides the claim, or one from the same search that does not."""
    for claim, group in groupby(rows, key=lambda row: str(row["claim"])):
        found = {row["stance"]: row["evidence"] for row in sorted(group, key=lambda row: -len(row["evidence"]))}
        for stance, conclusion in _STANCES.items():
            if stance in found:
                yield _lesson("factcheck-bench", claim, [found[stance]], conclusion, claim)
        if "irrelevant" in found:
            yield _lesson("factcheck-bench", claim, [found["irrelevant"]], "not-enough-evidence", claim)


def _factcg(rows: Rows) -> Iterator[Lesson]:
    """Lei and others 2025. Where a claim is unsupported, a fact that it needs is missing."""
    for row in rows:
        conclusion: Conclusion = "supported" if row["supported"] else "not-enough-evidence"
        yield _lesson("factcg", row["claim"], [row["document"]], conclusion, row["claim"])


SETS: dict[str, tuple[str, Callable[[Rows], Iterator[Lesson]]]] = {
    "fever-it": ("it.jsonl", _fever),
    "fool-me-twice": ("dev.jsonl", _fool_me_twice),
    "factcheck-bench": ("stance.jsonl", _factcheck_bench),
    "factcg": ("documents.jsonl", _factcg),
}


def in_turn(cases: Iterable[Case], text: Callable[[Case], str], label: Callable[[Case], str]) -> list[Case]:
    """Shuffled by a hash of their text, with their labels in turn, so that any first so many are balanced."""
    labelled: dict[str, list[Case]] = {}
    for case in sorted(cases, key=lambda case: digest(text(case))):
        labelled.setdefault(label(case), []).append(case)
    return [case for turn in zip(*labelled.values(), strict=False) for case in turn]


def lessons(name: str, data: Path | None, part: str = "dev") -> list[Lesson]:
    """One half of a set."""
    file, read = SETS[name]
    half = [each for each in read(read_rows(name, file, data)) if digest(each.group) % 2 == (part == "test")]
    return in_turn(half, lambda each: each.claim.text, lambda each: each.conclusion)


def with_real_claims(own: Sequence[Lesson], real: Sequence[Lesson]) -> list[Lesson]:
    """Each set of search results with a claim from elsewhere, which the model may remember as true or false."""
    searches, others = with_other_claims(own, "web")
    known = [lesson.claim for lesson in real if lesson.conclusion != "not-enough-evidence"]
    return swapped(searches, sorted(others, key=lambda claim: digest(claim.text))[::2] + known[:: _DISTRACTORS + 1])
