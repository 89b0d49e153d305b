"""An import from the page: a preview in which columns and ratings are mapped, then the import itself."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from dubito.errors import InputError
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.entries import EntryReader, Skipped, Summary, import_files
from dubito.ingest.lists.formats import read_rows
from dubito.ingest.lists.mapped import RATINGS, with_mapped
from dubito.records import Entry, Label
from dubito.records.base import fingerprint
from dubito.records.entries import Revision
from dubito.settings.desk import DeskSettings
from dubito.store.databases.columns import storable
from dubito.web.casework.bench import Bench
from dubito.web.forms import Form, Kept, Saved

FIELDS = ("claim", "rating", "speaker", "claim_date", "review_date", "title", "url", "publisher", "id")
_SAMPLE, _MOST_RATINGS = 5, 50
# Between the preview and the import, so that nobody chooses the files twice.
_uploads = Kept[Saved]()


@dataclass(frozen=True)
class _Sheet:
    """The first file's header, and the columns that a person chose for its fields."""

    header: list[str]
    columns: dict[str, str]

    @property
    def note(self) -> str:
        return f"columns {fingerprint(json.dumps(self.header))}"

    @property
    def shown(self) -> dict[str, str]:
        return {field: self.header[places[0]] for field, places in Columns(self.columns).layout(self.header).items()}


def _sheet(path: Path, form: Form, bench: Bench) -> _Sheet:
    columns = Columns()
    with suppress(InputError):
        next(read_rows(path, columns), None)
    plain = _Sheet([name for name in columns.header if name], {})
    if not (plain.header and any(name.startswith("column-") for name in form.fields)):
        return replace(plain, columns=bench.archive.notes.get(plain.note))
    chosen = {field: form.fields.get(f"column-{field}", "") for field in FIELDS}
    return replace(plain, columns={field: name for field, name in chosen.items() if name != plain.shown.get(field, "")})


def chosen_labels(form: Form) -> dict[str, str]:
    """The label chosen for each rating on a form, or "" for none."""
    rows = {name.removeprefix("words-"): words for name, words in form.fields.items() if name.startswith("words-")}
    chosen = {words: form.fields.get(f"label-{at}", "") for at, words in rows.items()}
    return {words: label if label in list(Label) else "" for words, label in chosen.items()}


def _sample(path: Path, desk: DeskSettings, sheet: _Sheet, order: str | None) -> list[Entry]:
    with suppress(InputError):
        return list(islice(EntryReader(desk, sheet.columns, order).read([path]), _SAMPLE))
    return []


def _readable(saved: Saved, sheet: _Sheet, order: str | None) -> tuple[list[Path], list[Skipped]]:
    """One bad file among several does not stop the rest."""
    good, bad = [], []
    for path, name in saved.names.items():
        try:
            EntryReader(None, sheet.columns, order).read([path])
            good.append(path)
        except InputError as error:
            # The page has its own way to name a column.
            bad.append(Skipped(name, None, str(error).partition(" Add a header, or give")[0]))
    return good, bad


def import_form(form: Form, bench: Bench, user: str) -> dict[str, Any]:
    """What the page shows next. Nothing is written while the claim or a rating is unmapped and unconfirmed."""
    if not form.files and "upload" not in form.fields:
        raise InputError("There is nothing to import. Choose a file.")
    token = form.fields.get("upload") or _uploads.keep(Saved(form.files), user)
    saved, order = _uploads.get(token, user), form.fields.get("date_order")
    ratings = {words: label for words, label in chosen_labels(form).items() if label}
    first = next(iter(saved.names))
    sheet, desk = _sheet(first, form, bench), with_mapped(bench.desk, bench.archive, ratings)
    paths, bad = _readable(saved, sheet, order)
    if not (paths or sheet.header):
        _uploads.drop(token, user)
        raise InputError(saved.renamed(" ".join(each.cause for each in bad)))
    revision = Revision(kind="import", by=user, subject=storable(", ".join(saved.names[path] for path in paths))[:200])

    def run(dry_run: bool) -> Summary:
        how: dict[str, Any] = {"columns": sheet.columns, "date_order": order, "overwrite": "overwrite" in form.fields}
        return import_files(bench.archive, paths, desk=desk, dry_run=dry_run, revision=revision, **how)

    summary = run(dry_run=True)
    doubtful = summary.unmapped_ratings or summary.unrated >= summary.added + summary.updated + summary.unchanged > 0
    preview = "dry_run" in form.fields or not paths or bool(doubtful and "upload" not in form.fields)
    shown: dict[str, Any] = {"dry_run": preview, "upload": token, "header": sheet.header, "columns": sheet.shown}
    if preview:
        unmapped = dict.fromkeys(summary.unmapped_ratings, "") | ratings
        shown |= {"sample": _sample(first, desk, sheet, order), "ratings": list(unmapped.items())[:_MOST_RATINGS]}
    else:
        summary = run(dry_run=False)
        if "upload" in form.fields:
            bench.archive.notes.update(sheet.note, {field: sheet.shown.get(field, "") for field in FIELDS})
            bench.archive.notes.update(RATINGS, ratings)
        _uploads.drop(token, user)
    skipped = [saved.renamed(f"{r.file}, {r.row}: {r.cause}" if r.row else r.cause) for r in [*bad, *summary.skipped]]
    return shown | {"skipped": skipped, "summary": summary, "fields": FIELDS, "form": form.fields}
