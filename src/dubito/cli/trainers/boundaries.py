"""`dubito train boundaries`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from dubito.cli.options import DataOption

app = typer.Typer()


@app.command("boundaries")
def boundaries(
    output: Annotated[Path, typer.Option(help="The weights to write.")],
    lang: Annotated[Literal["en", "it"], typer.Option(help="The language.")] = "en",
    data: DataOption = None,
) -> None:
    """Fit the model that parts unpunctuated captions into sentences."""
    from dubito.lab.datasets import locate
    from dubito.lab.training.boundaries import examples, fit

    weights = fit(examples(lang, partial(locate, data=data)), lang)
    output.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Wrote {output}.")
