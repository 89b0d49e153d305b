"""Single archive entries, as people look them up and correct them."""

from dubito.ingest.lists.ratings import reconcile
from dubito.records import Entry
from dubito.settings.desk import DeskSettings
from dubito.store import Archive
from dubito.store.cases.editing import NotFoundError


def find(archive: Archive, id: str) -> Entry:
    """The entry with this id."""
    entry = archive.get(id)
    if entry is None:
        raise NotFoundError("The archive has no such entry. Search for it by its words.")
    return entry


def labelled(entry: Entry, desk: DeskSettings) -> Entry:
    """The entry with the label that an import would give it."""
    return entry.model_copy(update={"label": reconcile(entry.rating, entry.label, desk.labels())})
