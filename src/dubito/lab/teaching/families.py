"""Dubito's own cases for the verdict, written as near pairs.

A family is some sources and some claims. Its versions `a` and `b` differ in the sources marked `only`, which hold the
deciding fact, so nothing but that fact can tell a claim's two findings apart. The `deciding` sources teach
the reader what to cite. The files also mark the claims that `harms` applies to, and give some claims' `questions`,
which no fit reads.

A family's `drills` are further claims on the same sources. Only the reader's adapter learns from them, because it
needs many more cases than a linear fit can use.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from dubito.lab.datasets import digest
from dubito.records import Claim, Paragraph, Record
from dubito.records.evidence import GIVEN
from dubito.records.results import Conclusion

FOLDER = Path(__file__).with_name("verdicts")

_ONE_ASIDE_IN = 7

Version = Literal["a", "b"]


@dataclass(frozen=True)
class Lesson:
    """A claim, its evidence, and what they come to. Lessons of one `group` are never parted to validate a fit."""

    claim: Claim
    paragraphs: tuple[Paragraph, ...]
    conclusion: Conclusion
    set_name: str
    group: str
    deciding: tuple[int, ...] = ()
    """The numbers of the paragraphs that show the conclusion, where they are known."""

    @property
    def set_aside(self) -> bool:
        """Whether the reader's adapter is kept from it, so that it can show how far to trust the adapter."""
        return digest(self.group) % _ONE_ASIDE_IN == 0


class _Source(Record):
    text: str
    source: str | None = None
    date: dt.date | None = None
    only: Version | None = None


class _Judged(Record):
    finding: Conclusion
    deciding: tuple[int, ...] = ()


class _Claim(Record):
    claim: str
    speaker: str | None = None
    date: dt.date | None = None
    a: _Judged
    b: _Judged


class _Family(Record):
    language: str
    sources: list[_Source]
    claims: list[_Claim]
    drills: tuple[_Claim, ...] = ()

    def lessons(self, set_name: str, claims: Sequence[_Claim]) -> Iterator[Lesson]:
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
            for each in claims:
                claim = Claim(text=each.claim, language=self.language, speaker=each.speaker, date=each.date)
                judged = getattr(each, version)
                yield Lesson(claim, paragraphs, judged.finding, set_name, group, judged.deciding)


def own_lessons(*, drills: bool = False) -> list[Lesson]:
    """Each family's claims, or else its drills, in both versions. Those that share their evidence stand together."""
    return [
        lesson
        for path in sorted(FOLDER.glob("*.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
        for family in [_Family.model_validate_json(line)]
        for lesson in family.lessons(path.stem, family.drills if drills else family.claims)
    ]


def notes_swapped(own: list[Lesson]) -> list[Lesson]:
    """Notes can refute a claim in none of its words, so those on another claim must be seen not to."""
    return swapped(*with_other_claims(own, "research-notes"))


def with_other_claims(own: Sequence[Lesson], sets: str) -> tuple[list[Lesson], list[Claim]]:
    """A lesson of each family in the sets whose names begin so, and for each another one's claim."""
    lessons = list({lesson.group: lesson for lesson in own if lesson.set_name.startswith(sets)}.values())
    return lessons, [lesson.claim for lesson in lessons[len(lessons) // 2 :] + lessons[: len(lessons) // 2]]


def swapped(lessons: list[Lesson], claims: list[Claim]) -> list[Lesson]:
    """Claims beside the evidence on others, so that the model's memory of them cannot decide."""
    return [
        replace(lesson, claim=claim, conclusion="not-enough-evidence", set_name="swapped", deciding=())
        for lesson, claim in zip(lessons, claims, strict=False)
    ]
