"""Results as a file, in the format that its name asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from dubito.errors import InputError
from dubito.publish.output import output
from dubito.publish.report import checked_before, html, listed, markdown
from dubito.publish.tables import workbook, write_csv
from dubito.records import Failure, Result

Results = Sequence[Result | Failure]

_SUMMARY = [
    *("id", "claim", "language", "label", "basis", "confidence", "reason", "ambiguity", "ambiguity_reasons"),
    *("match_claim", "match_rating", "match_relation", "match_url", "questions", "quote", "quote_source"),
    *("warnings", "error", "finding", "speaker", "original", "worth"),
    *("times_said", "also_said_at", "already_checked", "recognised"),
]
_MATCHES = ["id", "claim", "relation", "rating", "label", "publisher", "url", "score"]
_EVIDENCE = ["id", "question", "answer", "text", "stance", "source", "page", "paragraph"]


def _id(result: Result | Failure) -> str | None:
    """As text, since a spreadsheet rounds long numbers."""
    return None if result.id is None else str(result.id)


def _yes(holds: bool) -> str:
    return "yes" if holds else ""


def _summary(result: Result | Failure) -> list[Any]:
    if isinstance(result, Failure):
        return [{"id": _id(result), "error": result.error}.get(name) for name in _SUMMARY]
    cells: dict[str, Any] = {"id": _id(result), "claim": result.claim, "language": result.language}
    cells |= result.model_dump(include={"speaker", "original", "worth"})
    if result.worth is not None:
        places = [each.place for each in result.repeats]
        cells |= {"times_said": len(places) + 1, "also_said_at": "\n".join(places)}
        cells |= {"already_checked": _yes(checked_before(result)), "recognised": _yes(result.recognised)}
    cells["questions"] = "\n".join(
        q.text + (f" [{q.reply or q.answer}]" if result.verdict else "") for q in result.questions
    )
    cells["warnings"] = "\n".join(result.warnings)
    if verdict := result.verdict:
        cells |= verdict.model_dump(mode="json") | {"confidence": round(verdict.confidence, 3)}
    if ambiguity := result.ambiguity:
        cells |= {"ambiguity": ambiguity.category.value, "ambiguity_reasons": "\n".join(ambiguity.reasons)}
    for match in sorted(listed(result), key=lambda match: match.label is None)[:1]:
        cells |= {f"match_{name}": value for name, value in match}
    for quote in result.evidence[:1]:
        cells |= {"quote": quote.text, "quote_source": quote.source}
    return [cells.get(name) for name in _SUMMARY]


def _matches(result: Result) -> Iterator[list[Any]]:
    for match in listed(result):
        cells = match.model_dump(mode="json") | {"id": _id(result)}
        yield [cells[name] for name in _MATCHES]


def _evidence(result: Result) -> Iterator[list[Any]]:
    for question in result.questions:
        for quote in [quote.model_dump(mode="json") for quote in question.evidence] or [{}]:
            cells = quote | {"id": _id(result), "question": question.text, "answer": question.reply or question.answer}
            yield [cells.get(name) for name in _EVIDENCE]


def _csv(results: Results) -> bytes:
    text = StringIO()
    write_csv(_SUMMARY, map(_summary, results), text)
    return text.getvalue().encode(errors="replace")


def _excel(results: Results) -> bytes:
    """The sheets are tied together by id, so a result that has none gets its number."""
    numbered = [r if r.id is not None else r.model_copy(update={"id": n}) for n, r in enumerate(results, 1)]
    done = [result for result in numbered if isinstance(result, Result)]
    return workbook(
        {
            "Results": (_SUMMARY, [_summary(result) for result in numbered]),
            "Earlier checks": (_MATCHES, [row for result in done for row in _matches(result)]),
            "Questions": (_EVIDENCE, [row for result in done for row in _evidence(result)]),
        }
    )


_FORMATS: dict[str, Callable[[Results], bytes]] = {
    ".csv": _csv,
    ".xlsx": _excel,
    ".md": lambda results: markdown(results).encode(errors="replace"),
    ".html": lambda results: html(results).encode(errors="replace"),
    ".jsonl": lambda results: "".join(f"{result.model_dump_json()}\n" for result in results).encode(),
}


def write(results: Iterable[Result | Failure], path: str | Path) -> None:
    """Write all results or none. A bad `path` is refused before the first result is asked for."""
    path = Path(path)
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot tell the format of {path}. End its name in one of {', '.join(_FORMATS)}.")
    with output(path) as draft:
        draft.write_bytes(_FORMATS[path.suffix.lower()](list(results)))
