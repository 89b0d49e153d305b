"""`dubito mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import ArchiveOption, DeviceOption, ProfileOption


def mcp(
    folder: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Let the tools read the files here. Repeatable.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Let the tools fetch public web addresses.")] = False,
    archive: ArchiveOption = None,
    profile: ProfileOption = None,
    device: DeviceOption = None,
) -> None:
    """Serve an assistant over the Model Context Protocol, on standard input and output."""
    from dubito.checker import Checker
    from dubito.mcp.reach import Reach
    from dubito.mcp.server import create_server
    from dubito.mcp.tools import Tools
    from dubito.settings import load_settings

    reach = Reach(folder or [], web)
    settings = load_settings(archive=archive, profile=profile, models={"device": device}, sources={"use": []})
    with Checker(settings=settings) as checker:
        create_server(Tools(checker, reach)).run("stdio")
