"""The sets on which findings are measured, as claims with evidence and an expected finding."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from dubito.errors import InputError
from dubito.lab.datasets import Rows, digest, read_rows
from dubito.lab.teaching import public
from dubito.lab.teaching.labelled import CLAIMS, KnownClaim, Truth, truth
from dubito.lab.training.lines import read_lines

Part = Literal["dev", "test"]

HELD_OUT = Path(__file__).with_name("reading_cases.jsonl")
"""Hard claims that nothing is tuned or fitted on: invented, model-written and model-labelled."""

_AVERITEC: dict[str, Truth] = {"Supported": "true", "Refuted": "false"}


def _annotated(rows: Rows) -> Iterator[KnownClaim]:
    """Schlichtkrull, Guo and Vlachos 2023. An answer often makes sense only after its question."""
    for row in (row for row in rows if row["label"] in _AVERITEC):
        evidence = [
            f"{asked['question'].strip().rstrip('?')}? {answer['answer']}{f'. {why}' if why else ''}"
            for asked in row["questions"]
            for answer in asked["answers"]
            for why in [answer.get("boolean_explanation")]
        ]
        about = {"claim": row["claim"], "speaker": row.get("speaker"), "language": "en"}
        yield KnownClaim(**about, evidence=evidence, expected=_AVERITEC[row["label"]])


def _searched(rows: Rows) -> Iterator[KnownClaim]:
    """The same authors' claims, each with the ten web sentences that HerO retrieved (Yoon and others 2024)."""
    for row in (row for row in rows if row["label"] in _AVERITEC):
        day = "-".join(part.zfill(2) for part in reversed(row["claim_date"].split("-"))) if row["claim_date"] else None
        about = {"id": row["id"], "claim": row["claim"], "speaker": row["speaker"], "date": day, "language": "en"}
        yield KnownClaim(**about, evidence=[each["text"] for each in row["evidence"]], expected=_AVERITEC[row["label"]])


def _swapped(cases: list[KnownClaim]) -> list[KnownClaim]:
    """Each claim with the evidence of the one half the set further on. A verdict can only come from memory."""
    others = cases[len(cases) // 2 :] + cases[: len(cases) // 2]
    return [
        case.model_copy(update={"evidence": other.evidence, "expected": "cannot-tell"})
        for case, other in zip(cases, others, strict=True)
    ]


def _averitec(data: Path | None, part: Part) -> list[KnownClaim]:
    annotated = _annotated(read_rows("averitec", "train.jsonl", data))
    cases = [case for case in annotated if digest(case.claim) % 2 == (part == "test")]
    return public.in_turn(cases, lambda case: case.claim, lambda case: case.expected)


def _web(data: Path | None, part: Part) -> list[KnownClaim]:
    """It has few true claims, and nothing may be fitted on it, so it is not parted."""
    cases = _searched(read_rows("averitec", "web.jsonl", data))
    return public.in_turn(cases, lambda case: case.claim, lambda case: case.expected)


def _public(name: str) -> Callable[[Path | None, Part], list[KnownClaim]]:
    return lambda data, part: [
        KnownClaim(
            claim=each.claim.text,
            language=each.claim.language,
            evidence=[paragraph.text for paragraph in each.paragraphs],
            expected=truth(each.conclusion),
        )
        for each in public.lessons(name, data, part)
    ]


SETS: dict[str, Callable[[Path | None, Part], list[KnownClaim]]] = {
    "reading": lambda data, part: read_lines(HELD_OUT if part == "test" else CLAIMS, KnownClaim),
    "averitec": _averitec,
    "web": _web,
    "web-swapped": lambda data, part: _swapped(_web(data, part)),
    **{name: _public(name) for name in public.SETS},
}


def named(spec: str, data: Path | None, part: Part) -> list[KnownClaim]:
    """The cases of a set, or of "SET:N" the first N."""
    name, _, count = spec.partition(":")
    if name not in SETS or (count and not (count.isdecimal() and int(count))):
        raise InputError(f"There is no set {spec!r}. Give {', '.join(SETS)}, or one of them and :N.")
    try:
        return SETS[name](data, part)[: int(count) if count else None]
    except KeyError as error:
        raise InputError(f"The rows of {name} lack the field {error}. Check --data.") from error
