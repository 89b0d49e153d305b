"""A person's article: stored on the case, with its rating in the archive, by one transaction."""

import datetime as dt
import uuid
from dataclasses import replace
from typing import Any

from dubito.errors import InputError
from dubito.lexicon import LANGUAGES
from dubito.publish.articles import as_entry, in_language
from dubito.publish.drafting import citable, correction
from dubito.records.articles import Article, Citation, CorrectionNote
from dubito.records.cases import Case, Ruling
from dubito.records.entries import Revision
from dubito.settings.desk import DeskSettings
from dubito.store import Archive
from dubito.store.archive.importing import Write
from dubito.store.cases.editing import Cases, ConflictError, apply
from dubito.web.casework.edits import Cited, Finish


def starting(case: Case, by: str) -> dict[str, Any]:
    """An article's fields before an edit: as they were published, or else as the claim came."""
    claim, ruling = case.claim, case.decision.ruling
    fields = {"claim": claim.text, "speaker": claim.speaker, "claim_date": claim.date, "language": claim.language}
    fields |= {"byline": by, "date": dt.date.today()}
    fields |= {name: value for name, value in ruling or () if name in Article.model_fields}
    return fields | ({} if fields["language"] in LANGUAGES else {"language": "en"})


def drafted(case: Case, edit: Finish, by: str, desk: DeskSettings) -> Article:
    """The article that an edit would publish."""
    start, earlier = starting(case, by), case.decision.ruling
    given = edit.model_dump(include=edit.model_fields_set & Article.model_fields.keys() - {"citations"})
    fields = start | {name: value for name, value in given.items() if value or not _is_needed(name)}
    if edit.citations is not None:
        offered = citable(case, fields["language"])
        fields["citations"] = list({each.key: _cited(each, offered) for each in edit.citations}.values())
    article = Article(**fields | {"rating": in_language(desk, fields["language"]).words(edit.label)})
    if earlier and (told := correction(earlier, article, edit.correction)):
        corrections = [*earlier.corrections, CorrectionNote(date=dt.date.today(), text=told)]
        return article.model_copy(update={"corrections": corrections})
    return article


def _is_needed(name: str) -> bool:
    return Article.model_fields[name].is_required()


def _cited(ticked: Cited, offered: dict[str, Citation]) -> Citation:
    if not (citation := offered.get(ticked.key)):
        raise InputError("A ticked source is no longer among the findings. Read the draft again.")
    described = ticked.model_dump(exclude_unset=True) | {"source": ticked.source or citation.source}
    return citation.model_copy(update=described)


def require_current(case: Case, edit: Finish, cases: Cases) -> None:
    """Refuse a draft if the case has moved on from its page, or if someone has decided since it was begun."""
    decided = (each.version for each in cases.history(case.id) if each.action == "finish")
    if edit.version != case.version or max(decided, default=0) > (edit.begun or edit.version):
        raise ConflictError


def finish(case: Case, edit: Finish, by: str, desk: DeskSettings, cases: Cases, archive: Archive) -> None:
    """Publish the article."""
    require_current(case, edit, cases)
    article, earlier, verdict = drafted(case, edit, by, desk), case.decision.ruling, case.suggestion.verdict
    own = earlier if earlier and not earlier.linked else None
    link = None if own or article.url else _repeated(case, edit, archive)
    id = link or (own.entry if own else f"case-{uuid.uuid4().hex[:16]}")
    ruling = Ruling(**dict(article), by=by, at=dt.datetime.now(dt.UTC), entry=id, linked=link is not None)
    entry = as_entry(article, id, desk.name, case.claim.language)
    if own and (held := archive.get(own.entry)):
        # Only what this decision changes is written, so a correction made in the archive stays.
        before = as_entry(own, id, desk.name, case.claim.language)
        changed = {name: value for name, value in entry if value != getattr(before, name)}
        entry = held.model_copy(update=changed | ({"rating": article.rating} if "label" in changed else {}))
    decided = {"ruling": ruling, "changes_from": case.version + 1, "cancelled": case.decision.cancelled}
    change = edit.change(case, by, None, verdict.label if verdict else None, edit.label, **decided)
    change = replace(change, event=change.event.model_copy(update={"note": article.note}))
    write = Write(
        Revision(by=by, subject=f"case {case.id}"), also=lambda connection: apply(connection, case.id, change)
    )
    archive.add([] if link else [entry], write=write)


def _repeated(case: Case, edit: Finish, archive: Archive) -> str | None:
    """The entry that rates this claim so already. A stale one does not, nor one of a part of the claim."""
    same = (str(each.id) for each in case.judged if each.relation == "same" and not (each.caveat or each.part))
    return next((id for id in same if (entry := archive.get(id)) and entry.label == edit.label), None)
