"""Uploaded recordings: transcribed one at a time while their pages wait, and kept for a while to be played."""

import logging
import threading
from dataclasses import dataclass
from pathlib import Path

from dubito.errors import DubitoError, InputError
from dubito.ingest.documents.prose import Document
from dubito.ingest.speech.recordings import read_recording
from dubito.models.speech import Transcriber
from dubito.web.forms import Form
from dubito.web.uploads import Uploads

_log = logging.getLogger(__name__)


@dataclass
class Recording:
    """A file, the fields that came with it, and how many of its seconds are done."""

    path: Path
    name: str
    fields: dict[str, str]
    done: float = 0.0
    total: float = 0.0
    document: Document | None = None
    error: DubitoError | None = None


class Recordings:
    """The last few, until the server stops."""

    def __init__(self, transcriber: Transcriber) -> None:
        self._transcriber, self._uploads, self._turn = transcriber, Uploads(), threading.Lock()
        self._held = dict[str, Recording]()

    def start(self, form: Form, owner: str) -> str:
        """A token for the form's one file."""
        token = self._uploads.keep(form, owner)
        [(path, name)] = self._uploads.get(token, owner).names.items()
        self._held[token] = Recording(path, name, form.fields)
        for gone in [key for key, each in list(self._held.items()) if not each.path.exists()]:
            self._held.pop(gone, None)
        threading.Thread(target=self._transcribe, args=[self._held[token]], daemon=True).start()
        return token

    def get(self, token: str, owner: str) -> Recording:
        """For whoever sent it."""
        self._uploads.get(token, owner)
        return self._held[token]

    def _transcribe(self, recording: Recording) -> None:
        def progress(done: float, total: float) -> None:
            recording.done, recording.total = done, total

        try:
            with self._turn:
                recording.document = read_recording(recording.path, self._transcriber, None, progress)
        except DubitoError as error:
            recording.error = type(error)(str(error).replace(str(recording.path), recording.name))
        except Exception:  # Its page would wait for ever.
            _log.exception("A recording could not be transcribed.")
            recording.error = InputError(f"{recording.name} could not be transcribed. The server's log says why.")
