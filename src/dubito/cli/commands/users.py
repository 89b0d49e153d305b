"""`dubito users`: who may sign in to a shared workbench."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from dubito.cli.opening import opened
from dubito.cli.options import ArchiveOption

if TYPE_CHECKING:
    from dubito.store.users import Users

app = typer.Typer(help="Who may sign in to a shared workbench.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help="As it appears in the history of a case.")]


@contextmanager
def _users(archive: str | None) -> Iterator["Users"]:
    from dubito.store.users import Users

    with opened(archive) as (_, store):
        yield Users(store)
        typer.echo(f"Store: {store.name}", err=True)


@app.command("add")
def add(name: Name, archive: ArchiveOption = None) -> None:
    """Add a user, or set a new password. It is asked for, or read from standard input."""
    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    with _users(archive) as users:
        known = name in users.names()
        users.add(name, password)
    typer.echo(f"{name} has a new password and is signed out everywhere." if known else f"{name} can now sign in.")


@app.command("remove")
def remove(
    name: Name,
    archive: ArchiveOption = None,
    opening: Annotated[bool, typer.Option("--open", help="Remove even the last user, which ends sign-in.")] = False,
) -> None:
    """Remove a user, with their sessions and tokens."""
    with _users(archive) as users:
        users.remove(name, opening=opening)
        left = users.names()
    typer.echo(f"{name} can no longer sign in." if left else "No user is left, so nobody is asked to sign in.")


@app.command("list")
def list_users(archive: ArchiveOption = None) -> None:
    """Print the users' names."""
    with _users(archive) as users:
        for name in users.names():
            typer.echo(name)


@app.command("token")
def token(name: Name, archive: ArchiveOption = None) -> None:
    """Print a new API token. It lasts until the user's password is set again."""
    with _users(archive) as users:
        typer.echo(users.issue(name))
