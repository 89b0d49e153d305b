"""A sheet on which people match written questions to the references, and its score when it returns."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from dubito.errors import InputError
from dubito.ingest.files import decode, read_bytes, replacing
from dubito.lab.evaluation.questions.judge import agreement, judge, recalled
from dubito.lab.evaluation.questions.recall import Marks, Task, Written, recall
from dubito.models.protocols import Embedder
from dubito.publish.tables import write_csv
from dubito.records import Kind, Record

HEADER = ["system", "id", "claim", "reference", "kind", "written", "match"]
_NUMBERED = re.compile(r"^\d+\. (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class SheetRow:
    """Which written questions, counted from 1, ask what a reference asks."""

    system: str
    id: str
    reference: str
    kind: Kind
    written: Sequence[str]
    matches: Sequence[int]


class _Labelled(Record):
    """A claim's judgements without ClaimDecomp's text, which is not ours to ship."""

    id: str
    written: list[str]
    references: list[tuple[Kind, list[int]]]


def export(path: Path, tasks: Sequence[Task], written: dict[str, list[Written]]) -> None:
    """One row for each reference question. The reader fills in `match`, and corrects `kind`."""
    rows = [
        [system, task.id, task.claim.text, reference, kind, _numbered(own.questions), ""]
        for system, results in written.items()
        for task, own in zip(tasks, results, strict=True)
        for reference, kind in zip(task.references, task.kinds, strict=True)
    ]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as out:
        write_csv(HEADER, rows, out)


def _numbered(questions: Sequence[str]) -> str:
    return "\n".join(f"{number}. {text}" for number, text in enumerate(questions, 1))


def _judgement(row: dict[str, str], place: str) -> SheetRow:
    written, kind = _NUMBERED.findall(row["written"]), row["kind"].strip().lower()
    numbers = re.split(r"[\s,;.]+", row["match"].strip())
    if not all(number.isdecimal() and int(number) <= len(written) for number in numbers):
        raise InputError(f"{place} has {row['match'][:20]!r} under match. Write numbers up to {len(written)}, or 0.")
    if kind not in ("literal", "implied"):
        raise InputError(f"{place} has {kind[:20]!r} under kind. Write literal or implied.")
    matches = [int(number) for number in numbers if int(number)]
    return SheetRow(
        row["system"], row["id"], row["reference"], "literal" if kind == "literal" else "implied", written, matches
    )


def read(path: Path) -> list[SheetRow]:
    """The rows that have been judged."""
    text = decode(read_bytes(path), str(path))
    separator = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.DictReader(io.StringIO(text), delimiter=separator, restval="")
    if missing := [name for name in HEADER if name not in (rows.fieldnames or [])]:
        raise InputError(
            f"{path} has no column {missing[0]!r}. Give a CSV file made by `dubito eval questions --sheet`."
        )
    judged = [_judgement(row, f"Row {number} of {path}") for number, row in enumerate(rows, 2) if row["match"].strip()]
    if not judged:
        raise InputError(f"No row of {path} is judged. Under match, write the matching question's number, or 0.")
    return judged


def shipped(tasks: Sequence[Task]) -> list[SheetRow]:
    """The model-labelled judgements of the default decomposer's questions."""
    by_id = {task.id: task for task in tasks}
    lines = (files(__package__) / "question_labels.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        SheetRow("default", row.id, reference, kind, row.written, matches)
        for row in map(_Labelled.model_validate_json, lines)
        if row.id in by_id
        for reference, (kind, matches) in zip(by_id[row.id].references, row.references, strict=True)
    ]


def score(judgements: Sequence[SheetRow], embedder: Embedder) -> dict[str, dict[str, Any]]:
    """Each system's recall as read, and how well the automatic judge agrees with the reader."""
    claims: dict[str, list[Marks]] = {}
    pairs: dict[str, list[tuple[bool, bool]]] = {}
    ordered = sorted(judgements, key=lambda row: (row.system, row.id, row.written))
    for (system, _, written), group in groupby(ordered, lambda row: (row.system, row.id, row.written)):
        rows = list(group)
        marked = np.array([[number + 1 in row.matches for number in range(len(written))] for row in rows], bool)
        automatic = judge([row.reference for row in rows], written, embedder)
        claims.setdefault(system, []).append([(row.kind, hit) for row, hit in zip(rows, recalled(marked), strict=True)])
        pairs.setdefault(system, []).extend(zip(marked.ravel().tolist(), automatic.ravel().tolist(), strict=True))
    return {
        system: {"claims": len(marks), **recall(marks)}
        | {"judge": agreement([pair[0] for pair in pairs[system]], [pair[1] for pair in pairs[system]])}
        for system, marks in claims.items()
    }
