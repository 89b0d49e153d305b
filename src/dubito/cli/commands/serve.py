"""`dubito serve`."""

import os
import socket
from typing import Annotated

import typer

from dubito.cli.options import ArchiveOption, DeviceOption, ProfileOption
from dubito.errors import InputError


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"Cannot listen on {host}, port {port} ({cause}). Give another --port or --host.") from None


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any address but this machine's own needs sign-in.")
    ] = "127.0.0.1",
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="The address that people use, behind a proxy. Needs sign-in."),
    ] = None,
    archive: ArchiveOption = None,
    profile: ProfileOption = None,
    device: DeviceOption = None,
) -> None:
    """Start the workbench in the browser and the HTTP API."""
    import uvicorn

    from dubito.checker import Checker
    from dubito.settings import load_settings
    from dubito.store.users import Users
    from dubito.web.app import create_app
    from dubito.web.guard import Site

    site = Site(host, url)
    with Checker(settings=load_settings(archive=archive, profile=profile, models={"device": device})) as checker:
        entries = checker.store.archive.count()
        if site.needs_sign_in and not Users(checker.store).names():
            raise InputError("Other machines can reach this address, so it needs sign-in. Run `dubito users add NAME`.")
        if checker.store.exists:
            checker.store.database.create()  # A store of an earlier release is migrated now, not at the first edit.
        with _listen(host, port) as listener:
            address = url or f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
            typer.echo(
                f"Dubito is at {address} with {entries:,} checks in {checker.store.name}. Ctrl+C stops it.", err=True
            )
            if site.needs_sign_in and not address.startswith("https:"):
                typer.echo("Passwords and claims travel unencrypted. Put an HTTPS proxy in front: see --url.", err=True)
            # No access log: addresses hold search words, and claims under check are confidential.
            config = uvicorn.Config(create_app(checker, site), log_level="warning", access_log=False, ws="none")
            uvicorn.Server(config).run([listener])
