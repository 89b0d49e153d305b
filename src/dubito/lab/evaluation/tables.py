"""Claims about tables: how many are right, how many on the wrong side, and whether each figure is accounted for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, Field, field_validator

from dubito.checker import Checker
from dubito.ingest.documents.evidence import read_evidence
from dubito.lab.evaluation.verdicts import findings
from dubito.lab.teaching.labelled import Truth, truth
from dubito.progress import track
from dubito.records import Record, Result

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


class TableCase(Record):
    """A claim, the files that it is checked against, and what it should get."""

    claim: str
    files: list[str] = Field(validation_alias=AliasChoices("files", "file"))
    expected: Truth | Literal["not true", "not false"]
    title: str | None = None
    date: str | None = None

    @field_validator("files", mode="before")
    @classmethod
    def _one_or_several(cls, files: Any) -> Any:
        return [files] if isinstance(files, str) else files


@dataclass(frozen=True)
class Checked:
    """A case and its result."""

    case: TableCase
    result: Result

    @property
    def found(self) -> findings.Found:
        """As the other benchmarks score a finding. "Not true" is met by any finding but true."""
        verdict, expected = self.result.verdict, self.case.expected
        said = truth(verdict.finding if verdict else None)
        if expected in ("not true", "not false"):
            expected = "cannot-tell" if expected == f"not {said}" else said
        return findings.Found(expected, said, verdict.confidence if verdict else 0)


def run(checker: Checker, cases: Sequence[TableCase], folders: Sequence[Path]) -> list[Checked]:
    """Check each case against its own files alone, which lie in any of `folders`."""
    checked = []
    for case in track(cases, "Checking"):
        paths = [next((at / name for at in folders if (at / name).exists()), folders[0] / name) for name in case.files]
        checker.documents, checker.skipped = read_evidence(paths, [case.title or ""])
        checked.append(Checked(case, checker.check(case.claim, date=case.date)))
    return checked


def _value(figure: str, language: str) -> float:
    grouping, mark = (".", ",") if language == "it" else (",", ".")
    return float(re.match(r"\d+(\.\d+)?", figure.replace(grouping, "").replace(mark, "."))[0])  # type: ignore[index]


def unaccounted(result: Result) -> Iterator[str]:
    """The figures of a reason that are not in the claim, in a label, in a cited cell, or in a sum written out."""
    workings = [question.working for question in result.questions if question.working]
    cells = [cell for working in workings for cell in working.cells]
    said = [result.claim, *(question.text for question in result.questions)]
    said += [
        text for working in workings for text in (*working.sums, working.series, working.start, working.end) if text
    ]
    said += [text for cell in cells for text in (cell.series, cell.period, cell.shown or "")]
    said += [
        text for x in workings if x.excerpt for row in [*x.excerpt.rows, x.excerpt.notes] for text in row if not x.cells
    ]
    said += [quote.text for question in result.questions if not question.computed for quote in question.evidence]
    known = {figure for text in said for figure in _FIGURE.findall(text)}
    for figure in _FIGURE.findall(result.verdict.reason if result.verdict else ""):
        if figure not in known and all(
            abs(abs(cell.value) - _value(figure, result.language)) > 0.0051 for cell in cells
        ):
            yield figure


def summarise(checked: Sequence[Checked]) -> dict[str, Any]:
    """Every figure for one set."""
    uncovered = [each.found.said != "cannot-tell" for each in checked if each.case.expected == "cannot-tell"]
    decided = [each.found.right for each in checked if each.case.expected in ("true", "false")]
    return findings.summarise([each.found for each in checked]) | {
        "right_where_true_or_false": f"{sum(decided)} of {len(decided)}",
        "verdicts_where_uncovered": f"{sum(uncovered)} of {len(uncovered)}",
        "figures_unaccounted_for": sum(len(list(unaccounted(each.result))) for each in checked),
    }
