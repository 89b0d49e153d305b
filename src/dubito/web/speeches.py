"""A speech, recording or post from a form: its claims, one view of the whole, and who made each claim."""

import io
import logging
import threading
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from starlette.datastructures import UploadFile

from dubito.errors import DubitoError, InputError
from dubito.ingest.documents.evidence import cautions, open_document
from dubito.ingest.documents.prose import Document
from dubito.ingest.speech.recordings import read_recording
from dubito.lexicon import say
from dubito.records import ClaimInput, Failure, Span, explain
from dubito.records.base import fingerprint
from dubito.shortlist import SHOWN, Shortlist, shortlist
from dubito.web.casework.bench import Bench, require_readable
from dubito.web.forms import Form, Saved

# The archive is searched for this many claims, the most worth checking, while a person waits.
_MOST_MATCHED = 300


@dataclass(frozen=True)
class Sent:
    """A document under the name that its sender knows, and the fields that came with it."""

    name: str
    document: Document
    fields: dict[str, str]


def read_speech(form: Form, language: str) -> Sent:
    """The pasted text, or the one file."""
    if form.files and "speech" in form.fields:
        raise InputError("There is both a file and pasted text. Give one at a time.")
    files = form.files
    if pasted := form.fields.get("speech"):
        files = [UploadFile(io.BytesIO(pasted.encode()), filename=say("web", language, "from_speech"))]
    if len(files) != 1:
        raise InputError("There is nothing to queue. Choose one file or paste a speech.")
    with Saved(files) as saved:
        [(path, name)] = saved.names.items()
        return Sent(form.fields.get("origin", name)[:200], open_document(path), form.fields)


class Recording:
    """A form's one file, which is transcribed in its turn while its page shows how many of its seconds are done."""

    _turn = threading.Lock()

    def __init__(self, form: Form, bench: Bench) -> None:
        self._saved, self.fields, self.done, self.total = Saved(form.files), form.fields, 0.0, 0.0
        [(self.path, self.name)] = self._saved.names.items()
        self.outcome: Sent | DubitoError | None = None
        threading.Thread(target=self._transcribe, args=[bench], daemon=True).start()

    def _transcribe(self, bench: Bench) -> None:
        def progress(done: float, total: float) -> None:
            self.done, self.total = done, total

        try:
            with self._turn:
                document = read_recording(self.path, bench.checker.models.transcriber, None, progress)
            self.outcome = Sent(self.name, document, self.fields)
        except DubitoError as error:
            self.outcome = type(error)(self._saved.renamed(str(error)))
        except Exception:  # Its page would wait for ever.
            logging.getLogger(__name__).exception("A recording could not be transcribed.")
            self.outcome = InputError(f"{self.name} could not be transcribed. The server's log says why.")


def claims_of(sent: Sent, bench: Bench, matched: int = 0) -> Shortlist:
    """The form's speaker is for the claims that have none of their own."""
    require_readable(len(sent.document.texts))
    about = {field: sent.fields.get(field) for field in ("speaker", "date", "venue")}
    found = shortlist(sent.document, bench.checker, about, matched)
    if not (found.speech.claims or sent.document.recognised):
        raise InputError("No sentence of that text makes a checkable claim. Paste one by itself under Check.")
    return found


def review(sent: Sent, bench: Bench, language: str) -> dict[str, Any]:
    """What the view shows. It stores nothing."""
    found = claims_of(sent, bench, _MOST_MATCHED)
    listed = [*found.fresh, *found.checked]
    notices = [*cautions(sent.document, sent.name), *(failure.error for failure in found.failures)]
    if len(listed) > _MOST_MATCHED:
        notices.append(say("web", language, "partly_matched", count=_MOST_MATCHED))
    paragraphs: list[tuple[str, list[Span]]] = [(text, []) for text in sent.document.texts]
    for said in found.speech.claims:
        paragraphs[said.paragraph][1].append(said.span)
    speakers = sorted({each.given.speaker for each in listed if each.given.speaker})
    shown = {"name": sent.name, "form": sent.fields, "found": found, "shown": SHOWN, "speakers": speakers}
    return shown | {"paragraphs": paragraphs, "notices": notices}


def chosen(form: Form) -> list[ClaimInput | Failure]:
    """The ticked claims. A claim's own correction of its speaker comes before a new name for all of a speaker's."""
    fields, rows = form.fields, list[ClaimInput | Failure]()
    renamed = {was: fields.get(f"now-{key[4:]}") for key, was in fields.items() if key.startswith("was-")}
    for sent in (value for key, value in fields.items() if key.startswith("claim-")):
        try:
            row = ClaimInput.model_validate_json(sent)
        except ValidationError as error:
            raise InputError(explain(error)) from None
        # A field that was emptied is not sent.
        speaker = fields.get(f"speaker-{fingerprint(sent)}", None if "speakers" in fields else row.speaker)
        if speaker and speaker == row.speaker:
            speaker = renamed.get(speaker) or speaker
        rows.append(row.model_copy(update={"speaker": speaker and speaker.strip()}))
    return rows
