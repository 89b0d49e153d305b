"""`dubito library`."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dubito.cli.options import ArchiveOption, DeviceOption, JsonOption

if TYPE_CHECKING:
    from dubito.store.library.folders import Changes, Folders

app = typer.Typer(help="Keep the documents that every check searches for evidence.", no_args_is_help=True)

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")]


@contextmanager
def _open(archive: str | None, device: str | None = None) -> Iterator["Folders"]:
    from dubito.cli.render import warn
    from dubito.ingest.documents.evidence import VERSION, find_files, read_document
    from dubito.models import Models
    from dubito.settings import load_settings
    from dubito.store import Store
    from dubito.store.library.folders import Folders

    settings = load_settings(archive=archive, models={"device": device})
    with closing(Store(settings.archive, Models(settings.models).embedder)) as store:
        yield Folders(store.library, find_files, partial(read_document, warn=warn), VERSION)


def _report(changes: "Changes", as_json: bool) -> None:
    from dubito.publish.report import printable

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
    """Index files and folders. A file that has not changed is not read again."""
    with _open(archive, device) as folders:
        _report(folders.add(paths, title), as_json)


@app.command("list")
def list_(archive: ArchiveOption = None, as_json: JsonOption = False) -> None:
    """Show each document with its number of paragraphs."""
    from dubito.publish.report import printable

    with _open(archive) as folders:
        sources = folders.library.sources()
    if not sources:
        print("The library is empty. Fill it with `dubito library add PATH`.", file=sys.stderr)
    for source, _, paragraphs in sources:
        line = json.dumps({"source": source, "paragraphs": paragraphs})
        print(line if as_json else f"{paragraphs:>7,}  {printable(source)}")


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
