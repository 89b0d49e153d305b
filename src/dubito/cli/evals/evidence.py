"""`dubito eval retrieval`, `answers`, `verdicts` and `findings`. Each runs on an empty archive."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dubito.cli.figures import show
from dubito.cli.opening import empty_checker
from dubito.cli.options import DataOption, JsonOption, LimitOption, PlotsOption, ProfileOption

app = typer.Typer()

_SETS = (
    "reading, web, web-swapped, averitec, fever-it, fool-me-twice, factcheck-bench or factcg, "
    "or NAME:N for the first N. Repeatable."
)
_FIRST = "none: the verdict of the first reading, which comes before any question is written."

Method = Literal["default", "paper"]
MethodOption = Annotated[Method, typer.Option(help="Ours, or Chen et al.'s as published.")]
ImpliedOption = Annotated[bool | None, typer.Option("--implied/--no-implied", help="Write implied questions too.")]


@app.command("retrieval")
def retrieval(
    data: DataOption = None,
    name: Annotated[Literal["politihop", "wice"], typer.Option("--set")] = "politihop",
    method: MethodOption = "default",
    profile: ProfileOption = None,
    questions: Annotated[Literal["generated", "none"], typer.Option(help="none: the claim alone.")] = "generated",
    limit: LimitOption = None,
    as_json: JsonOption = False,
) -> None:
    """Evidence F1 on shuffled sentences, beside BM25 and a random choice."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.evidence import marked
    from dubito.lab.evaluation.evidence.retrieval import measure

    examples = (marked.politihop if name == "politihop" else marked.wice)(locate(name, data))[:limit]
    with empty_checker(method, profile) as checker:
        show({name: measure(checker, examples, ask=questions == "generated")}, as_json)


@app.command("answers")
def answers(
    data: DataOption = None,
    source: Annotated[
        Path | None, typer.Option("--input", help="Your own cases: JSON lines with question, evidence and answer.")
    ] = None,
    method: MethodOption = "default",
    profile: ProfileOption = None,
    min_confidence: Annotated[float | None, typer.Option(help="A less sure answer counts as unknown.")] = None,
    limit: LimitOption = None,
    plots: PlotsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Answers to ClaimDecomp's gold questions or to your own cases. The default profile here is quick."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.claimdecomp import load
    from dubito.lab.evaluation.verdicts import answers as benchmark
    from dubito.lab.teaching.labelled import known_answers

    cases = known_answers(source)[:limit] if source else benchmark.gold_cases(load(locate("claimdecomp", data))[:limit])
    with empty_checker(method, profile or "quick", min_confidence=min_confidence) as checker:
        answered = benchmark.run(checker, cases)
    if plots:
        benchmark.draw(answered, plots / "answers.png")
    show({source.name if source else "claimdecomp": benchmark.summarise(answered)}, as_json)


@app.command("verdicts")
def verdicts(
    data: DataOption = None,
    method: MethodOption = "default",
    profile: ProfileOption = None,
    questions: Annotated[Literal["generated", "gold", "none"], typer.Option(help=_FIRST)] = "generated",
    other_article: Annotated[bool, typer.Option("--other-article", help="Give each claim another's article.")] = False,
    rounds: Annotated[int | None, typer.Option(help="Rounds of follow-up questions.")] = None,
    implied: ImpliedOption = None,
    limit: LimitOption = None,
    plots: PlotsOption = None,
    as_json: JsonOption = False,
) -> None:
    """The whole pipeline on ClaimDecomp's claims, each with its article less the ruling."""
    from dubito.lab.datasets import locate
    from dubito.lab.evaluation.claimdecomp import load
    from dubito.lab.evaluation.verdicts import six_labels as benchmark

    examples = load(locate("claimdecomp", data))[:limit]
    with empty_checker(method, profile, implied, rounds=rounds) as checker:
        given = benchmark.inputs(examples, questions == "gold", other_article)
        ruled = benchmark.run(checker, examples, given, questions=questions != "none")
    if plots:
        benchmark.draw(ruled, plots / "verdicts.png")
    show({"claimdecomp": benchmark.summarise(ruled)}, as_json)


@app.command("findings")
def findings(
    names: Annotated[list[str] | None, typer.Option("--set", metavar="NAME", help=_SETS)] = None,
    source: Annotated[
        Path | None, typer.Option("--input", help="Your own cases: JSON lines with claim, evidence and expected.")
    ] = None,
    data: DataOption = None,
    part: Annotated[Literal["dev", "test"], typer.Option(help="Develop on one part and report on the other.")] = "test",
    profile: ProfileOption = None,
    questions: Annotated[Literal["generated", "none"], typer.Option(help=_FIRST)] = "generated",
    implied: ImpliedOption = None,
    limit: LimitOption = None,
    plots: PlotsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Findings on claims with their evidence: how many are right, and how many on the wrong side."""
    from dubito.lab.evaluation.verdicts import finding_sets
    from dubito.lab.evaluation.verdicts import findings as benchmark
    from dubito.lab.teaching.labelled import KnownClaim
    from dubito.lab.training.lines import read_lines

    sets = {source.name: read_lines(source, KnownClaim)} if source else {}
    sets |= {name: finding_sets.named(name, data, part) for name in names or ([] if source else ["reading"])}
    with empty_checker("default", profile, implied) as checker:
        found = {
            name: benchmark.run(checker, cases[:limit], questions=questions != "none") for name, cases in sets.items()
        }
    everything = [each for own in found.values() for each in own]
    if plots:
        benchmark.draw(everything, plots / "reliability.png")
    rows = found | ({"all": everything} if len(found) > 1 else {})
    show({name: benchmark.summarise(own) for name, own in rows.items()}, as_json)
