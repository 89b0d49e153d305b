"""The public sets: where they are published, and getting them with their hashes checked."""

import csv
import hashlib
import json
import sys
import time
import tomllib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TextIO

from pydantic import Field

from dubito.errors import DubitoError, InputError
from dubito.ingest.fetch import Fetcher, FetchError
from dubito.ingest.files import replacing
from dubito.limits import MAX_FILE, MAX_STREAMED, MB, check_size
from dubito.progress import track
from dubito.records import Record
from dubito.settings import cache_folder

Rows = list[dict[str, Any]]

_DAY = 24 * 3600


class Published(Record):
    """A file at its publisher. A `packed` one is the member of a zip file that has the hash."""

    path: str
    sha256: str | None = None
    packed: bool = False


class Dataset(Record):
    """One table of `datasets.toml`."""

    name: str
    about: str
    credit: str
    terms: str
    size: str | None = None
    note: str | None = None
    base: str = ""
    daily: bool = False
    files: dict[str, Published] = Field(default={})
    starter: list[str] = Field(default=[])


@cache
def catalogue() -> dict[str, Dataset]:
    """The sets by name."""
    tables = tomllib.loads((files("dubito.lab") / "datasets.toml").read_text(encoding="utf-8"))
    return {name: Dataset(name=name, **table) for name, table in tables.items()}


def dataset(name: str) -> Dataset:
    """The set with this name."""
    if name not in catalogue():
        raise InputError(f"There is no set '{name}'. Choose from {', '.join(catalogue())}.")
    return catalogue()[name]


def locate(name: str, data: Path | None) -> Path:
    """A set's folder: in the local copy `data` as it is, or else in the cache, downloaded if need be."""
    if data is None:
        return download(dataset(name), cache_folder() / "datasets" / name)
    for folder in (data / name, data):
        if folder.name == name and folder.is_dir():
            return folder
    raise InputError(f"{data} has no folder {name}. Give --data the folder that holds it, or leave --data out.")


def download(wanted: Dataset, folder: Path) -> Path:
    """Fetch the files that `folder` lacks. An interrupted or altered download leaves nothing behind."""
    if not wanted.files:
        raise InputError(f"{wanted.name}: {wanted.note}")
    missing = {name: file for name, file in wanted.files.items() if not _in_order(folder / name, file, wanted.daily)}
    if missing:
        size = f" ({wanted.size})" if wanted.size else ""
        print(f"Downloading {wanted.name}{size} to {folder}. Terms: {wanted.terms}.", file=sys.stderr)
    for name, file in missing.items():
        url, target = wanted.base + file.path, folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as draft:
            _save(url, draft, name)
            if file.packed:
                _unpack(draft, file)
            if file.sha256 and _file_hash(draft) != file.sha256:
                raise DubitoError(f"{url} is not the file expected: its hash differs. Give a sound copy with --data.")
    return folder


def read_rows(name: str, file: str, data: Path | None) -> Rows:
    """A set's JSON Lines file."""
    with reading(locate(name, data) / file) as lines:
        return [json.loads(line) for line in lines if line.strip()]


@contextmanager
def reading(path: Path) -> Iterator[TextIO]:
    """A set's file. One that is missing, or is not in the set's form, is an error that names it."""
    try:
        with path.open(encoding="utf-8", newline="") as file:
            yield file
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"Cannot read {path} ({error}). Check --data.") from error


def digest(text: str) -> int:
    """A number by which cases are shuffled and parted, the same on every machine."""
    return zlib.crc32(text.encode())


def _file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _in_order(path: Path, file: Published, daily: bool) -> bool:
    if not path.is_file() or (daily and time.time() - path.stat().st_mtime > _DAY):
        return False
    return not file.sha256 or _file_hash(path) == file.sha256


def _save(url: str, path: Path, name: str) -> None:
    try:
        with Fetcher().stream(url) as response, path.open("wb") as file:
            for chunk in track(response.iter_bytes(MB), f"{name}, MB"):
                file.write(chunk)
                check_size(url, file.tell(), MAX_STREAMED)
    except FetchError as error:
        raise DubitoError(f"Cannot download {url}: {error}. Try again, or give a copy with --data.") from None


def _unpack(path: Path, file: Published) -> None:
    """Put the wanted member in the zip file's place. If there is none, the hash check that follows fails."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as packed:
            members = (packed.read(m) for m in packed.infolist() if m.file_size < MAX_FILE and not m.flag_bits & 1)
            content = next((member for member in members if hashlib.sha256(member).hexdigest() == file.sha256), b"")
        path.write_bytes(content)


def x_fact_rows(path: Path) -> list[dict[str, str]]:
    """The rows of one of X-Fact's tables, in which a quotation mark is plain text."""
    with reading(path) as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
