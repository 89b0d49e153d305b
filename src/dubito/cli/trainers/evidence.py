"""`dubito train answers` and `verdicts`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import DataOption, ProfileOption

app = typer.Typer()

OutputOption = Annotated[Path, typer.Option(help="The file of weights to write.")]
LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N claims.")]


@app.command("answers")
def answers(
    output: OutputOption,
    source: Annotated[
        Path | None,
        typer.Option(
            "--input", help="Your own cases in place of ClaimDecomp: JSON lines with question, evidence, answer."
        ),
    ] = None,
    data: DataOption = None,
    limit: LimitOption = None,
) -> None:
    """Fit the confidence of the quick profile's answers, as is needed after a change of NLI model."""
    from dubito.checker import Checker
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.answers import gold_cases
    from dubito.lab.evaluation.claimdecomp import load
    from dubito.lab.training.answers import WRITTEN, fit, lean, read_cases

    cases = read_cases(source)[:limit] if source else gold_cases(load(locate("claimdecomp", data))[:limit])
    _write(output, fit(lean(Checker(), [*cases, *read_cases(WRITTEN)])).model_dump_json(indent=1), "answer_weights")


@app.command("verdicts")
def verdicts(
    output: OutputOption,
    sources: Annotated[
        list[Path] | None,
        typer.Option("--input", help="Your own cases: JSON lines with claim, evidence and expected. Repeatable."),
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME", help="The dev part of a set of `eval findings`.")
    ] = None,
    data: DataOption = None,
    profile: ProfileOption = None,
) -> None:
    """Fit the confidence of verdicts, as is needed after a change of language model."""
    from dubito.lab.evaluation.finding_sets import named
    from dubito.lab.training.answers import read_lines
    from dubito.lab.training.queries import scratch_checker
    from dubito.lab.training.verdicts import Known, fit
    from dubito.models import Models
    from dubito.settings import load_settings

    cases = [case for source in sources or [] for case in read_lines(source, Known)]
    cases += [case for name in names or ([] if sources else ["reading"]) for case in named(name, data, "dev")]
    settings = load_settings(profile=profile or "careful", sources={"use": []})
    with scratch_checker([], settings, Models(settings.models)) as checker:
        _write(output, fit(checker, cases).model_dump_json(indent=1), "verdict_weights")


def _write(output: Path, weights: str, setting: str) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(weights + "\n", encoding="utf-8")
    print(f"Wrote {output.resolve()}. To use it, set {setting} to this path in the [evidence] table of the settings.")
