"""The ratings that a desk has mapped to labels in the pages."""

from collections.abc import Mapping
from functools import cache

from dubito.ingest.lists.ratings import to_label
from dubito.records import Label
from dubito.records.entries import Revision
from dubito.settings.desk import DeskSettings
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import Write
from dubito.store.notes import update_note

RATINGS = "ratings"
"""The archive's note with the label for each of them."""


def with_mapped(desk: DeskSettings, archive: Archive, more: Mapping[str, str] | None = None) -> DeskSettings:
    """The desk's settings, with the ratings that it mapped on the page. An empty label in `more` takes one away."""
    noted = archive.notes.get(RATINGS) | dict(more or {})
    mapped = {words: Label(label) for words, label in noted.items() if label}
    return desk.model_copy(update={"ratings": mapped | desk.ratings})


def remap(archive: Archive, desk: DeskSettings, labels: Mapping[str, str], by: str | None = None) -> int:
    """Correct the mapping, and in the same step the entries that had their label from it. Returns how many did."""
    planned_at, noted = archive.revisions.latest(), archive.notes.get(RATINGS)
    old, new = with_mapped(desk, archive).labels(), with_mapped(desk, archive, labels).labels()
    was, becomes = cache(lambda words: to_label(words, old)), cache(lambda words: to_label(words, new))
    due = [
        entry.model_copy(update={"label": becomes(entry.rating)})
        for entry in archive.entries()
        if entry.label == was(entry.rating) != becomes(entry.rating)
    ]
    subject = ", ".join(words for words, label in labels.items() if label != noted.get(words))[:200]
    write = Write(
        Revision(kind="mapping", by=by, subject=subject),
        also=lambda connection: update_note(connection, RATINGS, labels),
        planned_at=planned_at,
    )
    return archive.add(due, write=write).updated
