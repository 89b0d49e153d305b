"""What a change in the archive does to the cases that rest on it."""

from collections.abc import Collection

from dubito.models.protocols import Floats
from dubito.records import Entry, Match
from dubito.records.cases import Case, EntryChange, Ruling, Suggestion
from dubito.store import Archive

# A new check further than this from a claim is not worth matching it again.
_NEAR_COSINE = 0.5
_NEAREST = 5


def borrowed(case: Case) -> dict[str, Entry]:
    """The checks that a case rests on, as it knows them. It outlives the matches, which a new search replaces."""
    ruling = case.decision.ruling
    matched = {match.id: _gist(match) for match in case.judged if match.id and match.relation != "related"}
    rejected = {id for id, judgement in case.decision.matches.items() if judgement.relation == "different"}
    known = matched | case.suggestion.borrowed
    return {id: entry for id, entry in known.items() if id not in rejected or (ruling and ruling.entry == id)}


def followed(case: Case, vector: Floats | None, changed: Collection[str], archive: Archive) -> Suggestion:
    """The suggestion once these entries have changed. A finished case is only flagged; an open one is matched anew."""
    suggestion, ruling, known = case.suggestion, case.decision.ruling, borrowed(case)
    watched = known | ({ruling.entry: _gist(ruling)} if ruling and not ruling.linked else {})
    flags, matches = {flag.entry: flag for flag in case.flags}, {each.id: each for each in suggestion.matches or []}
    now = archive.several(id for id in {*watched, *flags, *matches} if id and id in changed)
    for id in filter(changed.__contains__, sorted({*watched, *flags})):
        # One flag an entry, from how the desk last knew it. A check that is changed back leaves nothing to see to.
        flag, entry = flags.pop(id, None) or _flag(id, watched[id]), now.get(id)
        if entry is None or _flag(id, entry) != flag.model_copy(update={"now": None, "version": 0}):
            flags[id] = flag.model_copy(update={"now": entry, "version": case.version})
        if known.pop(id, None) and entry:
            known[id] = _gist(entry)
    seen = [change for change in suggestion.changes if change not in case.flags]
    update: dict[str, object] = {"changes": [*seen, *flags.values()], "borrowed": known}
    altered = any(id not in now or _gist(now[id]) != _gist(each) for id, each in matches.items() if id in changed)
    if not ruling and (altered or _has_news(case, vector, changed, archive)):
        # A stopped case searches again when it is taken up.
        update |= {"matched_at": -1} if case.decision.cancelled else {"matches": None}
    return suggestion.model_copy(update=update)


def _gist(check: Entry | Match | Ruling) -> Entry:
    return Entry(claim=check.claim, rating=check.rating, label=check.label)


def _flag(id: str, entry: Entry) -> EntryChange:
    return EntryChange(
        entry=id, claim=entry.claim, was=entry.rating or entry.label, label=entry.label, now=None, version=0
    )


def _has_news(case: Case, vector: Floats | None, changed: Collection[str], archive: Archive) -> bool:
    if vector is None or vector.size != archive.index.state().dimensions:
        return False
    near = archive.search(case.claim.text, vector, _NEAREST)
    return any(hit.cosine >= _NEAR_COSINE and hit.entry.id in changed for hit in near)
