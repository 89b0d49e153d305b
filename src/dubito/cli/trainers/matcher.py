"""`dubito train matcher`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import DataOption

app = typer.Typer()


@app.command("matcher")
def matcher(
    output: Annotated[Path, typer.Option(help="The calibration file to write. Name it in match.calibration.")],
    source: Annotated[
        Path | None,
        typer.Option("--input", help="Recalibrate on your own decisions: JSON lines with claim, checked and same."),
    ] = None,
    data: DataOption = None,
) -> None:
    """Fit the matcher on the public development sets, or recalibrate it on a desk's decisions."""
    from dubito.checker import Checker
    from dubito.lab.evaluation.matching_sets import development_searches
    from dubito.lab.training.matcher import fit, recalibrate
    from dubito.lab.training.pairs import read_pairs

    checker = Checker()
    if source:
        pairs = read_pairs(source)
        weights, used = recalibrate(checker, pairs)
        print(f"{used} of {len(pairs)} decisions bear on confidence; the others differ plainly.")
    else:
        weights = fit(checker, *development_searches(checker, data))
    output.write_text(weights.model_dump_json(indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {output.resolve()}. To use it, set calibration to this path in the [match] table of the settings.")
