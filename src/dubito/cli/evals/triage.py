"""`dubito eval triage`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from dubito.cli.options import DataOption, JsonOption

app = typer.Typer()


@app.command("triage")
def triage(
    data: DataOption = None,
    source: Annotated[Path | None, typer.Option("--input", help="Your own claims, each with its `category`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """The five ambiguity classes, on Valer et al.'s 350 labelled claims or on your own."""
    from dubito.checker import Checker
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation import triage as benchmark

    sets = {source.name: benchmark.own_set(source)} if source else benchmark.italian_sets(locate("x-fact-it", data))
    checker = Checker()
    runs = {name: benchmark.run(checker, labelled) for name, labelled in sets.items()}
    if len(runs) > 1:
        runs["all"] = [outcome for outcomes in runs.values() for outcome in outcomes]
    report = {name: benchmark.summarise(outcomes) for name, outcomes in runs.items()}
    print(json.dumps(report) if as_json else "\n\n".join(_table(name, figures) for name, figures in report.items()))


def _table(name: str, figures: dict[str, Any]) -> str:
    lines = [
        f"{name}: {figures['claims']} claims",
        "  macro-F1              {value:.3f}  ({low:.3f} to {high:.3f})".format(**figures["macro_f1"]),
        "  of labelled classes   {value:.3f}  ({low:.3f} to {high:.3f})".format(**figures["macro_f1_of_labelled"]),
        "  clear claims flagged  {value:.1%}  ({low:.1%} to {high:.1%})".format(**figures["clear_flagged"]),
        f"  {'class':20}{'labelled':>10}{'share':>7}{'found':>7}{'precision':>11}{'recall':>8}{'F1':>6}",
    ]
    row = "  {0:20}{expected:10}{1:7.0%}{found:7}{precision:11.2f}{recall:8.2f}{f1:6.2f}"
    for category, scores in figures["classes"].items():
        lines.append(row.format(category, scores["expected"] / figures["claims"], **scores))
    return "\n".join(lines)
