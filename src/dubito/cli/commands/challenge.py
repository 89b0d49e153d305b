"""`dubito challenge`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from dubito.errors import InputError


def challenge(
    file: Annotated[Path, typer.Argument(help="Claims or checks, in any format that `archive import` takes.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same rewrites by rule.")] = 0,
    chat: Annotated[bool, typer.Option("--chat", help="Ask the language model first.")] = False,
) -> None:
    """Rewrite claims as headlines and as posts, to test matching. Prints JSON lines."""
    from dubito.ingest.lists.entries import EntryReader, Skipped
    from dubito.lab.evaluation.matching.challenge import challenge_rows, chat_writer
    from dubito.progress import track
    from dubito.records import Entry
    from dubito.settings import load_settings

    settings, writer = load_settings(), None
    if chat:
        from dubito.models import Models

        models = Models(settings.models)
        writer = chat_writer(models.language, models.entailer)
    reader = EntryReader(settings.desk)
    entries: dict[str, Entry] = {}
    for place, entry in reader.placed([file]):
        if entries.setdefault(entry.identity, entry).claim != entry.claim and entry.id:
            reader.summary.skipped.append(Skipped(*place, f"Another claim has the id {entry.id}. Change it."))
    if not entries:
        raise InputError(f"{file} holds no claims. Give one a line, or a table with a 'claim' column.")
    for entry in track(entries.values(), "Rewriting", len(entries)):
        for row in challenge_rows(entry, seed, writer):
            print(json.dumps(row, ensure_ascii=False))
    for skipped in reader.summary.skipped:
        print(f"Skipped {skipped.row or skipped.file}: {skipped.cause}", file=sys.stderr)
    if reader.summary.skipped:
        raise typer.Exit(1)
