"""`dubito train questions`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dubito.cli.options import AdapterOutputOption, DataOption, TrainingDeviceOption
from dubito.errors import InputError

if TYPE_CHECKING:
    from dubito.lab.training.adapters.generator import Training
    from dubito.lab.training.adapters.questions import Teaching

app = typer.Typer()

_VARIANTS = "Train the paper's T5 as multiple, nucleus, multiple-justify or nucleus-justify. Repeat it for several."
_RATE = "The peak learning rate. Default: 0.001, or for T5 0.0015."
_INPUT = "JSON Lines with claim and questions. Default: Dubito's own cases, or for T5 ClaimDecomp."


@app.command("questions")
def questions(
    output: AdapterOutputOption,
    file: Annotated[Path | None, typer.Option("--input", metavar="FILE", help=_INPUT)] = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="DIR|shipped", help="Go on from an adapter, as a few examples need.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: 1, or for T5 2.")] = None,
    rank: Annotated[int | None, typer.Option(min=1, help="The adapter's rank. Default: 8, or for T5 10.")] = None,
    rate: Annotated[float | None, typer.Option(min=1e-9, help=_RATE)] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Default: 4, or for T5 6.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Default: 0.")] = None,
    device: TrainingDeviceOption = None,
    variant: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_VARIANTS)] = None,
    base: Annotated[str | None, typer.Option(help="Train this T5, by hub name or folder.")] = None,
    data: DataOption = None,
) -> None:
    """Teach the language model to write questions as your examples do. --variant, --base or --data trains T5."""
    from dubito.lab.training.adapters.runs import follow
    from dubito.models.adapter import is_generator

    base = str(Path(base).resolve()) if base and Path(base).is_dir() else base
    given = {"epochs": epochs, "rank": rank, "rate": rate, "batch_size": batch_size, "seed": seed, "base": base}
    options = {name: value for name, value in (given | {"variants": variant or None}).items() if value is not None}
    of_t5 = variant or base or data or (start_from and is_generator(Path(start_from)))
    training, before = (
        _t5(output, file, start_from, options, data) if of_t5 else _own(output, file, start_from, options)
    )
    follow(training.run, training.steps(device))
    print(f"{training.report}\nBefore is {before}.")
    print(f"Saved the adapter in {output}. To use it, set DUBITO_QUESTIONS__ADAPTER={output.resolve()}")


def _own(output: Path, file: Path | None, start_from: str | None, options: dict[str, Any]) -> tuple["Teaching", str]:
    """The run, and what it must do as well as."""
    from dubito.check.questions.writer import SHIPPED
    from dubito.checker import read_examples
    from dubito.lab.training.adapters.questions import TEACHING, Options, Teaching
    from dubito.lab.training.adapters.runs import teachable
    from dubito.models import Models
    from dubito.models.adapter import is_generator
    from dubito.models.language.adapter import Adapter
    from dubito.settings import load_settings

    settings = load_settings()
    start = Adapter(SHIPPED if start_from == "shipped" else Path(start_from)) if start_from else None
    runtime = teachable(Models(settings.models), start)
    examples = [example for path in ([file] if file else TEACHING) for example in read_examples(path)]
    # The shipped adapter has seen Dubito's own cases, so only a desk's can tell whether a new one is better.
    folders = [each for each in (settings.questions.adapter, SHIPPED) if file and each]
    in_use = [Adapter(each) for each in folders if not is_generator(each)]
    rival = next((each for each in (*in_use, start) if each and each.model == runtime.fingerprint), None)
    teaching = Teaching(runtime, examples, Options(**options), output, start, rival)
    return teaching, f"the adapter in {rival.path.parent}" if rival else "the untaught model"


def _t5(
    output: Path, file: Path | None, start_from: str | None, options: dict[str, Any], data: Path | None
) -> tuple["Training", str]:
    from pydantic import ValidationError

    from dubito.checker import read_examples
    from dubito.lab.datasets import locate
    from dubito.lab.training.adapters.generator import Training
    from dubito.lab.training.adapters.runs import set_aside
    from dubito.models.adapter import SHIPPED, Recipe, is_generator, read_recipe
    from dubito.records import explain
    from dubito.settings import load_settings

    start = SHIPPED if start_from == "shipped" else Path(start_from) if start_from else None
    inherited = read_recipe(start).model_dump(include={"base", "rank"}) if start else {}
    try:
        recipe = Recipe.model_validate(inherited | options)
    except ValidationError as error:
        raise InputError(f"Bad option: {explain(error)}.") from None
    if file:
        examples, unseen = set_aside(read_examples(file))
    else:
        examples, unseen = (read_examples(locate("claimdecomp", data) / f"{part}.jsonl") for part in ("train", "dev"))
    # Losses on two base models do not compare.
    known = (each.expanduser() for each in (load_settings().questions.adapter, SHIPPED, start) if each)
    rival = next((each for each in known if is_generator(each) and read_recipe(each).base == recipe.base), None)
    before = f"the adapter in {rival}" if rival else f"the untrained {recipe.base}: no adapter in use has that base"
    return Training(examples, unseen, recipe, output, start, rival), before
