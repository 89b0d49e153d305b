"""Dubito's own cases for the verdict, written as near pairs.

A family is some sources and some claims. Its versions `a` and `b` differ in the sources marked `only`, which hold the
deciding fact, so nothing but that fact can tell a claim's two findings apart.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from dubito.lab.datasets import digest
from dubito.records import Answer, Claim, Kind, Paragraph, Record
from dubito.records.evidence import GIVEN
from dubito.records.results import Conclusion

FOLDER = Path(__file__).with_name("verdicts")

Version = Literal["a", "b"]


@dataclass(frozen=True)
class Lesson:
    """A claim, its evidence, and what they come to. Lessons of one `group` are never parted to validate a fit.

    `deciding` holds the texts of the paragraphs that a fact-checker would quote, and `harms` says that the claim
    accuses a named person. Either is None where the set does not say.
    """

    claim: Claim
    paragraphs: tuple[Paragraph, ...]
    conclusion: Conclusion
    set_name: str
    group: str
    deciding: tuple[str, ...] | None = None
    harms: bool | None = None


class _Source(Record):
    text: str
    source: str | None = None
    date: dt.date | None = None
    only: Version | None = None


class _Judged(Record):
    finding: Conclusion
    deciding: list[int]


class _Question(Record):
    statement: str
    kind: Kind
    weight: float
    a: Answer
    b: Answer


class _Claim(Record):
    claim: str
    speaker: str | None = None
    date: dt.date | None = None
    harms: bool = False
    a: _Judged
    b: _Judged
    questions: tuple[_Question, ...] = ()


class _Family(Record):
    language: str
    sources: list[_Source]
    claims: list[_Claim]

    def lessons(self, set_name: str) -> Iterator[Lesson]:
        """Users' evidence often has no source or date, so two families in three are shown without."""
        group = self.claims[0].claim
        named = digest(group) % 3 == 0
        for version in ("a", "b"):
            paragraphs = tuple(
                Paragraph(source=f"https://{each.source}" if shown else GIVEN, paragraph=at, text=each.text, date=date)
                for at, each in enumerate(self.sources)
                for shown, date in [(named and each.source, each.date if named else None)]
                if each.only in (None, version)
            )
            for each in self.claims:
                claim = Claim(text=each.claim, language=self.language, speaker=each.speaker, date=each.date)
                judged: _Judged = getattr(each, version)
                deciding = tuple(self.sources[at].text for at in judged.deciding)
                yield Lesson(claim, paragraphs, judged.finding, set_name, group, deciding, each.harms)


def own_lessons() -> list[Lesson]:
    """Every claim of every family, in both versions. Those that share their evidence stand together."""
    return [
        lesson
        for path in sorted(FOLDER.glob("*.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
        for lesson in _Family.model_validate_json(line).lessons(path.stem)
    ]


def swapped(lessons: list[Lesson], claims: list[Claim]) -> list[Lesson]:
    """Claims beside the evidence on others, so that the model's memory of them cannot decide."""
    return [
        replace(lesson, claim=claim, conclusion="not-enough-evidence", set_name="swapped", deciding=(), harms=None)
        for lesson, claim in zip(lessons, claims, strict=False)
    ]
