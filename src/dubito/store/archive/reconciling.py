"""A file's rows beside what the archive holds: which is a correction, which another entry, which would undo an edit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from dubito.records import Entry
from dubito.records.entries import beside
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import as_stored
from dubito.store.archive.revisions import Past
from dubito.store.pages import pages
from dubito.text.words import words

# The share of their longer words that two wordings of one claim have in common.
_REWORDED = 0.4
_SHORT_WORD = 3
_REMEMBERED_CHARACTERS = 300


@dataclass(frozen=True)
class Held:
    """A row that was left out because the desk has since changed its entry. No `differences` means removed."""

    id: str
    claim: str
    differences: dict[str, tuple[str | None, str | None]]
    """For each field, the archive's value and the file's."""


class Reconciler:
    """Lives for one import. `replaced` gathers the entries that a fuller row takes the place of."""

    def __init__(self, archive: Archive, overwrite: bool) -> None:
        self._archive, self._overwrite = archive, overwrite
        self._taken: dict[str, str] = {}
        self.held: list[Held] = []
        self.replaced: set[str] = set()

    def reconciled(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The rows to write, each under the id that it is to have."""
        for page in pages(entries):
            rows = list(map(as_stored, page))
            known = self._known([row.identity for row in rows])
            rows = [self._placed(row, known) if given.id else row for given, row in zip(page, rows, strict=True)]
            self._find_twins([row for row in rows if known[row.identity][0] is None])
            for row in rows:
                self._taken.setdefault(row.identity, "")
                self.replaced.discard(row.identity)
                if held := None if self._overwrite else _held(row, *known[row.identity]):
                    self.held.append(held)
                else:
                    yield row

    def _known(self, ids: Sequence[str]) -> dict[str, tuple[Entry | None, list[Past]]]:
        now, past = self._archive.several(ids), self._archive.revisions.past(ids)
        return {id: (now.get(id), past.get(id, [])) for id in ids}

    def _placed(self, row: Entry, known: dict[str, tuple[Entry | None, list[Past]]]) -> Entry:
        """Sheets number their rows from 1, so an id on an unrelated claim names another entry."""
        id = row.identity
        versions = self._versions(id, *known[id])
        if versions and not any(_is_same(row, each) for each in versions):
            others = self._known([*self._archive.revisions.under(id), beside(id, row.claim)])
            same = (other for other in others if any(_is_same(row, v) for v in self._versions(other, *others[other])))
            id = next(same, beside(id, row.claim))
            known |= others
        self._taken[id] = row.claim[:_REMEMBERED_CHARACTERS]
        return row.model_copy(update={"id": id})

    def _versions(self, id: str, now: Entry | None, past: Sequence[Past]) -> list[Entry]:
        in_this_import = Entry(claim=self._taken[id]) if self._taken.get(id, "").strip() else None
        return list(filter(None, [now, in_this_import, *(each.before for each in past if each.kind == "edit")]))

    def _find_twins(self, new: Sequence[Entry]) -> None:
        """An id that Dubito made depends on the columns that it read. With more of them, the row gets another."""
        rows = {row.claim: row for row in new}
        for old in self._archive.worded(list(rows)) if rows else []:
            made = old.id == old.model_copy(update={"id": None}).identity and old.id not in self._taken
            fuller = rows[old.claim]
            if made and all(getattr(fuller, name) == value for name, value in old if value and name != "id"):
                self.replaced.add(old.identity)


def _is_same(row: Entry, other: Entry) -> bool:
    if row.claim == other.claim or (row.url and row.url == other.url):
        return True
    mine, theirs = (
        {w for w in words(each.claim[:_REMEMBERED_CHARACTERS]) if len(w) > _SHORT_WORD} for each in (row, other)
    )
    return len(mine & theirs) >= _REWORDED * len(mine | theirs) > 0


def _held(row: Entry, now: Entry | None, past: Sequence[Past]) -> Held | None:
    """The row is held back if it would bring back an entry, or a value, that a person took out."""
    if now is None:
        return Held(row.identity, row.claim, {}) if past and past[-1].kind == "edit" else None
    differing = [name for name, value in row if value != getattr(now, name)]
    states = [*(each.before for each in past), now]
    edits = [(each.before, after) for each, after in zip(past, states[1:], strict=True) if each.kind == "edit"]
    if not any(
        before and after and getattr(row, name) == getattr(before, name) != getattr(after, name)
        for before, after in edits
        for name in differing
    ):
        return None
    ours, theirs = now.model_dump(mode="json"), row.model_dump(mode="json")
    return Held(row.identity, row.claim, {name: (ours[name], theirs[name]) for name in differing})
