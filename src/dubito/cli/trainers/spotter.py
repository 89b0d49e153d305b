"""`dubito train spotter`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import DataOption

app = typer.Typer()


@app.command("spotter")
def spotter(output: Annotated[Path, typer.Option(help="The weights to write.")], data: DataOption = None) -> None:
    """Fit the claim spotter that ships, on ClaimBuster's training file."""
    from dubito.lab.datasets import locate
    from dubito.lab.training.spotter import fit, read_split
    from dubito.models import Models
    from dubito.settings import load_settings

    weights = fit(*read_split(locate("check-worthy", data), "train"), Models(load_settings().models).spotting)
    output.write_text(weights.model_dump_json() + "\n", encoding="utf-8")
    print(f"Wrote {output}.")
