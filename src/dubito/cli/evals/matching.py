"""`dubito eval matching`, `checkthat` and `near-misses`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from dubito.cli.figures import show
from dubito.cli.options import ArchiveOption, DataOption, JsonOption, PlotsOption, ProfileOption

app = typer.Typer()

MethodOption = Annotated[Literal["default", "paper"], typer.Option(help="Ours, or Valer et al.'s as published.")]
MaxErrorOption = Annotated[float | None, typer.Option(help="The share of lent ratings that may be of another claim.")]


@app.command("matching")
def matching(
    data: DataOption = None,
    method: MethodOption = "default",
    n: Annotated[int | None, typer.Option("--n", help="The paper's number of neighbours. Default: 1.")] = None,
    tau: Annotated[float | None, typer.Option(help="The paper's cosine threshold. Default: 0.6.")] = None,
    max_error: MaxErrorOption = None,
    domain: Annotated[Literal["id", "ood"] | None, typer.Option(help="Only in domain, or only out of it.")] = None,
    dated: Annotated[bool, typer.Option("--dated/--undated", help="Date each claim as its check, or today.")] = True,
    source: Annotated[
        Path | None, typer.Option("--input", help="Your own claims, with the id of each one's check in `expected`.")
    ] = None,
    archive: ArchiveOption = None,
    plots: PlotsOption = None,
    profile: ProfileOption = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N of each Italian set.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Right, wrong and abstained on Valer et al.'s Italian sets, or on your own claims and archive."""
    from dubito.checker import Checker
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.matching import benchmark, measures
    from dubito.lab.evaluation.matching.sets import DOMAINS, own_queries
    from dubito.models import Models
    from dubito.settings import Settings, load_settings

    def settings_for(error: float | None) -> Settings:
        return load_settings(
            archive=archive, profile=profile, match={"paper_n": n, "paper_tau": tau, "max_error": error}
        )

    def runs_for(settings: Settings) -> benchmark.Runs:
        if source:
            checker = Checker(settings=settings, models=models)
            return {source.name: benchmark.run(checker, own_queries(source, checker.store.archive), method)}
        domains = [domain] if domain else list(DOMAINS)
        folder = locate("x-fact-it", data)
        return dict(benchmark.italian_runs(folder, settings, models, method, domains, dated, limit))

    settings = settings_for(max_error)
    models = Models(settings.models)
    runs = runs_for(settings)
    rows = {name: measures.summarise(outcomes) for name, outcomes in runs.items()}
    if method != "paper":
        rows["all"] = {"calibration_error": measures.calibration([o for run in runs.values() for o in run])}
    if plots:
        benchmark.draw(runs if method == "paper" else runs_for(settings_for(0.5)), settings, method, plots)
    show(rows, as_json)


@app.command("checkthat")
def checkthat(
    data: DataOption = None,
    split: Literal["train", "dev", "test"] = "test",
    method: MethodOption = "default",
    as_json: JsonOption = False,
) -> None:
    """MAP@5 on CheckThat! 2020: find the verified claim that a tweet repeats."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.matching.benchmark import run
    from dubito.lab.evaluation.matching.measures import summarise
    from dubito.lab.evaluation.matching.sets import checkthat_archive, checkthat_queries
    from dubito.lab.training.queries import scratch_checker
    from dubito.models import Models
    from dubito.settings import load_settings

    # This measures the ranking, which is the small models' work.
    folder, settings = locate("checkthat2020", data), load_settings(profile="quick")
    with scratch_checker(checkthat_archive(folder), settings, Models(settings.models)) as checker:
        figures = summarise(run(checker, checkthat_queries(folder, split), method))
    show({split: {key: figures[key] for key in ("claims", "map_at_5")}}, as_json)


@app.command("near-misses")
def near_misses(
    source: Annotated[
        Path | None, typer.Option("--input", help="Your own pairs: JSON lines with checked, rating, claim, relation.")
    ] = None,
    method: MethodOption = "default",
    max_error: MaxErrorOption = None,
    profile: ProfileOption = None,
    as_json: JsonOption = False,
) -> None:
    """How often a rating is lent to the same claim, and to claims that only look like it."""
    from dubito.checker import Checker
    from dubito.lab.evaluation.matching.benchmark import NEAR_MISSES, pair_figures
    from dubito.lab.training.lines import read_lines
    from dubito.lab.training.pairs import Pair
    from dubito.settings import load_settings

    checker = Checker(method=method, settings=load_settings(profile=profile, match={"max_error": max_error}))
    figures = pair_figures(read_lines(source or NEAR_MISSES, Pair), checker)
    if as_json:
        print(json.dumps(figures))
        return
    print("Lent to {same_lent} of {same} same claims, and to {others_lent} of {others} others.".format(**figures))
    for mistake in figures["mistakes"]:
        print("Taken as {found}: {claim!r} beside {checked!r}".format(**mistake))
