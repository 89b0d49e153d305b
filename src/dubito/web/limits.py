"""What one request may bring, how much work may wait, and the status of each refusal."""

from dubito.errors import ArchiveError, DubitoError, InputError
from dubito.store.cases.editing import ConflictError, NotFoundError

MB = 1_000_000
MAX_UPLOAD = 50 * MB
MAX_RECORDING = 1_000 * MB
MAX_BODY = 5 * MB
MAX_FILES = 20
MAX_PARAGRAPHS = 10_000
MAX_QUESTION_LENGTH = 1_000
MAX_CITATIONS = 100
MAX_LIST = 2_000
MAX_QUEUED = 10_000
MAX_WAITING = 32
# The largest id that both databases take.
MAX_NUMBER = 2**31 - 1
PAGE = 50


class TooLargeError(InputError):
    """A request brings more than a limit allows."""


class BusyError(DubitoError):
    """Too much work is waiting already."""


def status_of(error: Exception) -> int:
    """4xx if the sender can mend it. A full queue, the archive and the models are the server's trouble."""
    statuses = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413, ArchiveError: 503, InputError: 422}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 503)
