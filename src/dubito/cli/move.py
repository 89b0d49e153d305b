"""`dubito archive move`."""

from typing import Annotated

import typer

from dubito.cli.options import ArchiveOption


def move(
    destination: Annotated[str, typer.Argument(metavar="URL|PATH", help="An empty PostgreSQL database or a new file.")],
    archive: ArchiveOption = None,
) -> None:
    """Copy the whole store (archive, library, cases and users) to another database. The original is kept."""
    from contextlib import closing

    from dubito.settings import load_settings
    from dubito.store import schema
    from dubito.store.databases.locations import open_database
    from dubito.store.move import copy_store

    location = load_settings(archive=archive).archive
    with closing(open_database(location)) as source, closing(open_database(destination)) as target:
        rows = copy_store(source, target)
    print(
        f"Copied to {target.name}: entries {rows[schema.entries.name]:,}, library documents "
        f"{rows[schema.documents.name]:,}, cases {rows['cases']:,}, users {rows['users']:,}.\n"
        f"Set DUBITO_ARCHIVE to use the copy. {source.name} is as it was."
    )
