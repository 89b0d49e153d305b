"""`dubito train verdicts`, `reader` and `wording`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from dubito.cli.opening import configured_models, empty_checker
from dubito.cli.options import AdapterOutputOption, DataOption, ProfileOption, StartFromOption, TrainingDeviceOption
from dubito.cli.outputs import fitted

app = typer.Typer()

OutputOption = Annotated[Path, typer.Option(help="The file of weights to write.")]


@app.command("verdicts")
def verdicts(
    output: OutputOption,
    sources: Annotated[
        list[Path] | None,
        typer.Option("--input", help="Your own cases: JSON lines with claim, evidence and expected. Repeatable."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME", help="teaching, or the dev part of a set of `eval findings`."),
    ] = None,
    data: DataOption = None,
    profile: ProfileOption = None,
) -> None:
    """Fit the decision. Set models.score_cache, so that no case is read twice."""
    from dubito.check.reading import Reader
    from dubito.lab.evaluation.verdicts.finding_sets import named
    from dubito.lab.teaching.course import course
    from dubito.lab.teaching.labelled import KnownClaim
    from dubito.lab.training.lines import read_lines
    from dubito.lab.training.verdicts import improved

    names = names or ([] if sources else ["teaching"])
    cases = [case for source in sources or [] for case in read_lines(source, KnownClaim)]
    cases += [case for name in names if name != "teaching" for case in named(name, data, "dev")]
    with fitted(output, sources or []) as draft, empty_checker(profile=profile or "careful") as checker:
        lessons = [case.lesson(checker.prepare(case)) for case in cases]
        teaching = course(data) if "teaching" in names else []
        reader = Reader(checker.models, checker.profile.model, checker.settings.evidence.verdict_weights)
        decision, report = improved(checker.pipeline, reader, lessons, teaching)
        print(report)
        draft.write_text(decision.model_dump_json() + "\n", encoding="utf-8")
    print(f"Wrote {output.resolve()}. To use it, set verdict_weights to this path in the [evidence] table.")


@app.command("reader")
def teach_reader(
    output: AdapterOutputOption,
    data: DataOption = None,
    start_from: StartFromOption = None,
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    device: TrainingDeviceOption = None,
) -> None:
    """Teach the shipped adapter that compares a claim with its sources. It takes hours, and 5 GB of disk."""
    from dubito.check.decision import CONCLUSIONS
    from dubito.lab.teaching.course import course, drills
    from dubito.lab.training.adapters.scoring import teach_scores
    from dubito.lab.training.verdicts import shown

    with empty_checker() as checker:
        lessons = partial(shown, checker.pipeline, [*course(data), *drills(data)])
        teach_scores(checker.models, lessons, len(CONCLUSIONS), output, start_from, epochs, device)


@app.command("wording")
def wording(output: OutputOption) -> None:
    """Fit the shipped models of hearsay and harm on Dubito's own sentences."""
    from dubito.check.wording import Traits
    from dubito.lab.training.wording import fit, held_out_accuracy, sentences

    embedder = configured_models().spotting
    for name in Traits.model_fields:
        print(f"{name}: {held_out_accuracy(sentences(name), embedder):.0%} of the held-out sentences are right.")
    traits = Traits(**{name: fit(sentences(name), embedder) for name in Traits.model_fields})
    with fitted(output, []) as draft:
        draft.write_text(traits.model_dump_json() + "\n", encoding="utf-8")
