"""What a change in the archive does to the cases that rest on it."""

from collections.abc import Collection

from dubito.models.protocols import Floats
from dubito.records import Entry, Match
from dubito.records.cases import Case, EntryChange, Suggestion
from dubito.store import Archive

# A new check further than this from a claim is not worth matching it again.
_NEAR_COSINE = 0.5
_NEAREST = 5


def followed(case: Case, vector: Floats | None, changed: Collection[str], archive: Archive) -> Suggestion:
    """The suggestion once these entries have changed. A finished case is only flagged; an open one is matched anew."""
    suggestion, ruling = case.suggestion, case.decision.ruling
    touched = [match for match in suggestion.matches or [] if match.id in changed]
    now = archive.several(str(match.id) for match in touched)
    altered = {match.id for match in touched if _differs(match, now.get(str(match.id)))}
    borrowed = {match.id for match in case.judged if match.relation != "related"} | {ruling and ruling.entry}
    changes = [
        EntryChange(entry=id, claim=match.claim, was=match.rating or match.label, now=now.get(id), version=case.version)
        for match in touched
        if (id := str(match.id)) in altered and id in borrowed
    ]
    # A check that is changed back leaves nothing to see to.
    earlier = [change for change in suggestion.changes if not (ruling and change.entry in {m.id for m in touched})]
    update: dict[str, object] = {"changes": [*earlier, *changes]}
    if not ruling and not case.decision.cancelled and (altered or _has_news(case, vector, changed, archive)):
        update["matches"] = None
    return suggestion.model_copy(update=update)


def _differs(match: Match, entry: Entry | None) -> bool:
    return entry is None or (entry.claim, entry.rating, entry.label) != (match.claim, match.rating, match.label)


def _has_news(case: Case, vector: Floats | None, changed: Collection[str], archive: Archive) -> bool:
    if vector is None or vector.size != archive.index.state().dimensions:
        return False
    near = archive.search(case.claim.text, vector, _NEAREST)
    return any(hit.cosine >= _NEAR_COSINE and hit.entry.id in changed for hit in near)
