"""`dubito library`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dubito.cli.opening import opened
from dubito.cli.options import ArchiveOption, DeviceOption, JsonOption
from dubito.text.printing import printable

if TYPE_CHECKING:
    from dubito.records import Paragraph
    from dubito.store.library.folders import Changes, Folders

app = typer.Typer(help="Keep the documents that every check searches for evidence.", no_args_is_help=True)

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")]


def _find(path: Path) -> list[Path]:
    from dubito.ingest.documents.evidence import find_files
    from dubito.ingest.files import walk

    return [*find_files(path), *walk(path, [".zim"])]


def _read(path: Path) -> list["Paragraph"]:
    """A ZIM file is only checked."""
    from dubito.cli.render import warn
    from dubito.ingest.documents.evidence import read_document
    from dubito.ingest.research.zim import Zim

    if path.suffix.lower() != ".zim":
        return read_document(path, warn=warn)
    with Zim(path).opened():
        return []


@contextmanager
def _open(archive: str | None, device: str | None = None) -> Iterator["Folders"]:
    from dubito.ingest.documents.evidence import VERSION
    from dubito.store.library.folders import Folders

    with opened(archive, device=device) as (_, store):
        yield Folders(store.library, _find, _read, VERSION)


def _report(changes: "Changes", as_json: bool) -> None:
    if as_json:
        print(json.dumps(vars(changes)))
    else:
        for message in changes.skipped:
            print(f"Skipped: {printable(message)}", file=sys.stderr)
        print(
            f"{changes.added:,} added, {changes.updated:,} updated, {changes.unchanged:,} unchanged, "
            f"{changes.removed:,} removed, {len(changes.skipped):,} skipped."
        )
    if changes.skipped:
        raise typer.Exit(1)


@app.command()
def add(
    paths: Paths,
    archive: ArchiveOption = None,
    title: Annotated[str | None, typer.Option(help="What a table counts, if its file does not say.")] = None,
    device: DeviceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Index files and folders. A file that has not changed is not read again. A .zim file is searched in place."""
    with _open(archive, device) as folders:
        _report(folders.add(paths, title), as_json)


@app.command("list")
def list_(archive: ArchiveOption = None, as_json: JsonOption = False) -> None:
    """Show each document with its number of paragraphs."""
    with _open(archive) as folders:
        sources, zims = folders.library.sources(), folders.library.zims()
    if not sources:
        print("The library is empty. Fill it with `dubito library add PATH`.", file=sys.stderr)
    for source, paragraphs in sources.items():
        line = json.dumps({"source": source, "paragraphs": paragraphs})
        print(line if as_json else f"{'ZIM' if source in zims else f'{paragraphs:,}':>7}  {printable(source)}")


@app.command()
def remove(paths: Paths, archive: ArchiveOption = None) -> None:
    """Take files and folders out of the library. The files themselves stay."""
    with _open(archive) as folders:
        print(f"Removed {folders.remove(paths):,}.")
        for root in folders.library.roots():
            if any(Path(root) in path.resolve().parents and path.exists() for path in paths):
                print(f"What stays under {root} comes back with the next refresh. Move it out.", file=sys.stderr)


@app.command()
def refresh(archive: ArchiveOption = None, device: DeviceOption = None, as_json: JsonOption = False) -> None:
    """Index what is new or changed in the files and folders added, and drop what was deleted."""
    with _open(archive, device) as folders:
        _report(folders.refresh(), as_json)
