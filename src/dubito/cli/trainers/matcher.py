"""`dubito train matcher` and `sameness`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import AdapterOutputOption, DataOption, StartFromOption, TrainingDeviceOption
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
    from dubito.lab.evaluation.matching import sets
    from dubito.lab.training.calibration import recalibrate
    from dubito.lab.training.comparing import compare
    from dubito.lab.training.lines import read_lines
    from dubito.lab.training.matcher import fit_decisions, fit_ranking, lessons, losses
    from dubito.lab.training.pairs import Pair
    from dubito.match.weights import load_weights

    with fitted(output, [source]) as draft:
        checker = Checker()
        if source:
            weights, report = recalibrate(checker, read_lines(source, Pair))
        else:
            current, italian = load_weights(checker.settings.match.calibration), sets.italian_searches(checker, data)
            weights = fit_ranking(checker, current, italian + sets.tweet_searches(checker, data))
            weights = fit_decisions(checker, weights, lessons(checker, weights, italian))
            unseen = sets.unseen_searches(checker, data)
            report = compare(losses(checker, current, unseen), losses(checker, weights, unseen))
        print(report)
        draft.write_text(weights.model_dump_json() + "\n", encoding="utf-8")
    print(f"Wrote {output.resolve()}. To use it, set calibration to this path in the [match] table of the settings.")


@app.command("sameness")
def sameness(
    output: AdapterOutputOption,
    data: DataOption = None,
    start_from: StartFromOption = None,
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    device: TrainingDeviceOption = None,
) -> None:
    """Teach the shipped adapter that compares a claim with a checked one. It takes an hour or more."""
    from dubito.checker import Checker
    from dubito.lab.evaluation.matching.sets import italian_searches
    from dubito.lab.training.adapters.scoring import teach_scores
    from dubito.lab.training.adapters.shown import Shown
    from dubito.lab.training.matcher import lessons
    from dubito.match.decision import KINDS
    from dubito.match.weights import load_weights

    checker = Checker()

    def shown() -> list[Shown]:
        return [each.shown for each in lessons(checker, load_weights(), italian_searches(checker, data))]

    teach_scores(checker.models, shown, len(KINDS), output, start_from, epochs, device)
