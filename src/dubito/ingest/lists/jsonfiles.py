"""JSON and JSON Lines: plain rows, ClaimReviews, and feeds too large to hold in memory."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any

from dubito.errors import InputError
from dubito.ingest.lists.claimreview import google_rows, is_a, review_row, reviews_in
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.rows import Row
from dubito.lexicon import LANGUAGES, lexicon
from dubito.limits import MAX_NESTING

_GAP = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)
_TOO_DEEP = f"It is nested over the limit of {MAX_NESTING} levels. Give flat rows or ClaimReviews."


def _list_keys() -> list[str]:
    return [key for language in LANGUAGES for key in lexicon("columns", language)["lists"]]


def too_deep(value: Any) -> bool:
    """Whether a value is nested past the limit."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        nested = [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)]
        if not nested:
            return False
        level = [child for children in nested for child in children]
    return True


def _is_review(value: dict[str, Any]) -> bool:
    return is_a(value, "ClaimReview") or isinstance(value.get("reviewRating"), dict)


def _rows(value: Any, place: str, columns: Columns) -> Iterator[Row]:
    if too_deep(value):
        yield Row(place, fault=_TOO_DEEP)
    elif isinstance(value, str):
        yield Row(place, {"claim": value})
    elif not isinstance(value, dict):
        yield Row(place, fault='It is not a JSON object. Write it as {"claim": "..."}.')
    elif isinstance(value.get("claimReview"), list):
        yield from google_rows(value, place)
    elif (_is_review(value) or "claim" not in columns.layout(list(value))) and (reviews := reviews_in(value)):
        yield from (review_row(review, place) for review in reviews)
    # A feed keeps an element with no item for each check that was withdrawn.
    elif value.get("@type") != "DataFeedItem" and value.get("item", True):
        row = columns.row(place, list(value), list(value.values()))
        if "claim" not in row.values:
            row = replace(row, fault='It has no "claim". Add one, or name the key with --column claim=NAME.')
        elif isinstance(row.values["claim"], bool | int | float | list | dict):
            row = replace(row, fault="The claim is not text. Give it as a string.")
        yield row


def _items(document: Any, columns: Columns) -> list[Any] | None:
    """The list that a document is, or that it wraps as in `{"claims": [...]}`."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    if any(isinstance(document[key], str) and "claim" in columns.layout([key]) for key in document):
        return None
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    named = [lists[key] for key in _list_keys() if key in lists]
    others = [v for v in lists.values() if v and isinstance(v[0], dict) and "claim" in columns.layout(list(v[0]))]
    return None if "@graph" in lists or "claimReview" in lists else next(iter(named + others), None)


def _documents(text: str) -> list[tuple[int, Any]]:
    """The values that follow one another in a text, each with its first line."""
    documents, line, start, end = [], 1, 0, 0
    while (end := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", start, end)
        start = end
        value, end = _DECODER.raw_decode(text, start)
        documents.append((line, value))
    return documents


def _each_line(lines: list[str], columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            for _, value in _documents(line):
                yield from _rows(value, f"line {number}", columns)
        except RecursionError:
            yield Row(f"line {number}", fault=_TOO_DEEP)
        except ValueError as error:
            yield Row(f"line {number}", fault=f"It is not valid JSON ({getattr(error, 'msg', error)}). Correct it.")


def read_json(text: str, name: str, columns: Columns, *, by_line: bool) -> Iterator[Row]:
    """The rows of a JSON text. In JSON Lines, a broken line spoils only itself."""
    try:
        documents = _documents(text)
    except (ValueError, RecursionError) as error:
        lines = text.split("\n")
        if by_line or (not text.lstrip().startswith("[") and any(re.fullmatch(r"\{.*\}\s*", x) for x in lines[:20])):
            yield from _each_line(lines, columns)
            return
        cause = _TOO_DEEP if isinstance(error, RecursionError) else f"{error}. Correct it, or download it again."
        raise InputError(f"{name} is not valid JSON: {cause}") from error
    for line, document in documents:
        items = _items(document, columns) if len(documents) == 1 or isinstance(document, dict) else None
        if items is None:
            yield from _rows(document, f"line {line}", columns)
        for number, item in enumerate(items or [], 1):
            yield from _rows(item, f"item {number}", columns)


def _rewind(file: IO[bytes]) -> None:
    file.seek(0)
    file.seek(3 if file.read(3) == b"\xef\xbb\xbf" else 0)


def stream_prefix(file: IO[bytes]) -> str | None:
    """Where a large file's list of rows is, or None if it is not one JSON document with such a list."""
    import ijson

    _rewind(file)
    wanted = ["", *_list_keys()]
    try:
        for prefix, event, _ in ijson.parse(file):
            if event == "start_array" and prefix in wanted:
                return f"{prefix}.item".lstrip(".")
            if prefix.count(".") > MAX_NESTING:
                break
    except ijson.JSONError:
        pass
    return None


def _shallow(events: Iterator[tuple[str, str, Any]], name: str) -> Iterator[tuple[str, str, Any]]:
    for event in events:
        if len(event[0]) > 4 * MAX_NESTING and event[0].count(".") > MAX_NESTING:
            raise InputError(f"{name} cannot be read. {_TOO_DEEP}")
        yield event


def stream_json(file: IO[bytes], prefix: str, name: str, columns: Columns) -> Iterator[Row]:
    """The rows of a large JSON file, one in memory at a time."""
    import ijson

    _rewind(file)
    number = 0
    try:
        for number, item in enumerate(ijson.items(_shallow(ijson.parse(file, use_float=True), name), prefix), 1):
            yield from _rows(item, f"item {number}", columns)
    except (ijson.JSONError, UnicodeError) as error:
        raise InputError(
            f"{name} is not valid JSON after item {number:,}. Correct it, or download it again."
        ) from error
