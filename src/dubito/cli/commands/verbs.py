"""`dubito check`, `match`, `triage` and `decompose`. They take the same options."""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from dubito.cli.options import AllOption, ArchiveOption, DeviceOption, JsonOption, ProfileOption, TopOption
from dubito.cli.outputs import desk_files, spare
from dubito.errors import InputError

if TYPE_CHECKING:
    from dubito.records import Failure, Result

VERBS = {
    "check": "Give an explained verdict on a claim, or say why there is none.",
    "match": "Find who has checked a claim already.",
    "triage": "Say whether a claim can be checked as worded.",
    "decompose": "Break a claim into literal and implied yes/no questions.",
}


def run_verb(
    context: typer.Context,
    claim: Annotated[str | None, typer.Argument(metavar="[CLAIM]", help="The claim, in quotes.")] = None,
    source: Annotated[
        str | None, typer.Option("--input", metavar="FILE", help="Claims in a table, JSON or lines; - for stdin.")
    ] = None,
    text: Annotated[
        str | None, typer.Option(metavar="FILE", help="A recording, transcript, post or screenshot: take its claims.")
    ] = None,
    top: TopOption = None,
    everything: AllOption = False,
    as_json: JsonOption = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report: .csv, .xlsx, .md or .html.")
    ] = None,
    archive: ArchiveOption = None,
    evidence: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file, folder or URL to read. Repeatable.")
    ] = None,
    title: Annotated[
        list[str] | None, typer.Option(metavar="[FILE=]TITLE", help="What a table counts, if its file does not say.")
    ] = None,
    outside: Annotated[
        list[str] | None,
        typer.Option("--source", metavar="NAME", help="Ask web, wikipedia, google, worldbank or eurostat. Repeatable."),
    ] = None,
    speaker: Annotated[str | None, typer.Option(help="Who said it.")] = None,
    date: Annotated[str | None, typer.Option(help="When, such as 2024-03-31.")] = None,
    venue: Annotated[str | None, typer.Option(help="Where.")] = None,
    lang: Annotated[str | None, typer.Option(help="Its language, such as en or it. Default: detected.")] = None,
    top_k: Annotated[int, typer.Option(min=1, max=1000, help="The most matches and quotes to list.")] = 5,
    count: Annotated[int | None, typer.Option(min=1, max=50, help="The number of questions.")] = None,
    method: Annotated[Literal["default", "paper"], typer.Option(help="Ours, or the papers' as published.")] = "default",
    profile: ProfileOption = None,
    decomposer: Annotated[str | None, typer.Option(metavar="NAME", help="What writes the questions.")] = None,
    max_error: Annotated[
        float | None, typer.Option(help="The share of lent ratings that may be of another claim.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=NAME", help="Which column of --input holds a field.")
    ] = None,
    date_order: Annotated[Literal["DMY", "MDY"] | None, typer.Option(help="How to read 03/04/2021.")] = None,
    journal: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep finished claims here, to resume after a stop.")
    ] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Spread the claims over a Ray cluster.")] = None,
    device: DeviceOption = None,
) -> None:
    """Run the verb that the command is named after."""
    if sum(given is not None for given in (claim, source, text)) != 1:
        raise InputError("Give one of: a claim in quotes, --input FILE or --text FILE.")
    from dubito import batch
    from dubito.checker import Checker
    from dubito.cli import inputs, render
    from dubito.settings import load_settings
    from dubito.shortlist import SHOWN

    settings = load_settings(
        archive=archive,
        profile=profile,
        models={"device": device},
        match={"max_error": max_error},
        questions={"decomposer": decomposer},
        sources={"use": outside or None},
    )
    if output and journal and output.resolve() == journal.resolve():
        raise InputError("--output and --journal name one file. Give each its own.")
    spare(output, [source, text, *(evidence or []), *desk_files(output, archive)])
    options = {"speaker": speaker, "date": date, "venue": venue, "language": lang, "count": count}
    verb, given = str(context.info_name), inputs.defaults(options, date_order)
    make_checker = partial(Checker, method=method, top_k=top_k, settings=settings)
    checked, left_out = set[str | int | None](), 0
    if text is None:
        rows = inputs.with_defaults(inputs.rows(claim, source, column or [], date_order), given)
    else:
        with make_checker() as checker:
            found = inputs.spoken(text, checker, given, look_up=verb in ("check", "match"))
        make_checker = partial(make_checker, models=checker.models)
        # A program reads JSON, and can stop where it likes.
        top = None if everything else top or (None if as_json else SHOWN)
        rows, checked = iter(found.rows(top)), {each.given.id for each in found.checked}
        left_out = len(found.fresh[top:]) if top else 0
    first = render.show_first if claim and not as_json else None
    make_checker = partial(make_checker, evidence=evidence or (), title=title or (), first_reading=first)
    results = batch.run(
        make_checker, verb, rows, ray=ray, journal=journal, progress=claim is None and not sys.stdout.isatty()
    )
    failures = _deliver(results, as_json, output, checked)
    if left_out:
        render.warn(f"The speech has more claims that rank lower ({left_out:,}). Add --all or --top N to take them.")
    if failures:
        raise typer.Exit(1)


def _deliver(
    results: Iterable["Result | Failure"], as_json: bool, output: Path | None, checked: set[str | int | None]
) -> int:
    """Print each result, with a heading above those `checked` before, and write the report. Counts the failures."""
    from dubito.cli import render
    from dubito.records import Failure, Result

    failures = 0
    warned: set[str] = set()

    def printed() -> Iterator["Result | Failure"]:
        nonlocal failures
        for result in results:
            failures += isinstance(result, Failure)
            for warning in [] if isinstance(result, Failure) else result.warnings:
                if as_json and warning not in warned:
                    render.warn(warning)
                    warned.add(warning)
            if as_json:
                sys.stdout.buffer.write(result.model_dump_json().encode() + b"\n")
                sys.stdout.flush()
            else:
                if result.id in checked:
                    render.heading_of_checked(result.language if isinstance(result, Result) else "en")
                    checked.clear()
                render.show(result)
            yield result

    if output:
        from dubito.publish.results import write

        write(printed(), output)
    else:
        for _ in printed():
            pass
    return failures
