"""Keeping the library in step with files on disk."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from dubito.errors import ArchiveError, InputError
from dubito.progress import track
from dubito.records import Paragraph
from dubito.store.databases.columns import storable
from dubito.store.library.documents import Library


@dataclass
class Changes:
    """How many documents met each fate. `skipped` has one message for each file or folder left out."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Folders:
    """Each file is one transaction, so a killed run keeps what it finished. Sources are absolute paths."""

    library: Library
    find: Callable[[Path], list[Path]]
    read: Callable[[Path], list[Paragraph]]
    reader_version: int = 1

    def add(self, paths: Sequence[Path], title: str | None = None) -> Changes:
        """Index files and folders, and remember them for a refresh. `title` is for the tables of one file."""
        if missing := [path for path in paths if not path.expanduser().exists()]:
            raise InputError(f"{missing[0]} does not exist. Check the path.")
        roots = list(dict.fromkeys(map(_absolute, paths)))
        if title and (len(roots) > 1 or roots[0].is_dir()):
            raise InputError("A title is for one file. Add that file alone; its code lists are found beside it.")
        changes = self._sync(roots, title)
        if not (changes.added or changes.updated or changes.unchanged or changes.removed):
            if len(changes.skipped) == 1:
                raise InputError(changes.skipped[0])
            if not changes.skipped:
                raise InputError(f"There is no document in {', '.join(map(str, paths))}. Check the path.")
            return changes
        sources = self._sources()
        self.library.change_roots(add=[storable(str(r)) for r in roots if r.is_dir() or r in sources])
        return changes

    def refresh(self) -> Changes:
        """Index what is new or changed, and drop what was deleted."""
        roots = [Path(root) for root in self.library.roots()]
        sources = self._sources()
        # A folder that is gone as a whole may be a drive that is not mounted, or a colleague's.
        away = [root for root in roots if not (root.parent if root in sources else root).exists()]
        changes = self._sync([root for root in roots if root not in away])
        if deleted := [str(root) for root in roots if root not in away and not root.exists()]:
            self.library.change_roots(remove=deleted)
        changes.skipped += [
            f"{root} is not there, so it is kept as it was. If it is gone for good, use `dubito library remove`."
            for root in away
        ]
        return changes

    def remove(self, paths: Sequence[Path]) -> int:
        """Take out files, and all that is under folders. Returns the number of documents."""
        sources, roots = self._sources(), [Path(root) for root in self.library.roots()]
        if unknown := [path for path in paths if not _within([*sources, *roots], [_absolute(path)])]:
            raise InputError(f"{unknown[0]} is not in the library. `dubito library list` shows what is.")
        named = list(map(_absolute, paths))
        self.library.change_roots(remove=[str(root) for root in _within(roots, named)])
        return sum(self.library.remove(str(source)) for source in _within(sources, named))

    def _sync(self, roots: list[Path], title: str | None = None) -> Changes:
        changes, known = Changes(), self._sources()
        files = list(dict.fromkeys(file for root in roots if root.exists() for file in self.find(root)))
        for file in track(files, "Documents"):
            try:
                digest = f"{_digest(file)}-{self.reader_version}"
                changed = self.library.add(str(file), digest, partial(self.read, file), title)
            except ArchiveError:
                raise
            except InputError as error:
                changes.skipped.append(str(error))
                # Its old text must not go on being quoted as if the file still said so.
                changes.removed += self.library.remove(str(file))
                continue
            changes.unchanged += not changed
            changes.updated += changed and file in known
            changes.added += changed and file not in known
        changes.removed += sum(self.library.remove(str(old)) for old in _within(known, roots) if not old.is_file())
        return changes

    def _sources(self) -> set[Path]:
        return set(map(Path, self.library.sources()))


def _absolute(path: Path) -> Path:
    """One name for a file however it was reached. A link keeps its own name, as it does within a folder."""
    path = path.expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _within(paths: Iterable[Path], folders: Iterable[Path]) -> list[Path]:
    named = set(folders)
    return sorted(path for path in paths if not named.isdisjoint((path, *path.parents)))


def _digest(file: Path) -> str:
    if storable(str(file)) != str(file):
        raise InputError(f"The name of {storable(str(file))} is not UTF-8. Rename the file.")
    if not file.is_file():
        raise InputError(f"{file} is not an ordinary file. Save it as one.")
    try:
        with file.open("rb") as stream:
            if file.suffix.lower() == ".zim":  # It may be 100 GB. Its header holds its own identifier.
                return hashlib.sha256(stream.read(80) + str(file.stat().st_size).encode()).hexdigest()
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {file} ({error.strerror}). Give a file that you may read.") from error
