"""Finished results on disk, so that a killed batch goes on where it stopped."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dubito.checker import Checker
from dubito.errors import InputError
from dubito.private import create_private
from dubito.records import ClaimInput, Failure, Result
from dubito.store.databases.sqlite import SMALLEST_DATABASE

_APPLICATION_ID = int.from_bytes(b"DubJ")
# These change where and how fast the work is done, never its outcome.
_IMMATERIAL: dict[str, Any] = {"archive": True, "models": {"threads", "score_cache", "language_requests"}}
_PACKAGE = Path(__file__).parents[1]


class Journal:
    """Results under a hash of the row and of all else that they depend on.

    So a stale one is never found, and mending one row of the input redoes that row alone.
    The file is a SQLite database, which a kill cannot leave half written.
    """

    def __init__(self, path: Path, checker: Checker, verb: str) -> None:
        self._path = path
        self._fingerprint = fingerprint(checker, verb)
        foreign = InputError(f"{path} is not a journal. Give --journal a file that does not exist yet.")
        if path.exists() and (not path.is_file() or 0 < path.stat().st_size < SMALLEST_DATABASE):
            raise foreign
        with self._explaining():
            create_private(path)
            self._file = sqlite3.connect(path, timeout=60)
            if not self._adopt():
                self._file.close()
                raise foreign
            self._file.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")

    def find(self, row: ClaimInput) -> Result | None:
        """The row's result, if it was finished under the same conditions."""
        with self._explaining():
            found = self._file.execute("SELECT result FROM results WHERE key = ?", (self._key(row),)).fetchone()
        return Result.model_validate_json(found[0]) if found else None

    def keep(self, finished: Iterable[tuple[ClaimInput, Result | Failure]]) -> None:
        """Record results. A row that failed is tried again next time."""
        rows = [(self._key(row), result.model_dump_json()) for row, result in finished if isinstance(result, Result)]
        with self._explaining(), self._file:
            self._file.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def close(self) -> None:
        """Close the file."""
        self._file.close()

    def _adopt(self) -> bool:
        """Whether the file is a journal, or was empty and is one now."""
        try:
            empty = not self._file.execute("SELECT 1 FROM sqlite_master").fetchone()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                return False
            raise
        if empty:
            self._file.executescript(
                f"BEGIN IMMEDIATE; PRAGMA application_id = {_APPLICATION_ID};"
                "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result TEXT); COMMIT"
            )
        return bool(self._file.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID)

    def _key(self, row: ClaimInput) -> bytes:
        return hashlib.sha256(self._fingerprint + ascii(row.model_dump()).encode()).digest()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            remedy = "Give --journal a new file in a folder that exists and has room."
            raise InputError(f"Cannot use the journal {self._path} ({error}). {remedy}") from error


def fingerprint(checker: Checker, verb: str) -> bytes:
    """A hash of the release, options and prompts, the settings and the files they name, evidence and the store."""
    settings = checker.settings.model_dump(mode="json", exclude=_IMMATERIAL)
    parts: list[object] = [version("dubito"), verb, checker.method, checker.top_k, settings, *_named_files(settings)]
    parts += [checker.skipped, *checker.documents]
    if verb != "triage":
        parts += [checker.store.archive.index.state().revision, checker.store.library.index.state().revision]
    if verb in ("check", "decompose"):
        parts += checker.examples()
    # Prompts, word lists and fitted weights. `match` and `triage` also go by whether a profile was asked for.
    parts += [path.read_bytes() for kind in ("toml", "json") for path in sorted(_PACKAGE.rglob(f"*.{kind}"))]
    parts += ["profile" in checker.settings.model_fields_set]
    digest = hashlib.sha256()
    for part in parts:
        digest.update(ascii(part).encode())
    return digest.digest()


def _named_files(setting: object) -> Iterator[tuple[str, int, int]]:
    """A model or calibration can be trained again under the same name."""
    if isinstance(setting, dict):
        for value in setting.values():
            yield from _named_files(value)
    elif isinstance(setting, str) and setting:
        try:
            path = Path(setting).expanduser()
            files = sorted(path.iterdir()) if path.is_dir() else [path]
            yield from [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        except (OSError, RuntimeError, ValueError):
            return  # Most settings name no file.
