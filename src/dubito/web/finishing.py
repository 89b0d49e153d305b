"""A person's rating: stored on the case and in the archive by one transaction."""

import datetime as dt
import uuid
from dataclasses import replace

from dubito.records import Claim, Entry
from dubito.records.cases import Case, Ruling
from dubito.records.entries import Revision
from dubito.store import Archive
from dubito.store.archive.importing import Write
from dubito.store.cases.editing import Cases, ConflictError, apply
from dubito.web.edits import Finish


def as_entry(claim: Claim, ruling: Ruling, publisher: str | None) -> Entry:
    """The ruling as the archive holds it."""
    return Entry(
        **ruling.model_dump(include={"claim", "label", "rating", "title", "url"}),
        id=ruling.entry,
        publisher=publisher,
        speaker=claim.speaker,
        claim_date=claim.date,
        review_date=ruling.at.astimezone().date(),
        language=claim.language,
    )


def finish(
    case: Case, edit: Finish, by: str, rating: str, publisher: str | None, cases: Cases, archive: Archive
) -> None:
    """`rating` is the label in the desk's words."""
    if edit.begun and any(each.action == "finish" and each.version > edit.begun for each in cases.history(case.id)):
        raise ConflictError
    earlier, verdict = case.decision.ruling, case.suggestion.verdict
    own = earlier if earlier and not earlier.linked else None
    link = None if own or edit.url else _repeated(case, edit, archive)
    ruling = Ruling(
        **edit.model_dump(include={"label", "title", "url", "note"}),
        rating=rating,
        claim=edit.claim or case.claim.text,
        speaker=case.claim.speaker,
        claim_date=case.claim.date,
        language=case.claim.language,
        byline=by,
        date=dt.date.today(),
        by=by,
        at=dt.datetime.now(dt.UTC),
        entry=link or (own.entry if own else f"case-{uuid.uuid4().hex[:16]}"),
        linked=link is not None,
    )
    entry = as_entry(case.claim, ruling, publisher)
    if own and (held := archive.get(own.entry)):
        # Only what this decision changes is written, so a correction made in the archive stays.
        before = as_entry(case.claim, own, publisher)
        changed = {name: value for name, value in entry if value != getattr(before, name)}
        entry = held.model_copy(update=changed | ({"rating": rating} if "label" in changed else {}))
    decided = {"ruling": ruling, "changes_from": case.version + 1, "cancelled": case.decision.cancelled}
    change = edit.change(case, by, None, verdict.label if verdict else None, edit.label, **decided)
    change = replace(change, event=change.event.model_copy(update={"note": edit.note}))
    write = Write(
        Revision(by=by, subject=f"case {case.id}"), also=lambda connection: apply(connection, case.id, change)
    )
    archive.add([] if link else [entry], write=write)


def _repeated(case: Case, edit: Finish, archive: Archive) -> str | None:
    """The entry that rates this claim so already. A stale one does not, nor one of a part of the claim."""
    same = (str(each.id) for each in case.judged if each.relation == "same" and not (each.caveat or each.part))
    return next((id for id in same if (entry := archive.get(id)) and entry.label == edit.label), None)
