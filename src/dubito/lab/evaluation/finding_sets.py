"""Public sets as claims with evidence and an expected finding. Each is parted by a hash of the claim."""

import json
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from dubito.errors import InputError
from dubito.lab.datasets import locate
from dubito.lab.training.answers import read_lines
from dubito.lab.training.verdicts import WRITTEN, Known, Truth

Part = Literal["dev", "test"]
Rows = list[dict[str, Any]]

HELD_OUT = Path(__file__).with_name("reading_cases.jsonl")
"""Hard claims that nothing is tuned or fitted on: invented, model-written and model-labelled."""

_AVERITEC: dict[str, Truth] = {"Supported": "true", "Refuted": "false"}
_FEVER: dict[str, Truth] = {"SUPPORTS": "true", "REFUTES": "false", "NOT ENOUGH INFO": "cannot-tell"}


def _averitec(rows: Rows) -> Iterator[Known]:
    """Schlichtkrull, Guo and Vlachos 2023. An answer often makes sense only after its question."""
    for row in (row for row in rows if row["label"] in _AVERITEC):
        evidence = [
            f"{asked['question'].strip().rstrip('?')}? {answer['answer']}{f'. {why}' if why else ''}"
            for asked in row["questions"]
            for answer in asked["answers"]
            for why in [answer.get("boolean_explanation")]
        ]
        expected = _AVERITEC[row["label"]]
        yield Known(claim=row["claim"], speaker=row.get("speaker"), language="en", evidence=evidence, expected=expected)


def _fever(rows: Rows) -> Iterator[Known]:
    """Scaiella and others 2024. A sentence says "he" or "the film", so its page's title leads it."""
    for row in rows:
        evidence = [f"{page.replace('_', ' ')}: {text}" for page, _, text in row["evidence"]]
        yield Known(claim=row["claim"], language="it", evidence=evidence, expected=_FEVER[row["label"]])


def _factcheck_bench(rows: Rows) -> Iterator[Known]:
    """Wang and others 2024: each claim with only those of its passages that people marked irrelevant."""
    irrelevant: dict[str, list[str]] = {}
    for row in (row for row in rows if row["stance"] == "irrelevant"):
        irrelevant.setdefault(row["claim"], []).append(row["evidence"])
    for claim, evidence in irrelevant.items():
        yield Known(claim=claim, language="en", evidence=evidence, expected="cannot-tell")


SETS: dict[str, tuple[str, Callable[[Rows], Iterator[Known]]]] = {
    "averitec": ("train.jsonl", _averitec),
    "fever-it": ("it.jsonl", _fever),
    "factcheck-bench": ("stance.jsonl", _factcheck_bench),
}


def named(spec: str, data: Path | None, part: Part) -> list[Known]:
    """The cases of a set, or of "SET:N" the first N."""
    name, _, count = spec.partition(":")
    if name not in ("reading", *SETS) or (count and not (count.isdecimal() and int(count))):
        raise InputError(f"There is no set {spec!r}. Give reading, {', '.join(SETS)}, or one of them and :N.")
    own = HELD_OUT if part == "test" else WRITTEN
    cases = read_lines(own, Known) if name == "reading" else _half(name, locate(name, data), part)
    return cases[: int(count) if count else None]


def _half(name: str, folder: Path, part: Part) -> list[Known]:
    """One half of a set, shuffled, with its labels in turn, so that any first so many are balanced."""
    file, read = SETS[name]
    try:
        with (folder / file).open(encoding="utf-8") as lines:
            cases = list(read([json.loads(line) for line in lines if line.strip()]))
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"Cannot read {name} from {folder / file} ({error}). Check --data.") from error
    labelled: dict[Truth, list[Known]] = {}
    for case in sorted(cases, key=_hash):
        if _hash(case) % 2 == (part == "test"):
            labelled.setdefault(case.expected, []).append(case)
    return [case for turn in zip(*labelled.values(), strict=False) for case in turn]


def _hash(case: Known) -> int:
    return zlib.crc32(case.claim.encode())
