"""`dubito eval tables`. It runs on an empty archive."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.evals.evidence import ImpliedOption
from dubito.cli.figures import show
from dubito.cli.opening import empty_checker
from dubito.cli.options import JsonOption, LimitOption, ProfileOption

app = typer.Typer()


@app.command("tables")
def tables(
    sources: Annotated[
        list[Path], typer.Option("--input", help="JSON lines with claim, files, expected, title and date. Repeatable.")
    ],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where files are, if not beside the cases.")] = None,
    profile: ProfileOption = None,
    implied: ImpliedOption = None,
    limit: LimitOption = None,
    misses: Annotated[bool, typer.Option("--misses", help="List the claims that went wrong, on stderr.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Claims checked against tables: how many are right, and how many on the wrong side."""
    from dubito.lab.evaluation import tables as benchmark
    from dubito.lab.training.lines import read_lines
    from dubito.text.printing import printable

    sets = {source: read_lines(source, benchmark.TableCase)[:limit] for source in sources}
    with empty_checker("default", profile, implied) as checker:
        found = {str(at): benchmark.run(checker, cases, [at.parent, data or at.parent]) for at, cases in sets.items()}
    everything = [each for own in found.values() for each in own]
    for each in (each for each in everything if misses and not each.found.right):
        reason = each.result.verdict.reason if each.result.verdict else ""
        print(printable(f"{each.case.expected} as {each.found.said}: {each.case.claim} | {reason}"), file=sys.stderr)
    rows = found | ({"all": everything} if len(found) > 1 else {})
    show({name: benchmark.summarise(own) for name, own in rows.items()}, as_json)
