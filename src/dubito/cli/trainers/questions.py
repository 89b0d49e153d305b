"""`dubito train questions`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.options import DataOption
from dubito.errors import InputError

app = typer.Typer()

_VARIANTS = "multiple (the default), nucleus, multiple-justify or nucleus-justify. Repeat it to teach several."


@app.command("questions")
def questions(
    output: Annotated[Path, typer.Option(metavar="DIR", help="Where the adapter goes. A stopped run resumes here.")],
    file: Annotated[
        Path | None,
        typer.Option("--input", metavar="FILE", help="JSON Lines with claim and questions. Default: ClaimDecomp."),
    ] = None,
    data: DataOption = None,
    variant: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_VARIANTS)] = None,
    base: Annotated[str | None, typer.Option(help="Any T5, by hub name or folder. Default: flan-t5-base.")] = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="DIR|shipped", help="Go on from an adapter, as a few examples need.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(help="Default: 2.")] = None,
    rank: Annotated[int | None, typer.Option(help="The adapter's rank. Default: 10.")] = None,
    rate: Annotated[float | None, typer.Option(help="The peak learning rate. Default: 0.0015.")] = None,
    batch_size: Annotated[int | None, typer.Option(help="Default: 6.")] = None,
    seed: Annotated[int | None, typer.Option(help="Default: 0.")] = None,
    device: Annotated[str | None, typer.Option(metavar="cpu|cuda", help="Default: a GPU if there is one.")] = None,
) -> None:
    """Train the question generator on ClaimDecomp or on your own examples."""
    from pydantic import ValidationError

    from dubito.checker import read_examples
    from dubito.lab.datasets import locate
    from dubito.lab.training.questions import Training, set_aside
    from dubito.models.adapter import SHIPPED, Recipe, read_recipe
    from dubito.records import explain
    from dubito.settings import load_settings

    start = SHIPPED if start_from == "shipped" else Path(start_from) if start_from else None
    inherited = read_recipe(start).model_dump(include={"base", "rank"}) if start else {}
    base = str(Path(base).resolve()) if base and Path(base).is_dir() else base
    given = {"base": base, "variants": variant or None, "epochs": epochs, "rank": rank, "rate": rate}
    given |= {"batch_size": batch_size, "seed": seed}
    try:
        recipe = Recipe.model_validate(inherited | {key: value for key, value in given.items() if value is not None})
    except ValidationError as error:
        raise InputError(f"Bad option: {explain(error)}.") from None
    if file:
        examples, unseen = set_aside(read_examples(file))
    else:
        examples, unseen = (read_examples(locate("claimdecomp", data) / f"{part}.jsonl") for part in ("train", "dev"))
    # Losses on two base models do not compare.
    known = (each.expanduser() for each in (load_settings().questions.adapter, SHIPPED, start) if each)
    rival = next((each for each in known if read_recipe(each).base == recipe.base), None)
    training = Training(examples, unseen, recipe, output, start, rival)
    if training.done:
        print(f"Resuming after step {training.done}.", file=sys.stderr)
    losses = []
    for loss in training.steps(device):
        losses.append(loss)
        if training.done % 10 == 0 or training.done == len(training.batches):
            print(
                f"Step {training.done} of {len(training.batches)}: loss {sum(losses) / len(losses):.3f}",
                file=sys.stderr,
            )
            losses.clear()
    before = f"the adapter in {rival}" if rival else f"the untrained {recipe.base}: no adapter in use has that base"
    print(f"{training.report}\nBefore is {before}.")
    print(f"Saved the adapter in {output}. To use it, set DUBITO_QUESTIONS__ADAPTER={output.resolve()}")
    print("It then writes the questions in place of the language model. `dubito eval questions` compares the two.")
