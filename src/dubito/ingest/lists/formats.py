"""Telling what kind of file holds an archive or a list of claims. Content counts for more than the name."""

import re
from collections.abc import Iterator
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.documents.pages import PAGE_SUFFIXES, is_page, page_rows
from dubito.ingest.files import OLE, PDF, WORKBOOKS, ZIP, check_unpacked, decode, name_of, opened, size_of
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.delimited import read_delimited
from dubito.ingest.lists.jsonfiles import read_json, stream_json, stream_prefix
from dubito.ingest.lists.rows import Row
from dubito.ingest.workbooks import read_workbook
from dubito.limits import MAX_FILE, MAX_STREAMED, MB, check_size

STREAM_FROM = 10 * MB
_LINES, _JSON, _TABLES = (".jsonl", ".ndjson"), (".json", ".jsonld"), (".csv", ".tsv", ".tab")
SUFFIXES = (*_LINES, *_JSON, *_TABLES, *WORKBOOKS, *PAGE_SUFFIXES)

_OPENS_AS_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_HAS_JSON_LINE = re.compile(r'^\{ ?"[^"\n]+" ?:', re.MULTILINE)
_PACKED = (b"\x1f\x8b", b"BZh9", b"\xfd7zXZ", b"7z\xbc\xaf")


def read_rows(path: str | Path, columns: Columns) -> Iterator[Row]:
    """The rows of a file, or of standard input for "-"."""
    name, suffix = name_of(path), Path(path).suffix.lower()
    with opened(path) as file:
        size, head = size_of(file), file.read(8)
        if not size:
            raise InputError(f"{name} is empty. Check that it was saved or exported in full.")
        check_size(name, size, MAX_STREAMED)
        if size > STREAM_FROM and suffix not in _LINES and (prefix := stream_prefix(file)):
            yield from stream_json(file, prefix, name, columns)
            return
        check_size(name, size, MAX_FILE)
        file.seek(0)
        if head.startswith(PDF) or suffix in (".docx", ".doc"):
            raise InputError(f"{name} is a document, not a table. Give it as --evidence, or as a speech with --text.")
        if head.startswith(_PACKED) or suffix == ".zip":
            raise InputError(f"{name} is compressed. Unpack it first.")
        if head.startswith(ZIP):
            check_unpacked(file, name)
        if head.startswith((ZIP, OLE)):
            yield from read_workbook(file, name, columns)
        else:
            yield from _text_rows(file.read(), name, suffix, columns)


def _text_rows(data: bytes, name: str, suffix: str, columns: Columns) -> Iterator[Row]:
    if suffix in PAGE_SUFFIXES or is_page(data):
        return page_rows(data, name)
    text = decode(data, name)
    if suffix in _LINES + _JSON or _OPENS_AS_JSON.match(text) or _HAS_JSON_LINE.search(text, 0, 10_000):
        return read_json(text, name, columns, by_line=suffix in _LINES)
    return read_delimited(text, name, columns, table=suffix in _TABLES + WORKBOOKS)
