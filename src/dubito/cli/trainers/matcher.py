"""`dubito train matcher`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import DataOption
from dubito.cli.outputs import fitted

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
    from dubito.lab.evaluation.matching.sets import development_searches, unseen_searches
    from dubito.lab.training.calibration import recalibrate
    from dubito.lab.training.comparing import compare
    from dubito.lab.training.matcher import fit, losses
    from dubito.lab.training.pairs import read_pairs
    from dubito.match.weights import load_weights

    with fitted(output, [source]) as draft:
        checker = Checker()
        if source:
            weights, report = recalibrate(checker, read_pairs(source))
        else:
            current = load_weights(checker.settings.match.calibration)
            weights, unseen = fit(checker, *development_searches(checker, data)), unseen_searches(checker, data)
            report = compare(losses(checker, current, unseen), losses(checker, weights, unseen))
        print(report)
        draft.write_text(weights.model_dump_json(indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {output.resolve()}. To use it, set calibration to this path in the [match] table of the settings.")
