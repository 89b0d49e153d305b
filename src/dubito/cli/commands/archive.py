"""`dubito archive`."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from dubito.cli.opening import opened
from dubito.cli.options import ArchiveOption, DataOption, JsonOption
from dubito.cli.outputs import desk_files, spare
from dubito.errors import InputError
from dubito.text.printing import printable

if TYPE_CHECKING:
    from dubito.ingest.lists.entries import Summary
    from dubito.models.protocols import Embedder
    from dubito.records import Entry

app = typer.Typer(help="Keep the archive of earlier checks.", no_args_is_help=True)

Format = Literal["jsonl", "csv", "claimreview"]
DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]
_SHOWN = 20


def _tally(counts: Mapping[str, int]) -> str:
    shown = [f"{printable(name)[:60]} ({count:,})" for name, count in list(counts.items())[:8]]
    return ", ".join(shown) + (f" and {len(counts) - len(shown):,} more" if len(counts) > len(shown) else "")


def _named(entry: "Entry") -> str:
    about = (entry.rating, entry.speaker, entry.publisher, entry.review_date or entry.claim_date, f"id {entry.id}")
    return f"“{entry.claim[:80]}” ({', '.join(map(str, filter(None, about)))})"


def _describe(summary: "Summary", dry_run: bool) -> Iterator[str]:
    counts = f"{summary.added:,} added, {summary.updated:,} updated, {summary.unchanged:,} unchanged"
    yield f"{'Dry run, nothing changed: ' if dry_run else ''}{counts}, {len(summary.skipped):,} skipped."
    if summary.revision:
        yield f"To take it back: dubito archive undo {summary.revision}"
    for conflict in summary.conflicts[:_SHOWN]:
        yield f"Conflict in {conflict.file}, {conflict.row}: {conflict.cause}"
    beside = [pair for pair in summary.kept_both if not pair.is_conflict]
    for pair in beside[:_SHOWN]:
        yield f"Kept both, {pair.file}, {pair.row}: {_named(pair.added)} was added beside {_named(pair.other)}."
    if beside:
        yield (
            f"Rows that share an entry's id or wording but are not plainly that entry: {len(beside):,}. "
            "If one was meant to replace the other, use `dubito archive remove ID`."
        )
    for held in summary.held[:_SHOWN]:
        told = [f"{name} is {ours} here and {theirs} in the file" for name, (ours, theirs) in held.differences.items()]
        yield f"Left as the desk changed it, “{held.claim[:80]}”: {'; '.join(told) or 'it was removed'}."
    if summary.held:
        yield f"Rows held back in whole or in part: {len(summary.held):,}. To let the file win, give --overwrite."
    if summary.repeated:
        yield f"Rows that repeat an entry: {summary.repeated:,}. Each entry is kept once."
    yield from _left_out(summary)


def _left_out(summary: "Summary") -> Iterator[str]:
    for skip in summary.skipped[:_SHOWN]:
        yield f"Skipped {skip.file}, {skip.row}: {skip.cause}" if skip.row else f"Skipped: {skip.cause}"
    if len(summary.skipped) > _SHOWN:
        yield f"And {len(summary.skipped) - _SHOWN:,} more. --json lists them all."
    if summary.unmapped_ratings:
        ratings = _tally(dict(summary.unmapped_ratings.most_common()))
        yield f"Ratings that map to no label are kept, and lend no verdict: {ratings}."
        yield "To map one, add it to [desk.ratings] in the settings and import again."
    if summary.unrated:
        yield f"Entries with no rating, which lend no verdict: {summary.unrated:,}."
    if summary.unread_columns:
        yield f"Columns not read: {', '.join(summary.unread_columns[:_SHOWN])}. To read one, give --column FIELD=NAME."


def _import(
    paths: Sequence[str | Path], archive: str | None, dry_run: bool, as_json: bool, ray: str | None = None, **how: Any
) -> "Summary":
    from pydantic_core import to_jsonable_python

    from dubito.ingest.lists.entries import import_files

    with opened(archive, ray=None if dry_run else ray) as (settings, store):
        summary = import_files(store.archive, paths, desk=settings.desk, dry_run=dry_run, **how)
    if as_json:
        print(json.dumps(vars(summary), default=to_jsonable_python))
    else:
        print(*map(printable, _describe(summary, dry_run)), sep="\n")
    return summary


@app.command("import")
def import_(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders; - is standard input.")],
    archive: ArchiveOption = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=NAME", help="Read a field from this column. Repeatable.")
    ] = None,
    date_order: Annotated[str | None, typer.Option(metavar="DMY|MDY", help="How to read 01/02/2024.")] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Embed on this Ray cluster.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Let the file undo the desk's changes.")] = False,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Add or correct checks from CSV, Excel, JSON, ClaimReview or saved pages."""
    from dubito.ingest.lists.columns import parse_columns

    how: dict[str, Any] = {"columns": parse_columns(column or []), "date_order": date_order, "overwrite": overwrite}
    summary = _import(files, archive, dry_run, as_json, ray, **how)
    if summary.skipped:
        raise typer.Exit(1 if summary.added + summary.updated + summary.unchanged else 2)


