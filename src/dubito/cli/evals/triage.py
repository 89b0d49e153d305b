"""`dubito eval triage`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.figures import show
from dubito.cli.options import DataOption, JsonOption

app = typer.Typer()


@app.command("triage")
def triage(
    data: DataOption = None,
    source: Annotated[Path | None, typer.Option("--input", help="Your own claims, each with its `category`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """The five ambiguity classes, on Valer et al.'s 350 labelled claims or on your own."""
    from dubito.checker import Checker
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation import triage as benchmark

    sets = {source.name: benchmark.own_set(source)} if source else benchmark.italian_sets(locate("x-fact-it", data))
    checker = Checker()
    runs = {name: benchmark.run(checker, labelled) for name, labelled in sets.items()}
    if len(runs) > 1:
        runs["all"] = [outcome for outcomes in runs.values() for outcome in outcomes]
    show({name: benchmark.summarise(outcomes) for name, outcomes in runs.items()}, as_json)
