"""`dubito archive history` and `undo`."""

from typing import Annotated

import typer

from dubito.cli.archive import opened
from dubito.cli.options import ArchiveOption, JsonOption

Limit = Annotated[int, typer.Option(min=1, max=10_000, help="How many to list.")]


def history(archive: ArchiveOption = None, limit: Limit = 20, as_json: JsonOption = False) -> None:
    """List the imports and edits, the newest first."""
    from dubito.text.printing import printable

    with opened(archive, reading=True) as (_, store):
        for each in store.archive.revisions.recent(limit):
            what = " ".join(filter(None, [each.kind, each.subject, each.by and f"by {each.by}"]))
            counts = f"{each.added:,} added, {each.updated:,} updated, {each.removed:,} removed"
            line = f"{each.number:>5}  {each.at:%Y-%m-%d %H:%M} UTC  {printable(what)}: {counts}"
            print(each.model_dump_json() if as_json else line)


def undo(
    number: Annotated[int, typer.Argument(metavar="REVISION", help="As `dubito archive history` lists it.")],
    archive: ArchiveOption = None,
) -> None:
    """Take back an import, a correction or a removal. Entries that were changed again since stay as they are."""
    from dubito.text.printing import printable

    with opened(archive) as (_, store):
        restored, kept = store.archive.undo(number)
    print(f"Entries put back as they were: {restored:,}.")
    if kept:
        print(f"Changed again since, and left: {printable(', '.join(kept[:20]))} ({len(kept):,} in all).")
