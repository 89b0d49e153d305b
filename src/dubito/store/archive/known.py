"""When a file's row is an entry that the archive knows, and what it may change there.

Only exact agreement counts. Claims that look alike are often different checks.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from dubito.records import Entry
from dubito.store.archive.revisions import Past

_VALUES = ("rating", "title", "url", "publisher", "speaker", "claim_date", "review_date")
_RATING = frozenset({"rating", "label"})
# Sheets number their rows from 1. A hash or a UUID, as in an export, cannot come twice by chance.
_UNIQUE = re.compile(r"[0-9a-f]{16}|[0-9a-f]{8}-[0-9a-f]{4}-|~[0-9a-f]{8}$")
_MADE = re.compile(r"[0-9a-f]{20}(~[0-9a-f]{8})?")


@lru_cache(maxsize=4096)
def tidy(value: object) -> str:
    """A value less its case, spacing, Unicode form, and the quotes and full stop around it."""
    return " ".join(unicodedata.normalize("NFC", str(value)).casefold().split()).strip('"“”«» ').rstrip('."”»')


def clashes(one: Entry, other: Entry) -> set[str]:
    """The fields that both fill in, and differently. A label stands in for a rating that has no words."""
    pairs = {name: (getattr(one, name), getattr(other, name)) for name in ("claim", *_VALUES)}
    if not all(pairs["rating"]):
        pairs["rating"] = one.label, other.label
    return {name for name, (mine, theirs) in pairs.items() if mine and theirs and tidy(mine) != tidy(theirs)}


def filled(entry: Entry, row: Entry) -> Entry:
    """The entry with what the row says. A blank says nothing, but a new rating never keeps the old label."""
    said = {name: value for name, value in row if value}
    if row.rating and row.rating != entry.rating:
        said["label"] = row.label
    elif "rating" in clashes(entry, row):
        said["rating"] = None
    return entry.model_copy(update=said)


@dataclass(frozen=True)
class Known:
    """An entry and its history. `said` is what earlier rows of this import have said of it."""

    entry: Entry
    past: Sequence[Past] = ()
    removed: bool = False
    said: Entry | None = None

    @classmethod
    def of(cls, now: Entry | None, past: Sequence[Past]) -> "Known | None":
        """None if the entry is not there, unless that is because a person removed it."""
        if now:
            return cls(now, past)
        gone = [before for before, after in _edits(past, None) if after is None]
        return cls(gone[-1], past, removed=True) if gone else None

    @cached_property
    def corrected(self) -> set[str]:
        """The fields that hold a person's correction."""
        edits = [(before, after) for before, after in _edits(self.past, None if self.removed else self.entry) if after]
        names = {n for n, now in self.entry for old, new in edits if getattr(old, n) != getattr(new, n) == now}
        return names | _RATING if names & _RATING else names

    @cached_property
    def versions(self) -> list[Entry]:
        """The entry as it is, and as a sheet that lacks the desk's corrections may have it."""
        earlier = [each.before for each in self.past if each.kind == "edit" and each.before and self.corrected]
        return [self.entry, *(self.entry.model_copy(update=e.model_dump(include=self.corrected)) for e in earlier)]

    @property
    def has_own_id(self) -> bool:
        """Whether the id came with the entry. One that Dubito made depends on which columns it read."""
        return not _MADE.fullmatch(self.entry.identity)

    def is_open_to(self, row: Entry, overwrite: bool) -> bool:
        """Rows of one import never correct each other: nothing says which is right."""
        if self.said is None:
            return True
        other_id = row.id and self.said.id and row.id != self.said.id
        return not other_id and clashes(row, self.said) <= (set() if overwrite else self.corrected)

    def is_named_by(self, row: Entry) -> bool:
        """Whether the row has the entry's identity."""
        id = self.entry.identity
        if id == row.identity or id.rpartition("~")[0] == row.identity:
            return True
        bare = (each.model_copy(update={"id": None}) for each in self.versions)
        return not (row.id or self.has_own_id) and any(each.identity == row.identity for each in bare)

    def agrees_with(self, row: Entry) -> bool:
        """Whether the row could be the entry, read from more columns or fewer."""
        return any(not clashes(row, each) for each in self.versions)

    def may_take(self, row: Entry) -> bool:
        """Whether agreeing is enough, without the identity. The desk's own check never takes another's source."""
        if row.id and self.has_own_id:
            return False
        foreign = (row.url and not self.entry.url) or (row.publisher and not self.entry.publisher)
        return not (foreign and self.entry.identity.startswith("case-")) and self.agrees_with(row)

    def is_corrected_by(self, row: Entry) -> bool:
        """Whether a row with the entry's identity is plainly the same check, although they differ."""
        if row.id and row.id == self.entry.id and _UNIQUE.search(row.id):
            return True
        differences = [clashes(row, each) - {"title"} for each in self.versions]
        if row.id and row.url and row.url == self.entry.url:
            return any("claim" not in each for each in differences)
        return any(each in (set(), {"rating"}, {"speaker"}, {"url"}) for each in differences)


def _edits(past: Sequence[Past], now: Entry | None) -> list[tuple[Entry, Entry | None]]:
    """People's corrections and removals, each as the entry before it and after."""
    states = [*(each.before for each in past), now][1:]
    return [(e.before, after) for e, after in zip(past, states, strict=True) if e.kind == "edit" and e.before]
