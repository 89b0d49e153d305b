"""What one request may bring, how much work may wait, and the status of each refusal."""

from threading import Semaphore

from dubito.errors import ArchiveError, DubitoError, InputError
from dubito.limits import MB
from dubito.store.cases.editing import ConflictError, NotFoundError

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


class SignInError(InputError):
    """The request comes from nobody that the server knows."""


class RefusalError(DubitoError):
    """Any other refusal, with its status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def status_of(error: Exception) -> int:
    """4xx if the sender can mend it. A full queue, the archive and the models are the server's trouble."""
    statuses = {SignInError: 401, NotFoundError: 404, ConflictError: 409, TooLargeError: 413, ArchiveError: 503}
    other = error.status if isinstance(error, RefusalError) else 422 if isinstance(error, InputError) else 503
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), other)


class Lane:
    """Slow work that a request waits for, in a `with` block: two at a time, and a bounded number behind them."""

    def __init__(self) -> None:
        self._places, self._turns = Semaphore(MAX_WAITING), Semaphore(2)

    def __enter__(self) -> None:
        if not self._places.acquire(blocking=False):
            raise BusyError(f"{MAX_WAITING} requests are waiting already. Try again shortly.")
        self._turns.acquire()

    def __exit__(self, *_: object) -> None:
        self._turns.release()
        self._places.release()
