"""Files that wait between an import's preview and the import, so that nobody chooses them twice."""

import secrets
import shutil
import tempfile
import threading
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path

from dubito.errors import InputError
from dubito.web.forms import Form, Saved

_MOST = 10


@dataclass(frozen=True)
class _Upload:
    owner: str
    folder: tempfile.TemporaryDirectory[str]
    saved: Saved


class Uploads:
    """The last few. Each folder goes when it is dropped, or with the process."""

    def __init__(self) -> None:
        self._waiting = OrderedDict[str, _Upload]()
        self._turn = threading.Lock()

    def keep(self, form: Form, owner: str) -> str:
        """A token for the form's files."""
        folder, token = tempfile.TemporaryDirectory(prefix="dubito-"), secrets.token_urlsafe(16)
        with form.saved() as saved:
            names = {Path(shutil.move(path, folder.name)): name for path, name in saved.names.items()}
        with self._turn:
            self._waiting[token] = _Upload(owner, folder, Saved(names))
            while len(self._waiting) > _MOST:
                self._waiting.popitem(last=False)[1].folder.cleanup()
        return token

    def get(self, token: str, owner: str) -> Saved:
        """The files, for whoever sent them."""
        upload = self._waiting.get(token)
        if upload is None or upload.owner != owner:
            raise InputError("Those files are no longer here. Choose them again.")
        return upload.saved

    def drop(self, token: str) -> None:
        """Delete the files."""
        with self._turn:
            if upload := self._waiting.pop(token, None):
                upload.folder.cleanup()
