"""Writing a file whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.files import replacing


@contextmanager
def output(path: Path) -> Iterator[Path]:
    """A draft of `path`. That it cannot be written shows at once, before any work is spent on it."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder, or its folder does not exist. Give another path.")
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    with replacing(path.resolve()) as draft:
        try:
            draft.touch(path.stat().st_mode if path.exists() else 0o666)
        except OSError as error:
            raise InputError(f"Cannot write {path} ({error.strerror}). Give another path.") from error
        yield draft
