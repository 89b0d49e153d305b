"""`dubito eval questions` and `question-sheet`."""

from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.figures import show
from dubito.cli.opening import configured_models
from dubito.cli.options import DataOption, JsonOption, LimitOption
from dubito.errors import InputError

app = typer.Typer()

_SYSTEMS = (
    "claim, multiple, nucleus, multiple-justify, nucleus-justify, default, default-article or annotator. Repeatable."
)


@app.command("questions")
def questions(
    data: DataOption = None,
    system: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"{_SYSTEMS} Default: all.")] = None,
    limit: LimitOption = None,
    sheet: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a sheet for people to judge.")] = None,
    keep: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the questions, so that a run resumes.")] = None,
    counted: Annotated[bool, typer.Option(help="Ask for as many questions as the reference has.")] = True,
    as_json: JsonOption = False,
) -> None:
    """One-to-one recall of ClaimDecomp's questions, literal and implied, for each way to write them."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation import claimdecomp
    from dubito.lab.evaluation.questions import recall as benchmark
    from dubito.lab.evaluation.questions import sheet as question_sheet
    from dubito.models import Models
    from dubito.settings import load_settings

    if unknown := [name for name in system or [] if name not in benchmark.SYSTEMS]:
        raise InputError(f"There is no system {unknown[0]!r}. Give {_SYSTEMS.partition('.')[0]}.")
    if sheet and (sheet.exists() or not sheet.parent.is_dir()):
        raise InputError(f"{sheet} exists, or its folder does not. Give a new file, so that no judgement is lost.")
    settings = load_settings()
    models = Models(settings.models)
    tasks = [benchmark.task(each, counted=counted) for each in claimdecomp.load(locate("claimdecomp", data))[:limit]]
    written = {name: benchmark.write(name, tasks, settings, models, keep) for name in system or benchmark.SYSTEMS}
    if sheet:
        question_sheet.export(sheet, tasks, written)
    show({name: benchmark.measure(name, tasks, own, models) for name, own in written.items()}, as_json)


@app.command("question-sheet")
def question_sheet(
    file: Annotated[Path | None, typer.Argument(help="A judged sheet. Default: the model-labelled one.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Recall from a judged sheet, and the automatic judge's agreement with it."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation import claimdecomp
    from dubito.lab.evaluation.questions import sheet as sheets
    from dubito.lab.evaluation.questions.recall import task

    if file:
        judgements = sheets.read(file)
    elif not (judgements := sheets.shipped([task(row) for row in claimdecomp.load(locate("claimdecomp", data))])):
        raise InputError("This copy of ClaimDecomp has none of the labelled claims. Check --data.")
    show(sheets.score(judgements, configured_models().embedder), as_json)
