"""Files of earlier checks, into the archive."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from pydantic import ValidationError

from dubito.errors import InputError
from dubito.ingest.files import name_of, walk
from dubito.ingest.lists.claimreview import host
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.dates import with_dates
from dubito.ingest.lists.formats import SUFFIXES, read_rows
from dubito.ingest.lists.ratings import reconcile
from dubito.ingest.lists.rows import Row
from dubito.records import Entry, Label, explain
from dubito.records.entries import Revision, beside
from dubito.settings.desk import DeskSettings
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import Write
from dubito.store.archive.reconciling import Held, Reconciler
from dubito.store.databases.columns import storable

RATINGS = "ratings"
"""The archive's note with the label for each rating that the desk mapped by hand."""


@dataclass(frozen=True)
class Skipped:
    """A row, or a whole file of a folder, that was left out."""

    file: str
    row: str | None
    cause: str


@dataclass
class Summary:
    """What an import did, or would do."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    repeated: int = 0
    unrated: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    unmapped_ratings: Counter[str] = field(default_factory=Counter)
    unread_columns: list[str] = field(default_factory=list)
    conflicts: list[Skipped] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    revision: int | None = None


def to_entry(row: Row, desk: DeskSettings) -> Entry:
    """A row whose dates have been read, as an entry."""
    if row.fault:
        raise InputError(row.fault)
    fields = {name: row.text(name) for name in ("id", "title", "url", "publisher", "speaker")}
    # With no column for the rating, "label" is the publisher's word for it.
    rating, stated = (row.text("rating"), row.text("label")) if "rating" in row.values else (row.text("label"), None)
    if (supplied := row.text("supplied_publisher")) not in (None, desk.name, host(fields["url"])):
        fields["publisher"] = supplied
    # CheckThat!'s PolitiFact rows have addresses without their site.
    if (fields["id"] or "").startswith("vclaim-pol-") and (fields["url"] or "").startswith("/"):
        fields |= {"url": f"https://www.politifact.com{fields['url']}", "publisher": "PolitiFact"}
    try:
        return Entry(
            claim=(row.text("claim") or "").replace("\r\n", "\n").replace("\r", "\n"),
            rating=rating,
            label=reconcile(rating, stated, desk.labels()),
            claim_date=row.values.get("claim_date"),
            review_date=row.values.get("review_date"),
            language=row.language(),
            **fields,
        )
    except ValidationError as error:
        raise InputError(explain(error)) from error


class EntryReader:
    """Reads files into entries, and notes in its `summary` what it could not use."""

    def __init__(
        self, desk: DeskSettings | None = None, columns: Mapping[str, str] | None = None, date_order: str | None = None
    ) -> None:
        self.desk, self.columns, self.date_order = desk or DeskSettings(), Columns(columns), date_order
        self.summary = Summary()

    def read(self, paths: Sequence[str | Path]) -> Iterator[Entry]:
        """The entries of files and folders. Every file named is opened first, so that a bad one changes nothing."""
        return chain.from_iterable([self._folder(Path(p)) if Path(p).is_dir() else self._file(p) for p in paths])

    def _file(self, path: str | Path) -> Iterator[Entry]:
        rows = with_dates(read_rows(path, self.columns), ["claim_date", "review_date"], self.date_order)
        first = list(islice(rows, 1))
        return self._entries(chain(first, rows), name_of(path))

    def _folder(self, folder: Path) -> Iterator[Entry]:
        paths = walk(folder, SUFFIXES)
        if not paths:
            raise InputError(f"{folder} holds no tables, JSON files or saved pages. Check the path.")
        return chain.from_iterable(map(self._file_or_skip, paths))

    def _file_or_skip(self, path: Path) -> Iterator[Entry]:
        try:
            yield from self._file(path)
        except InputError as error:
            self.summary.skipped.append(Skipped(str(path), None, str(error)))

    def _entries(self, rows: Iterable[Row], name: str) -> Iterator[Entry]:
        claims: dict[str, int] = {}
        ratings: dict[tuple[str, dt.date | None], str] = {}
        for row in rows:
            self.summary.unread_columns += [c for c in row.unread if c not in self.summary.unread_columns][:50]
            try:
                entry = to_entry(row, self.desk)
                # The second would silently replace the first.
                if entry.id and claims.setdefault(entry.id, hash(entry.claim)) != hash(entry.claim):
                    raise InputError(f"Another claim has the id {entry.id}. Change it, or ignore ids with --column id=")
            except InputError as error:
                self.summary.skipped.append(Skipped(name, row.place, str(error)))
                continue
            said = entry.label or entry.rating
            if said and (first := ratings.setdefault((entry.identity, entry.review_date), said)) != said:
                cause = f"“{entry.claim[:100]}” is rated {said} here and {first} above. Both are kept: remove one."
                self.summary.conflicts.append(Skipped(name, row.place, cause))
                entry = entry.model_copy(update={"id": beside(entry.identity, said)})
            if entry.rating and not entry.label:
                self.summary.unmapped_ratings[entry.rating] += 1
            self.summary.unrated += not (entry.rating or entry.label)
            yield entry


def with_mapped(desk: DeskSettings, archive: Archive, more: Mapping[str, str] | None = None) -> DeskSettings:
    """The desk's settings, with the ratings that it mapped on the page."""
    mapped = {words: Label(label) for words, label in (archive.notes.get(RATINGS) | dict(more or {})).items()}
    return desk.model_copy(update={"ratings": mapped | desk.ratings})


def import_files(
    archive: Archive,
    paths: Sequence[str | Path],
    *,
    desk: DeskSettings | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    dry_run: bool = False,
    overwrite: bool = False,
    revision: Revision | None = None,
) -> Summary:
    """Add the checks in files and folders to the archive. A bad row is skipped and the rest go on.

    A row that would undo the desk's own change is held back, unless `overwrite` is set.
    """
    reader = EntryReader(with_mapped(desk or DeskSettings(), archive), columns, date_order)
    entries, summary = reader.read(paths), reader.summary
    if first := list(islice(entries, 1)):
        rows, before = Reconciler(archive, overwrite), archive.revisions.latest()
        revision = revision or Revision(kind="import", subject=storable(", ".join(Path(p).name for p in paths)[:200]))
        counts = archive.add(rows.reconciled(chain(first, entries)), dry_run, Write(revision, rows.replaced))
        filled_in = min(len(rows.replaced), counts.added)
        summary.added, summary.updated = counts.added - filled_in, counts.updated + filled_in
        summary.unchanged, summary.repeated, summary.held = counts.unchanged, counts.repeated, rows.held
        if not dry_run and summary.added + summary.updated and archive.revisions.latest() == before + 1:
            summary.revision = before + 1
    return summary
