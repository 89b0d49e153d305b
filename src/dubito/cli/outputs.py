"""What `--output` may not replace."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from dubito.cli.opening import opened
from dubito.errors import InputError

_DATABASE = b"SQLite format 3\0"


def spare(output: Path | None, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse an output that is a store, a journal, one of the inputs, or a file in one of them.

    Call it while no store is open: closing a file ends the locks that SQLite holds on it.
    """
    from dubito.ingest.files import walk

    if output is None or not output.is_file():
        return
    with output.open("rb") as file:
        if file.read(len(_DATABASE)) == _DATABASE:
            raise InputError(f"{output} is the archive itself, or another database. Give --output another file.")
    for given in (Path("/dev/stdin" if each == "-" else each) for each in inputs if each):
        if any(os.path.isfile(path) and output.samefile(path) for path in (given, *walk(given))):  # noqa: PTH113 (pathlib raises on a long URL)
            raise InputError(f"--output would overwrite {output}, which is an input. Give it another name or folder.")


def desk_files(output: Path | None, archive: str | None) -> list[str | Path | None]:
    """What every check reads: the library's documents and the examples. Looked up only if `output` could be one."""
    if output is None or not output.is_file():
        return []
    with opened(archive) as (settings, store):
        return [settings.questions.examples, *store.library.sources()]


def fitted(path: Path, inputs: Iterable[str | Path | None] = ()) -> AbstractContextManager[Path]:
    """A draft of a file of weights. A bad path fails before the fit, and a refused fit leaves the old file."""
    from dubito.publish.output import output

    spare(path, inputs)
    path.parent.mkdir(parents=True, exist_ok=True)
    return output(path)
