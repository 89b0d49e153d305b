"""What an assistant may have read: the folders that the user named, and the public web if they allowed it."""

from collections.abc import Sequence
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.documents.evidence import find_files, read_document, read_url
from dubito.ingest.fetch import is_url
from dubito.records import Paragraph


class Reach:
    """A link counts as the file that it leads to."""

    def __init__(self, folders: Sequence[Path], web: bool) -> None:
        self._folders, self._web = [folder.expanduser().resolve() for folder in folders], web
        if missing := [folder for folder in self._folders if not folder.is_dir()]:
            raise InputError(f"{missing[0]} is no folder. Check the path.")

    def files(self) -> list[Path]:
        """The documents in the folders."""
        return [path for folder in self._folders for path in find_files(folder) if self._holds(path.resolve())]

    def read(self, source: str, warnings: list[str]) -> list[Paragraph]:
        """A file or a web address. The answer for a file outside the folders does not say whether it exists."""
        if is_url(source):
            if not self._web:
                raise InputError("Web addresses are off. Give the text, or ask the user to start `dubito mcp --web`.")
            return read_url(source)
        try:
            paths = ((folder / source).resolve() for folder in self._folders)
            path = next((path for path in paths if self._holds(path) and path.is_file()), None)
        except (OSError, ValueError, RuntimeError):
            path = None
        if path is None:
            raise InputError(
                f"{source[:200]} is no file in the folders that the user named with `dubito mcp --folder`. "
                "list_files shows those that are."
            )
        return read_document(path, warnings.append)

    def _holds(self, path: Path) -> bool:
        inside = (path.relative_to(folder).parts for folder in self._folders if path.is_relative_to(folder))
        return any(not any(part.startswith(".") for part in parts) for parts in inside)
