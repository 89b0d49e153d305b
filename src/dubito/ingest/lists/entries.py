"""Files of earlier checks, into the archive."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from dubito.errors import InputError
from dubito.ingest.files import name_of, walk
from dubito.ingest.lists.claimreview import host
from dubito.ingest.lists.columns import Columns
from dubito.ingest.lists.dates import with_dates
from dubito.ingest.lists.formats import SUFFIXES, read_rows
from dubito.ingest.lists.mapped import with_mapped
from dubito.ingest.lists.ratings import reconcile
from dubito.ingest.lists.rows import Row
from dubito.records import Entry
from dubito.records.entries import Revision
from dubito.settings.desk import DeskSettings
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import Write
from dubito.store.archive.reconciling import Held, KeptBoth, Place, Reconciler
from dubito.store.databases.columns import storable

Placed = Iterator[tuple[Place, Entry]]
_UNPLACED = "It fits several entries alike. Add the id, speaker or date that tells them apart."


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
    kept_both: list[KeptBoth] = field(default_factory=list)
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
    claim = (row.text("claim") or "").replace("\r\n", "\n").replace("\r", "\n")
    rated = {"rating": rating, "label": reconcile(rating, stated, desk.labels())}
    dates = {name: row.values.get(name) for name in ("claim_date", "review_date")}
    return Entry.from_user({"claim": claim, "language": row.language(), **rated, **dates, **fields})


class EntryReader:
    """Reads files into entries, and notes in its `summary` what it could not use."""

    def __init__(
        self, desk: DeskSettings | None = None, columns: Mapping[str, str] | None = None, date_order: str | None = None
    ) -> None:
        self.desk, self.columns, self.date_order = desk or DeskSettings(), Columns(columns), date_order
        self.summary = Summary()

    def read(self, paths: Sequence[str | Path]) -> Iterator[Entry]:
        """The entries of files and folders. Every file named is opened first, so that a bad one changes nothing."""
        return (entry for _, entry in self.placed(paths))

    def placed(self, paths: Sequence[str | Path]) -> Placed:
        """The same, each with where it stands."""
        return chain.from_iterable([self._folder(Path(p)) if Path(p).is_dir() else self._file(p) for p in paths])

    def _file(self, path: str | Path) -> Placed:
        rows = with_dates(read_rows(path, self.columns), ["claim_date", "review_date"], self.date_order)
        first = list(islice(rows, 1))
        return self._entries(chain(first, rows), name_of(path))

    def _folder(self, folder: Path) -> Placed:
        paths = walk(folder, SUFFIXES)
        if not paths:
            raise InputError(f"{folder} holds no tables, JSON files or saved pages. Check the path.")
        return chain.from_iterable(map(self._file_or_skip, paths))

    def _file_or_skip(self, path: Path) -> Placed:
        try:
            yield from self._file(path)
        except InputError as error:
            self.summary.skipped.append(Skipped(str(path), None, str(error)))

    def _entries(self, rows: Iterable[Row], name: str) -> Placed:
        for row in rows:
            self.summary.unread_columns += [c for c in row.unread if c not in self.summary.unread_columns][:50]
            try:
                entry = to_entry(row, self.desk)
            except InputError as error:
                self.summary.skipped.append(Skipped(name, row.place, str(error)))
                continue
            if entry.rating and not entry.label:
                self.summary.unmapped_ratings[entry.rating] += 1
            self.summary.unrated += not (entry.rating or entry.label)
            yield (name, row.place), entry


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

    What would undo the desk's own change is held back, unless `overwrite` is set.
    """
    reader = EntryReader(with_mapped(desk or DeskSettings(), archive), columns, date_order)
    entries, summary = reader.placed(paths), reader.summary
    if first := list(islice(entries, 1)):
        before, rows = archive.revisions.latest(), Reconciler(archive, overwrite)
        revision = revision or Revision(kind="import", subject=storable(", ".join(Path(p).name for p in paths)[:200]))
        write = Write(revision, rows.replaced, planned_at=before)
        counts = archive.add(rows.reconciled(chain(first, entries)), dry_run, write)
        filled_in = min(len(rows.replaced), counts.added)
        summary.added, summary.updated = counts.added - filled_in, counts.updated + filled_in
        summary.unchanged, summary.repeated, summary.held = counts.unchanged, counts.repeated, rows.held
        summary.skipped += [Skipped(*place, _UNPLACED) for place in rows.unplaced]
        summary.kept_both = rows.kept_both
        summary.conflicts = [_conflict(pair) for pair in rows.kept_both if pair.is_conflict]
        if not dry_run and summary.added + summary.updated and archive.revisions.latest() == before + 1:
            summary.revision = before + 1
    return summary


def _conflict(pair: KeptBoth) -> Skipped:
    here, there = (each.rating or each.label for each in (pair.added, pair.other))
    rated = f"“{pair.added.claim[:100]}” is rated {here} here and {there} in entry {pair.other.id}"
    return Skipped(pair.file, pair.row, f"{rated}. Both are kept: remove one.")
