"""`dubito eval retrieval`, `answers` and `verdicts`. Each runs on an empty archive."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from dubito.cli.figures import show
from dubito.cli.options import DataOption, JsonOption

if TYPE_CHECKING:
    from dubito.checker import Checker

app = typer.Typer()

Method = Literal["default", "paper"]
MethodOption = Annotated[Method, typer.Option(help="Ours, or Chen et al.'s as published.")]
LimitOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N claims.")]
PlotsOption = Annotated[Path | None, typer.Option(metavar="DIR", help="Write the risk-coverage curve here.")]


def _checker(**evidence: Any) -> "AbstractContextManager[Checker]":
    from dubito.models import Models
    from dubito.settings import load_settings
    from dubito.training.queries import scratch_checker

    settings = load_settings(evidence=evidence, sources={"use": []})
    return scratch_checker([], settings, Models(settings.models))


@app.command("retrieval")
def retrieval(
    data: DataOption = None,
    name: Annotated[Literal["politihop", "wice"], typer.Option("--set")] = "politihop",
    method: MethodOption = "default",
    questions: Annotated[Literal["generated", "none"], typer.Option(help="none: the claim alone.")] = "generated",
    limit: LimitOption = None,
    as_json: JsonOption = False,
) -> None:
    """Evidence F1 on shuffled sentences, beside BM25 and a random choice."""
    from dubito.evaluation import marked
    from dubito.evaluation.retrieval import measure
    from dubito.ingest.datasets import locate

    examples = (marked.politihop if name == "politihop" else marked.wice)(locate(name, data))[:limit]
    with _checker() as checker:
        checker.method = method
        show({name: measure(checker, examples, ask=questions == "generated")}, as_json)


@app.command("answers")
def answers(
    data: DataOption = None,
    source: Annotated[
        Path | None, typer.Option("--input", help="Your own cases: JSON lines with question, evidence and answer.")
    ] = None,
    method: MethodOption = "default",
    min_confidence: Annotated[float | None, typer.Option(help="A less sure answer counts as unknown.")] = None,
    limit: LimitOption = None,
    plots: PlotsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answers to ClaimDecomp's gold questions (cross-validated), or to your own cases."""
    from dubito.evaluation import answers as benchmark
    from dubito.evaluation.claimdecomp import load
    from dubito.ingest.datasets import locate
    from dubito.training.answers import WRITTEN, lean, read_cases

    cases = read_cases(source)[:limit] if source else benchmark.gold_cases(load(locate("claimdecomp", data))[:limit])
    with _checker(min_confidence=min_confidence) as checker:
        checker.method = method
        if source or method == "paper":
            answered = curve = benchmark.run(checker, cases)
        else:
            read, extra = lean(checker, cases), lean(checker, read_cases(WRITTEN))
            answered = benchmark.cross_validate(read, extra, checker.settings.evidence.min_confidence)
            curve = benchmark.cross_validate(read, extra, 0.0)
    if plots:
        benchmark.draw(curve, plots / "answers.png")
    show({source.name if source else "claimdecomp": benchmark.summarise(answered)}, as_json)


@app.command("verdicts")
def verdicts(
    data: DataOption = None,
    method: MethodOption = "default",
    questions: Literal["generated", "gold"] = "generated",
    other_article: Annotated[bool, typer.Option("--other-article", help="Give each claim another's article.")] = False,
    rounds: Annotated[int | None, typer.Option(help="Rounds of follow-up questions.")] = None,
    limit: LimitOption = None,
    plots: PlotsOption = None,
    as_json: JsonOption = False,
) -> None:
    """The whole pipeline on ClaimDecomp's claims, each with its article less the ruling."""
    from dubito.evaluation import verdicts as benchmark
    from dubito.evaluation.claimdecomp import load
    from dubito.ingest.datasets import locate

    examples = load(locate("claimdecomp", data))[:limit]
    with _checker(rounds=rounds) as checker:
        checker.method = method
        ruled = benchmark.run(checker, examples, benchmark.inputs(examples, questions == "gold", other_article))
    if plots:
        benchmark.draw(ruled, plots / "verdicts.png")
    show({"claimdecomp": benchmark.summarise(ruled)}, as_json)