@app.command()
def starter(
    name: Annotated[str, typer.Argument(metavar="NAME", help="x-fact-it, x-fact or datacommons.")],
    archive: ArchiveOption = None,
    data: DataOption = None,
    dry_run: DryRunOption = False,
    as_json: JsonOption = False,
) -> None:
    """Download a public set of real checks and import it."""
    from dubito.lab.datasets import catalogue, locate

    starters = {each.name: each for each in catalogue().values() if each.starter}
    if name not in starters:
        raise InputError(f"'{name}' is no starter archive. Choose from {', '.join(starters)}.")
    chosen = starters[name]
    print(f"{chosen.about}. By {chosen.credit}. Terms: {chosen.terms}.", file=sys.stderr)
    folder = locate(name, data)
    _import([folder / file for file in chosen.starter], archive, dry_run, as_json)


@app.command()
def export(
    archive: ArchiveOption = None,
    kind: Annotated[Format | None, typer.Option("--format", help="Default: as --output is named, else jsonl.")] = None,
    path: Annotated[Path | None, typer.Option("--output", metavar="FILE", help="Default: standard output.")] = None,
) -> None:
    """Write the whole archive."""
    from dubito.publish.archive import export as write
    from dubito.publish.output import output

    named: dict[str, Format] = {".csv": "csv", ".json": "claimreview", ".jsonld": "claimreview", ".jsonl": "jsonl"}
    kind = kind or (named.get(path.suffix.lower()) if path else "jsonl")
    if kind is None:
        raise InputError(f"Cannot tell the format of {path}. Give --format jsonl, csv or claimreview.")
    spare(path, desk_files(path, archive))
    with opened(archive, reading=True) as (settings, store):
        if kind == "claimreview" and not (settings.desk.name and settings.desk.url):
            print("Set name and url under [desk] in the settings, for checks that lack their own.", file=sys.stderr)
        if path is None:
            sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
            write(store.archive.entries(), kind, sys.stdout, settings.desk)
        else:
            with output(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
                write(store.archive.entries(), kind, file, settings.desk)


def _ambiguity(entry: "Entry", embedder: "Embedder") -> str:
    from dubito.records import Claim
    from dubito.text.language import detect
    from dubito.triage import triage

    language = entry.language or detect(entry.claim)
    claim = Claim(text=entry.claim, language=language, speaker=entry.speaker, date=entry.claim_date)
    return triage(claim, embedder).category


@app.command()
def stats(archive: ArchiveOption = None, as_json: JsonOption = False) -> None:
    """Count the entries by label, publisher, language and ambiguity."""
    from dubito.models import Models
    from dubito.progress import track
    from dubito.records import Category

    with opened(archive, reading=True) as (settings, store):
        figures, embedder = store.archive.stats(), Models(settings.models).spotting
        entries = track(store.archive.entries(), "Triage", figures["entries"])
        classes = Counter(_ambiguity(entry, embedder) for entry in entries)
    figures["ambiguity"] = {category.value: classes[category] for category in Category}
    if as_json:
        print(json.dumps(figures))
        return
    print(f"Entries: {figures.pop('entries'):,}")
    for name, value in figures.items():
        if value and classes:
            text = _tally(value) if isinstance(value, dict) else printable(value)
            print(f"{name.replace('_', ' ').capitalize()}: {text}")


@app.command()
def remove(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="As in matches and exports.")],
    archive: ArchiveOption = None,
) -> None:
    """Remove entries. If one id is unknown, none is removed."""
    with opened(archive) as (_, store):
        if unknown := [each for each in ids if store.archive.get(each) is None]:
            raise InputError(f"The archive has no entry {unknown[0]!r}. `dubito archive export` shows the ids.")
        store.archive.remove(*ids)
        print(f"Removed {len(set(ids)):,}. To take it back: dubito archive undo {store.archive.revisions.latest()}")


@app.command()
def history(
    archive: ArchiveOption = None,
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to list.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """List the imports and edits, the newest first."""
    with opened(archive, reading=True) as (_, store):
        for each in store.archive.revisions.recent(limit):
            what = " ".join(filter(None, [each.kind, each.subject, each.by and f"by {each.by}"]))
            counts = f"{each.added:,} added, {each.updated:,} updated, {each.removed:,} removed"
            line = f"{each.number:>5}  {each.at:%Y-%m-%d %H:%M} UTC  {printable(what)}: {counts}"
            print(each.model_dump_json() if as_json else line)


@app.command()
def undo(
    number: Annotated[int, typer.Argument(metavar="REVISION", help="As `dubito archive history` lists it.")],
    archive: ArchiveOption = None,
) -> None:
    """Take back an import, a correction or a removal. Entries that were changed again since stay as they are."""
    with opened(archive) as (_, store):
        restored, kept = store.archive.undo(number)
    print(f"Entries put back as they were: {restored:,}.")
    if kept:
        print(f"Changed again since, and left: {printable(', '.join(kept[:20]))} ({len(kept):,} in all).")


@app.command()
def move(
    destination: Annotated[str, typer.Argument(metavar="URL|PATH", help="An empty PostgreSQL database or a new file.")],
    archive: ArchiveOption = None,
) -> None:
    """Copy the whole store (archive, library, cases and users) to another database. The original is kept."""
    from dubito.store import open_database
    from dubito.store.move import copy_store

    with opened(archive) as (_, store), closing(open_database(destination)) as target:
        rows = copy_store(store.database, target)
    print(
        f"Copied to {target.name}: entries {rows['entries']:,}, library documents {rows['library_documents']:,}, "
        f"cases {rows['cases']:,}, users {rows['users']:,}.\n"
        f"{store.name} is as it was, and stays in use until --archive or the settings name another store."
    )
