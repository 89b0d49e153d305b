"""`dubito train boundaries`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from dubito.cli.options import DataOption
from dubito.cli.outputs import fitted

app = typer.Typer()


@app.command("boundaries")
def boundaries(
    output: Annotated[Path, typer.Option(help="The weights to write.")],
    lang: Annotated[Literal["en", "it"], typer.Option(help="The language.")] = "en",
    data: DataOption = None,
) -> None:
    """Fit the model that parts unpunctuated captions into sentences."""
    from dubito.lab.training.boundaries import examples, fit, losses, unseen
    from dubito.lab.training.comparing import compare
    from dubito.text import boundaries

    with fitted(output) as draft:
        spoken, weights = unseen(lang, data), fit(examples(lang, data), lang)
        print(compare(losses(boundaries.fitted(lang), spoken, lang), losses(weights, spoken, lang)))
        draft.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"Wrote {output}.")
