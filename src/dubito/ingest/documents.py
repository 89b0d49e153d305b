"""Evidence: files, folders and URLs, as paragraphs."""

from collections.abc import Sequence
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.files import decode, read_bytes, walk
from dubito.ingest.prose import read_prose
from dubito.records import Paragraph


def find_files(path: str | Path) -> list[Path]:
    """The file itself, or the documents under a folder."""
    return walk(Path(path), (".txt", ".md")) if Path(path).is_dir() else [Path(path)]


def read_document(path: str | Path) -> list[Paragraph]:
    """The paragraphs of a file."""
    document = read_prose(decode(read_bytes(path), str(path)))
    if not document.texts:
        raise InputError(f"{path} has no text. Give another file.")
    return [Paragraph(source=str(path), paragraph=i, text=t, date=document.date) for i, t in enumerate(document.texts)]


def read_evidence(locations: Sequence[str | Path]) -> tuple[list[Paragraph], list[str]]:
    """All paragraphs, and a warning for each file that was skipped."""
    return [p for location in locations for path in find_files(location) for p in read_document(path)], []
