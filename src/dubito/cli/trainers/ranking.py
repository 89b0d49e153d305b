"""`dubito train ranking`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import DataOption
from dubito.cli.outputs import fitted

app = typer.Typer()


@app.command("ranking")
def ranking(
    output: Annotated[Path, typer.Option(help="The file of weights to write.")],
    data: DataOption = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N claims.")] = None,
    nli_claims: Annotated[int, typer.Option(min=1, help="Claims for the slow second model, which runs NLI.")] = 60,
) -> None:
    """Fit the ranking of evidence on PolitiHop's training claims, as is needed after a change of embedder."""
    from dubito.check.retrieval.weights import ranking_weights
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.evidence.marked import politihop
    from dubito.lab.training.comparing import compare
    from dubito.lab.training.ranking import fit, losses
    from dubito.models import Models
    from dubito.settings import load_settings

    settings, folder = load_settings(), locate("politihop", data)
    with fitted(output, [folder]) as draft:
        models, current = Models(settings.models), ranking_weights(settings.evidence.ranking_weights)
        weights = fit(politihop(folder, "train")[:limit], models, nli_claims)
        unseen = politihop(folder, "valid")[:limit]
        print(compare(losses(current, unseen, models), losses(weights, unseen, models)))
        draft.write_text(weights.model_dump_json() + "\n", encoding="utf-8")
    print(f"Wrote {output.resolve()}. To use it, set ranking_weights to this path in the settings' [evidence] table.")
