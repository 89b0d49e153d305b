"""`dubito eval spotting`."""

from functools import partial

import typer

from dubito.cli.figures import show
from dubito.cli.options import DataOption, JsonOption

app = typer.Typer()


@app.command("spotting")
def spotting(data: DataOption = None, as_json: JsonOption = False) -> None:
    """Finding the claims of a debate, and who made each."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.spotting import debates, held_out
    from dubito.models import Models
    from dubito.settings import load_settings
    from dubito.triage import spot

    folder, spotter = locate("check-worthy", data), partial(spot, Models(load_settings().models).spotting)
    show({"ClaimBuster": held_out(folder, spotter), "debates": debates(folder, spotter)}, as_json)
