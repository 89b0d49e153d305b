"""The `dubito` command: which commands there are, and how errors end it."""

import pkgutil
import signal
import sys
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from dubito.cli import evals, trainers
from dubito.cli.commands import (
    archive,
    challenge,
    datasets,
    demo,
    library,
    mcp,
    serve,
    setup,
    text,
    users,
    verbs,
    watch,
)
from dubito.errors import DubitoError

_FOR_RESEARCHERS = ("eval", "train", "challenge", "datasets", "method", "decomposer")


class _Commands(TyperGroup):
    """Lists a desk's commands first, and the researchers' under a heading of their own."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        room = formatter.width - max(map(len, self.commands)) - 6
        for heading, apart in (("Commands", False), ("For researchers", True)):
            listed = {name: each for name, each in self.commands.items() if (name in _FOR_RESEARCHERS) == apart}
            with formatter.section(heading):
                formatter.write_dl([(name, each.get_short_help_str(room)) for name, each in listed.items()])


class _Verb(TyperCommand):
    """Lists the papers' options under the same heading."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        described = [(each, record) for each in self.get_params(ctx) if (record := each.get_help_record(ctx))]
        headings = {each: "Arguments" if each.param_type_name == "argument" else "Options" for each, _ in described}
        headings |= {each: "For researchers" for each in headings if each.name in _FOR_RESEARCHERS}
        for heading in ("Arguments", "Options", "For researchers"):
            with formatter.section(heading):
                formatter.write_dl([record for each, record in described if headings[each] == heading])


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dubito {version('dubito')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A fact-checking assistant that says when it cannot tell. Start with `dubito demo`, then `dubito setup`."""


def _group(package: ModuleType, summary: str) -> typer.Typer:
    """One group with the commands of every module in `package`."""
    group = typer.Typer(help=summary, no_args_is_help=True)
    for module in pkgutil.iter_modules(package.__path__):
        group.add_typer(import_module(f"{package.__name__}.{module.name}").app)
    return group


app.command()(demo.demo)
app.command()(setup.setup)
for name, summary in verbs.VERBS.items():
    app.command(name, cls=_Verb, help=summary)(verbs.run_verb)
for command in (text.text, watch.watch, serve.serve, mcp.mcp, datasets.datasets, challenge.challenge):
    app.command()(command)
app.command("backup", help="Copy the archive, library, cases and users to a new file.")(archive.move)
app.add_typer(archive.app, name="archive")
app.add_typer(library.app, name="library")
app.add_typer(users.app, name="users")
app.add_typer(_group(evals, "Measure a stage on public data or your own."), name="eval")
app.add_typer(_group(trainers, "Fit or train a stage."), name="train")


def main() -> None:
    """Run the command. An error that the user can act on is one line, not a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # A terminal that lacks a character shows a question mark. A file or a pipe always gets UTF-8.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    # A plain kill then unwinds as Ctrl+C does, and leaves no draft file behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="dubito")
    except DubitoError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        where = f" {error.filename}" if error.filename else " a file"
        cause = error.strerror or error
        print(f"Error: Cannot use{where} ({cause}). Check the path, your rights and the free space.", file=sys.stderr)
        sys.exit(1)
