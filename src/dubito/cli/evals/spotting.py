"""`dubito eval spotting`."""

from functools import partial

import typer

from dubito.cli.figures import show
from dubito.cli.options import DataOption, JsonOption

app = typer.Typer()


@app.command("spotting")
def spotting(data: DataOption = None, as_json: JsonOption = False) -> None:
    """Finding the claims of a debate, and who made each."""
    from dubito.checker import Checker
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.spotting import debates, held_out
    from dubito.triage import spot

    folder, checker = locate("check-worthy", data), Checker()
    spotter = partial(spot, checker.models.spotting, model=checker.profile.model)
    show({"ClaimBuster": held_out(folder, spotter), "debates": debates(folder, spotter)}, as_json)
