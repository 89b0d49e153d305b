"""The queue: lists and speeches go in, sorted cases come out."""

import re
from functools import partial
from typing import Any, get_args
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from dubito.errors import InputError
from dubito.ingest.lists.claims import read_claims
from dubito.ingest.speech.recordings import is_recording
from dubito.records import ClaimInput, Failure
from dubito.store.cases.editing import Group
from dubito.web.casework.edits import Direction
from dubito.web.forms import Form, Kept, Saved
from dubito.web.limits import PAGE
from dubito.web.speeches import Recording, Sent, chosen, claims_of, read_speech, review
from dubito.web.visits import PageNumber, TheVisit, Visit, Words

router = APIRouter(prefix="/queue")

_recordings = Kept[Recording]()


def queue_page(visit: Visit, group: Group | None = None, q: str = "", number: int = 1, **values: Any) -> Response:
    """One page of the queue."""
    cases, by_worth = visit.bench.cases, visit.request.query_params.get("sort") == "worth"
    groups, counts = cases.groups(group, q, (number - 1) * PAGE, PAGE + 1, by_worth=by_worth), cases.counts()
    values |= {"groups": groups[:PAGE], "more": len(groups) > PAGE, "page": number, "wanted": group, "q": q}
    values |= {"by_worth": by_worth, "aside": cases.aside(), "counts": counts, "live": counts["waiting"] > 0}
    return visit.page("queue.html", path="/queue", **values)


def _listed(form: Form) -> tuple[list[ClaimInput | Failure], str]:
    if not form.files:
        raise InputError("There is nothing to queue. Choose a file or paste a speech.")
    with Saved(form.files) as saved:
        rows = [row for path in saved.names for row in read_claims(path, date_order=form.fields.get("date_order"))]
    told = [Failure(id=row.id, error=saved.renamed(row.error)) if isinstance(row, Failure) else row for row in rows]
    return told, ", ".join(saved.names.values())


def _transcribed(visit: Visit) -> Response | None:
    """Recognised words are always shown to a person before they are queued."""
    form = visit.form
    alone = len(form.files) == 1 and not {"speech", "kind"} & form.fields.keys()
    if not (alone and is_recording(form.files[0].filename or "")):
        return None
    return visit.redirect(f"/queue/recordings/{_recordings.keep(Recording(form, visit.bench), visit.user)}")


@router.get("")
def show_queue(visit: TheVisit, status: Group | None = None, q: Words = "", number: PageNumber = 1) -> Response:
    return queue_page(visit, status, q, number)


@router.post("")
def add_to_queue(visit: TheVisit) -> Response:
    form, bench = visit.form, visit.bench
    visit.again = partial(queue_page, visit, form=form.fields)
    with bench.files:
        if reply := _transcribed(visit):
            return reply
        if form.fields.get("kind") == "list":
            rows, origin = _listed(form)
        elif form.fields.get("kind") == "chosen":
            rows, origin = chosen(form), form.fields.get("origin", "")[:200]
        else:
            sent = read_speech(form, visit.language)
            rows, origin = claims_of(sent, bench).rows(), sent.name
        if not rows:
            raise InputError("There is no claim to queue. Choose at least one, or paste one by itself under Check.")
        added, skipped = bench.queue(rows, visit.user, origin)
    return queue_page(visit, added=added, skipped=skipped)


@router.post("/speech")
def show_speech(visit: TheVisit) -> Response:
    visit.again = partial(queue_page, visit, form=visit.form.fields)
    with visit.bench.files:
        if reply := _transcribed(visit):
            return reply
        shown = review(read_speech(visit.form, visit.language), visit.bench, visit.language)
    token = quote(visit.form.fields.get("recording", ""), safe="")
    return visit.page("speech.html", path="/queue", token=token, **shown)


@router.get("/recordings/{token}")
def show_recording(visit: TheVisit, token: str) -> Response:
    recording = _recordings.get(token, visit.user)
    if recording.outcome is None:
        return visit.page("transcribing.html", recording=recording)
    if not isinstance(recording.outcome, Sent):
        return queue_page(visit, error=recording.outcome, form=recording.fields)
    with visit.bench.files:
        return visit.page("speech.html", token=token, **review(recording.outcome, visit.bench, visit.language))


@router.get("/recordings/{token}/sound")
def play_recording(visit: TheVisit, token: str) -> Response:
    return FileResponse(_recordings.get(token, visit.user).path)


@router.post("/cases")
def act_on_cases(visit: TheVisit, status: Group | None = None) -> Response:
    """Each ticked case comes with the version that the page showed, and stands for the repeats listed under it."""
    visit.again, fields, cases = partial(queue_page, visit, status), visit.form.fields, visit.bench.cases
    ticked = (re.fullmatch(r"case-(\d{1,9}) (\d{1,9})", f"{name} {value}") for name, value in fields.items())
    versions, action = {int(found[1]): int(found[2]) for found in ticked if found}, fields.get("action", "")
    if not versions or action not in (*get_args(Direction), "delete", "restore", "erase"):
        raise InputError("Tick at least one case, then choose what to do with it.")
    repeats = re.findall(r"\d{1,9}", " ".join(fields.get(f"repeats-{number}", "") for number in versions))
    versions = {number: cases.get(number).version for number in map(int, repeats)} | versions
    if action == "delete":
        cases.remove(versions, visit.user)
        return queue_page(visit, status, deleted=list(versions))
    if action in get_args(Direction):
        visit.bench.edit_all(versions, action, visit.user)
    elif action == "restore":
        cases.restore(versions, visit.user)
    elif "confirmed" in fields:
        cases.purge(versions)
    else:
        return visit.page("erase.html", path="/queue", doomed=cases.deleted(versions))
    return queue_page(visit, status, done=len(versions))
