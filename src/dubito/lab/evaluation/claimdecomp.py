"""ClaimDecomp (Chen, Sriram, Choi and Durrett 2022): complex claims, their subquestions and articles."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dubito.lab.datasets import reading
from dubito.records import Answer, ClaimInput, Label

_LABELS = {"pants-fire": "pants-on-fire", "barely-true": "mostly-false"}
_ANSWERS: dict[str, Answer] = {"yes": "yes", "no": "no"}
_HEADING = re.compile(r"^\W*our (ruling|rating)\b|(?-i:\bOur (ruling|rating)\b)", re.IGNORECASE)
_RATING = re.compile(r"\bwe (rate|rule)\b", re.IGNORECASE)
_VENUE = re.compile(r"stated on (?P<date>\w+ \d+, \d{4})\s*(?P<venue>.*?)[.:\s]*$")


@dataclass(frozen=True)
class GoldQuestion:
    """An annotator's question. The answer is None in the training split, and "unknown" for their "n/a"."""

    text: str
    answer: Answer | None


@dataclass(frozen=True)
class GoldClaim:
    """A claim with each annotator's questions. `given.evidence` is its article less the ruling."""

    given: ClaimInput
    label: Label | None
    annotations: list[list[GoldQuestion]]
    justification: list[str]

    @property
    def questions(self) -> list[GoldQuestion]:
        """All annotators' questions."""
        return [question for questions in self.annotations for question in questions]


def states_ruling(text: str) -> bool:
    """Whether a paragraph or sentence gives PolitiFact's rating away."""
    return bool(_HEADING.search(text) or _RATING.search(text))


def cut_ruling(paragraphs: Iterable[str]) -> list[str]:
    """An article up to its "Our ruling" heading, less any paragraph that says "We rate"."""
    kept = []
    for paragraph in paragraphs:
        if _HEADING.search(paragraph):
            break
        if not states_ruling(paragraph):
            kept.append(paragraph)
    return kept


def load(folder: Path, split: str = "dev") -> list[GoldClaim]:
    """The claims of `dev` or `train`."""
    with reading(folder / f"{split}.jsonl") as lines:
        return [_example(json.loads(line)) for line in lines if line.strip()]


def _example(row: dict[str, Any]) -> GoldClaim:
    said = _VENUE.match(row.get("venue") or "")
    given = ClaimInput(
        id=str(row["example_id"]),
        claim=row["claim"],
        speaker=row.get("person"),
        date=said["date"] if said else None,
        venue=(said["venue"] or None) if said else None,
        language="en",
        evidence=cut_ruling(row.get("full_article") or []),
    )
    label = Label(_LABELS.get(row["label"], row["label"])) if row.get("label") else None
    return GoldClaim(given, label, [_questions(each) for each in row["annotations"]], row.get("justification") or [])


def _questions(annotation: dict[str, Any]) -> list[GoldQuestion]:
    answers = [_ANSWERS.get(answer.strip().lower(), "unknown") for answer in annotation.get("answers") or []]
    return [
        GoldQuestion(text.strip(), answers[place] if place < len(answers) else None)
        for place, text in enumerate(annotation["questions"])
        if text.strip()
    ]
