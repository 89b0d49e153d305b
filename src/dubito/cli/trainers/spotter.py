"""`dubito train spotter`, `kinds` and `sorting`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.opening import configured_models
from dubito.cli.options import AdapterOutputOption, DataOption, StartFromOption, TrainingDeviceOption
from dubito.cli.outputs import fitted

app = typer.Typer()


@app.command("spotter")
def spotter(output: Annotated[Path, typer.Option(help="The weights to write.")], data: DataOption = None) -> None:
    """Fit the claim spotter that ships, on ClaimBuster's training file."""
    from dubito.lab.datasets import locate
    from dubito.lab.training.comparing import compare
    from dubito.lab.training.spotter import fit, losses, read_split
    from dubito.models.linear import load_fitted
    from dubito.triage.spotting import SpotterWeights

    folder, embedder = locate("check-worthy", data), configured_models().spotting
    with fitted(output, [folder]) as draft:
        current, unseen = load_fitted(SpotterWeights, "dubito.triage", "spotter", None), read_split(folder, "test")
        weights = fit(*read_split(folder, "train"), embedder)
        print(compare(losses(current, *unseen, embedder), losses(weights, *unseen, embedder)))
        draft.write_text(weights.model_dump_json() + "\n", encoding="utf-8")
    print(f"Wrote {output}.")


@app.command("kinds")
def kinds(output: Annotated[Path, typer.Option(help="The weights to write.")]) -> None:
    """Fit the model that tells a claim from a title, an opinion or a leaning sentence, on Dubito's own sentences."""
    from dubito.lab.training.kinds import examples, fit, held_out_accuracy

    taught, embedder = examples(), configured_models().spotting
    with fitted(output) as draft:
        print(f"{held_out_accuracy(taught, embedder):.0%} of the held-out sentences are right.")
        draft.write_text(fit(taught, embedder).model_dump_json() + "\n", encoding="utf-8")
    print(f"Wrote {output}.")


@app.command("sorting")
def sorting(
    output: AdapterOutputOption,
    start_from: StartFromOption = None,
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    device: TrainingDeviceOption = None,
) -> None:
    """Teach the shipped adapter that tells whether a sentence is a claim that stands alone. It takes some minutes."""
    from dubito.lab.training.adapters.scoring import teach_scores
    from dubito.lab.training.adapters.sorting import lessons
    from dubito.triage.taught import SORTS

    shown = [each.shown for each in lessons()]
    teach_scores(configured_models(), lambda: shown, len(SORTS), output, start_from, epochs, device)
