"""A file's rows beside what the archive holds: which is a correction, which another entry, which would undo an edit.

Whatever is imported, and in whatever order:

1. No check is lost. A row changes an entry only if it is plainly that entry, and never blanks a value.
2. A person's correction or removal stands, unless `overwrite` is set.
3. Every row ends up in the archive, or is reported.
4. The same import again changes nothing.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, count

from dubito.records import Entry
from dubito.records.entries import beside
from dubito.store.archive.entries import Archive
from dubito.store.archive.importing import as_stored
from dubito.store.archive.known import Known, clashes, filled, tidy
from dubito.store.batching import batched

Place = tuple[str, str]
"""A file, and a row of it."""

# A row is compared with so many entries of its wording. A column of ratings taken for the claims has thousands.
_MOST_ALIKE = 20


@dataclass(frozen=True)
class Held:
    """A row that would undo the desk's change to its entry. No `differences` means that the entry was removed."""

    id: str
    claim: str
    differences: dict[str, tuple[str | None, str | None]]
    """For each field that the desk corrected, the archive's value and the file's."""


@dataclass(frozen=True)
class KeptBoth:
    """A row that has the id or the wording of `other`, is not plainly that entry, and was added beside it."""

    file: str
    row: str
    added: Entry
    other: Entry

    @property
    def is_conflict(self) -> bool:
        """Whether nothing but the rating tells them apart."""
        unlike = self.added.label is None or self.added.label != self.other.label
        return unlike and clashes(self.added, self.other) - {"title"} == {"rating"}


