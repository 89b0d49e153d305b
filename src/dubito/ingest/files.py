"""Opening files: the causes of failure in plain words, the size limits, and bytes to text."""

import os
import sys
import tempfile
import uuid
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dubito.errors import InputError
from dubito.limits import MAX_FILE, MAX_UNPACKED, MB, check_size

STDIN = "-"
ZIP, OLE, PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-"
# Left to choose among all code pages, the detector takes a few Italian accents for Baltic or Arabic.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def name_of(path: str | Path) -> str:
    """The file as messages call it."""
    return "Standard input" if str(path) == STDIN else str(path)


@contextmanager
def opened(path: str | Path) -> Iterator[IO[bytes]]:
    """A file that can be read more than once. A pipe is copied to disk for that."""
    try:
        stream = sys.stdin.buffer if str(path) == STDIN else Path(path).open("rb")  # noqa: SIM115
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}). Give a file that you may read.") from error
    if str(path) != STDIN and Path(path).is_file():
        with stream:
            yield stream
        return
    with tempfile.TemporaryFile() as copy:
        while chunk := stream.read(MB):
            copy.write(chunk)
            check_size(name_of(path), copy.tell(), MAX_FILE)
        copy.seek(0)
        yield copy


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft that takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def size_of(file: IO[bytes]) -> int:
    """An open file's length in bytes."""
    return os.fstat(file.fileno()).st_size


def read_bytes(path: str | Path) -> bytes:
    """A whole file, if it is within the limit."""
    with opened(path) as file:
        check_size(name_of(path), size_of(file), MAX_FILE)
        return file.read()


def decode(data: bytes, name: str, *, declared: bool = False) -> str:
    """The text of a file, with line ends as `\\n`. A web page may have `declared` any encoding."""
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    allowed = None if declared and any_specified_encoding(data) else ENCODINGS
    found = from_bytes(data, cp_isolation=allowed, threshold=0.5, preemptive_behaviour=declared)
    # Bytes are not valid UTF-8 by chance, however odd a tweet full of emoji looks.
    best = min(found, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if best is None or str(best).count("\0") > 2 + len(data) / 50:
        if name.lower().endswith(WORKBOOKS):
            raise InputError(f"{name} is damaged or cut short. Save or download it again.")
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(best).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def check_unpacked(file: IO[bytes], name: str) -> None:
    """Refuse a workbook or Word file that is damaged, or that swells past the limit when unpacked."""
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
    except zipfile.BadZipFile as error:
        raise InputError(f"{name} is damaged or cut short. Save or download it again.") from error
    if size > MAX_UNPACKED:
        raise InputError(f"{name} unpacks to more than the limit of {MAX_UNPACKED // MB} MB. Split it.")
    file.seek(0)


def walk(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """The files under a folder, in order, less hidden ones, Office's locks and what browsers save beside a page."""
    found: list[Path] = []
    for root, folders, names in os.walk(folder):
        pages = {Path(name).stem for name in names if name.lower().endswith((".html", ".htm"))}
        beside = {f"{page}_{word}" for page in pages for word in ("files", "file")}
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")) and name not in beside)
        found += [Path(root, name) for name in sorted(names) if not name.startswith((".", "~$"))]
    return [path for path in found if path.is_file() and (suffixes is None or path.suffix.lower() in suffixes)]
