"""The threads that work through the cases."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from dubito.checker import Checker
from dubito.errors import ArchiveError, DubitoError, ModelError, ReplyError
from dubito.records.cases import Case, Suggestion, one_line
from dubito.store.cases.copies import Copies
from dubito.store.cases.editing import Cases
from dubito.store.cases.queue import CaseQueue
from dubito.web.casework.following import borrowed, followed

_log = logging.getLogger(__name__)

UNEXPECTED = "Dubito met an unexpected fault. The server's log has the details."
# Also how soon work left by another server on the same database, or stopped by a database fault, is taken up.
_IDLE_SECONDS = 10
# Two claims further apart than this are not worth the entailment model's time.
_REPEAT_COSINE = 0.7
_REPEAT_CANDIDATES = 3
_FOLLOWED_AT_ONCE = 100


class Worker:
    """Of its two threads, one never takes a queued list, so a person never waits for one."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._cases, self._queue = Cases(checker.store), CaseQueue(checker.store)
        self._taking, self._taken = threading.Lock(), set[int]()
        self._woken = {urgent_only: threading.Event() for urgent_only in (True, False)}
        self._troubles: dict[bool, str | None] = dict.fromkeys(self._woken)
        self._stopping = False
        self._threads = [threading.Thread(target=self._work, args=[only], daemon=True) for only in self._woken]

    def start(self) -> None:
        """Begin with whatever an earlier run left."""
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """There is new work."""
        for woken in self._woken.values():
            woken.set()

    def stop(self) -> None:
        """End after the stage in hand."""
        self._stopping = True
        self.wake()
        for thread in self._threads:
            thread.join()

    @property
    def trouble(self) -> str | None:
        """Why cases are waiting, if they are not being worked on."""
        if not all(thread.is_alive() for thread in self._threads):
            return "The worker is not running. Restart the server."
        return next(filter(None, self._troubles.values()), None)

    def _work(self, urgent_only: bool) -> None:
        while not self._stopping:
            try:
                busy, self._troubles[urgent_only] = self._follow() or self._step(urgent_only), None
            except Exception as error:  # The thread must outlive any fault.
                busy, self._troubles[urgent_only] = False, _told(error, "The queue is paused.")
            self._woken[urgent_only].wait(0 if busy else _IDLE_SECONDS)
            self._woken[urgent_only].clear()

    def _follow(self) -> bool:
        """Bring some cases up to date with the archive, whichever process changed it."""
        archive = self._checker.store.archive
        revision = archive.revisions.latest()
        with self._taking:
            behind = self._queue.behind(revision, self._taken, _FOLLOWED_AT_ONCE) if revision else []
            numbers = {case.id for case, _, _ in behind}
            self._taken |= numbers
        if not behind:
            return False
        with self._releasing(numbers):
            changed = {at: archive.revisions.changed(at + 1, revision) for at in {at for _, at, _ in behind}}
            found = [(case, followed(case, vector, changed[at], archive)) for case, at, vector in behind]
            self._queue.catch_up(revision, found)
        return True

    def _step(self, urgent_only: bool) -> bool:
        with self._taking:
            case = self._queue.next(self._taken, urgent_only=urgent_only)
            if case is None:
                return False
            self._taken.add(case.id)
        with self._releasing({case.id}):
            self._advance(case)
        return True

    @contextmanager
    def _releasing(self, numbers: set[int]) -> Iterator[None]:
        try:
            yield
        finally:
            with self._taking:
                self._taken -= numbers

    def _advance(self, case: Case) -> None:
        """A fault of a model or of the store is not the case's: it waits, and is taken up again."""
        suggestion, done = case.suggestion, True
        try:
            if case.working and case.claim.context:
                self._queue.restate(case, self._checker.pipeline.alone(case.claim))
                return
            if case.working:
                suggestion, done = self._checker.pipeline.advance(case, partial(self._cases.paragraphs, case.id))
                suggestion = _with_ids(suggestion).model_copy(update={"borrowed": borrowed(case)})
                self._keep_quoted(case, suggestion)
            if suggestion.matches is not None and case.suggestion.matches is None:
                self._group(case)
        except Exception as error:  # One case must not stop the queue, whatever is wrong with it.
            if isinstance(error, ModelError | ArchiveError) and not isinstance(error, ReplyError):
                raise
            message = _told(error, f"Case {case.id} failed.")
            suggestion, done = case.suggestion.model_copy(update={"error": message}), True
        self._queue.suggest(case, suggestion, suggestion.status, done=done)

    def _keep_quoted(self, case: Case, suggestion: Suggestion) -> None:
        if (inquiry := self._checker.outside.begun(case.claim)) and inquiry.pages:
            quoted = {quote.source for quote in suggestion.quotes}
            Copies(self._checker.store).keep(case.id, [page for page in inquiry.pages if page.source in quoted])

    def _group(self, case: Case) -> None:
        vector = self._checker.models.embedder.embed([case.claim.text])[0]
        near = [found for found in self._queue.earlier(case, vector, _REPEAT_CANDIDATES) if found[2] >= _REPEAT_COSINE]
        same = [number for number, claim, _ in near if claim == case.claim]
        if not same and (at := self._checker.repeated(case.claim, [found[1:] for found in near])) is not None:
            same = [near[at][0]]
        self._queue.group(case, vector, same[0] if same else None)


def _told(error: Exception, effect: str) -> str:
    """What a person is told of a fault. An unexpected one goes to the log in full."""
    if isinstance(error, DubitoError):
        _log.warning("%s %s", effect, error)
        return str(error)
    _log.error(effect, exc_info=error)
    return UNEXPECTED


def outside_id(url: str | None, claim: str) -> str:
    """An outside source's check has no id, and a person must be able to judge it too."""
    return f"{url} {one_line(claim[:200])}"


def _with_ids(suggestion: Suggestion) -> Suggestion:
    named = suggestion.matches and [
        match.model_copy(update={"id": match.id or outside_id(match.url, match.claim)}) for match in suggestion.matches
    ]
    return suggestion.model_copy(update={"matches": named})