class Reconciler:
    """Lives for one import.

    `replaced` gathers the entries that now have an id of their own, and `unplaced` the rows that fit several alike.
    """

    def __init__(self, archive: Archive, overwrite: bool) -> None:
        self._archive, self._overwrite = archive, overwrite
        self._known: dict[str, Known] = {}
        self._alike: defaultdict[str, list[str]] = defaultdict(list)
        self._edited: defaultdict[str, list[str]] = defaultdict(list)
        for entry in archive.revisions.edited():
            self._edited[tidy(entry.claim)].append(entry.identity)
        self.held: list[Held] = []
        self.kept_both: list[KeptBoth] = []
        self.unplaced: list[Place] = []
        self.replaced: set[str] = set()

    def reconciled(self, rows: Iterable[tuple[Place, Entry]]) -> Iterator[Entry]:
        """The entries to write, each under the id that it is to have."""
        # What earlier batches wrote is kept in a nameless file, so that memory stays flat.
        with closing(sqlite3.connect("")) as done:
            done.executescript("CREATE TABLE done (id PRIMARY KEY, claim, entry, said); CREATE INDEX c ON done (claim)")
            for given in batched(rows):
                batch = [
                    (place, as_stored(row).model_copy(update={} if row.id else {"id": None})) for place, row in given
                ]
                self._look_up([row for _, row in batch], done)
                yield from filter(None, (self._settle(place, row) for place, row in batch))
                done.executemany(
                    "INSERT OR REPLACE INTO done VALUES (?, ?, ?, ?)",
                    (
                        (id, tidy(each.entry.claim), each.entry.model_dump_json(), each.said.model_dump_json())
                        for id, each in self._known.items()
                        if each.said
                    ),
                )

    def _look_up(self, rows: Sequence[Entry], done: sqlite3.Connection) -> None:
        """Load every entry that one of these rows could be."""
        self._alike.clear()
        for entry in self._archive.worded(list({row.claim for row in rows})):
            self._list(entry)
        for claim in {tidy(row.claim) for row in rows}:
            written = done.execute("SELECT id FROM done WHERE claim = ? LIMIT ?", (claim, _MOST_ALIKE))
            self._alike[claim] += [*chain(*written), *self._edited.get(claim, [])]
        ids = {*chain(*self._alike.values()), *chain(*map(_ids_for, rows))}
        now, past, self._known = self._archive.several(ids), self._archive.revisions.past(ids), {}
        for id in ids:
            if written := done.execute("SELECT entry, said FROM done WHERE id = ?", (id,)).fetchone():
                entry, said = map(Entry.model_validate_json, written)
                self._known[id] = Known(entry, past.get(id, ()), said=said)
            elif known := Known.of(now.get(id), past.get(id, ())):
                self._known[id] = known

    def _list(self, entry: Entry) -> None:
        alike = self._alike[tidy(entry.claim)]
        if len(alike) < _MOST_ALIKE and entry.identity not in alike:
            alike.append(entry.identity)

    def _settle(self, place: Place, row: Entry) -> Entry | None:
        ids = dict.fromkeys([*_ids_for(row), *self._alike[tidy(row.claim)]])
        near = [self._known[id] for id in ids if id in self._known and id not in self.replaced]
        free = [each for each in near if each.is_open_to(row, self._overwrite)]
        best = _closest(row, _candidates(row, free))
        if not best:
            return self._add(place, row, near)
        if len(best) > 1 and any(_adds_to(each.entry, row) for each in best):
            self.unplaced.append(place)
            return None
        return self._merge(row, best[0])

    def _add(self, place: Place, row: Entry, near: Sequence[Known]) -> Entry:
        further = (beside(row.identity, f"{number} {row.model_dump_json()}") for number in count())
        free = chain(
            (id for id in _ids_for(row) if id not in self._known),
            (id for id in further if id not in self._known and not self._archive.revisions.past([id])),
        )
        entry = row.model_copy(update={"id": next(free)})
        pairs = [KeptBoth(*place, entry, each.entry) for each in near if not each.removed]
        if row.id == entry.id:  # With another id and another speaker, it is plainly another check.
            pairs = [pair for pair in pairs if "speaker" not in clashes(row, pair.other)]
        self.kept_both += sorted(pairs, key=lambda pair: not pair.is_conflict)[:1]
        self._known[entry.identity] = Known(entry, said=row)
        self._list(entry)
        return entry

    def _merge(self, row: Entry, known: Known) -> Entry | None:
        old, id = known.entry, known.entry.identity
        if known.removed and not self._overwrite:
            self.held.append(Held(id, row.claim, {}))
            return None
        kept = set() if self._overwrite else known.corrected
        theirs = filled(old, row)
        new = theirs.model_copy(update=old.model_dump(include={"id", *kept}))
        if held := [
            name for name in Entry.model_fields if name in kept and getattr(theirs, name) != getattr(old, name)
        ]:
            here, there = old.model_dump(mode="json"), theirs.model_dump(mode="json")
            self.held.append(Held(id, row.claim, {name: (here[name], there[name]) for name in held}))
        edited = any(each.kind == "edit" and each.before for each in known.past)
        if row.id and row.id not in self._known and not (known.has_own_id or known.said or edited):
            self.replaced.add(id)
            new = new.model_copy(update={"id": row.id})
        said = filled(known.said, row) if known.said else row
        self._known[new.identity] = replace(known, entry=new, removed=False, said=said)
        self._list(new)
        return None if held and new == old else new


def _ids_for(row: Entry) -> list[str]:
    """The ids that a row may be given: its own, and others for when that one is taken."""
    id = row.identity
    return [id, beside(id, row.claim), beside(id, row.model_dump_json())]


def _adds_to(entry: Entry, row: Entry) -> bool:
    return any(value and not getattr(entry, name) for name, value in row if name != "id")


def _candidates(row: Entry, near: Sequence[Known]) -> list[Known]:
    """The entries that the row could be, of the surest kind that there is."""
    named = [each for each in near if each.is_named_by(row)]
    if agreeing := [each for each in named if each.agrees_with(row)]:
        return agreeing
    fitting = [each for each in near if each.may_take(row)]
    # A row without an id that is in the archive already is no correction of another entry.
    if whole := [each for each in fitting if not (row.id or _adds_to(each.entry, row))]:
        return whole
    corrected = [each for each in named if each.is_corrected_by(row)]
    return [each for each in corrected if len(corrected) == 1 or each.entry.id == row.id] or fitting


def _closest(row: Entry, candidates: Sequence[Known]) -> list[Known]:
    """Those that have the most of the row's values as they stand, any that is in the archive first."""
    shared = [sum(bool(value) and value == getattr(each.entry, name) for name, value in row) for each in candidates]
    best = [each for each, number in zip(candidates, shared, strict=True) if number == max(shared)]
    return sorted(best, key=lambda each: each.removed)
