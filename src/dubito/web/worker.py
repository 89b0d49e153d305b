"""Where the slow work runs, so that the threads that serve pages stay free."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

import anyio

from dubito.checker import Checker
from dubito.errors import DubitoError
from dubito.records import Entry, Hit
from dubito.records.cases import Case, Suggestion, one_line
from dubito.store.cases import Cases
from dubito.store.cases_queue import CaseQueue
from dubito.web.limits import MAX_WAITING, BusyError

P = ParamSpec("P")
T = TypeVar("T")
_log = logging.getLogger(__name__)

# Also how soon work left by another server on the same database, or stopped by a database fault, is taken up.
_IDLE_SECONDS = 10
# Two claims further apart than this are not worth the entailment model's time.
_REPEAT_COSINE = 0.7
_REPEAT_CANDIDATES = 3


class Lane:
    """Slow calls that a request waits for: two at a time, and a bounded number behind them."""

    def __init__(self) -> None:
        self._threads = anyio.CapacityLimiter(2)
        self._inside = 0

    async def run(self, call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Wait for a turn without holding a thread."""
        if self._inside >= MAX_WAITING:
            raise BusyError(f"{MAX_WAITING} requests are waiting already. Try again shortly.")
        self._inside += 1
        try:
            return await anyio.to_thread.run_sync(partial(call, *args, **kwargs), limiter=self._threads)
        finally:
            self._inside -= 1


class Worker:
    """Two threads that work through the cases. One never takes a queued list, so a person never waits for one."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._cases, self._queue = Cases(checker.store), CaseQueue(checker.store)
        self._changed = threading.Condition()
        self._taken: set[int] = set()
        self._wakes = 0
        self._stopping = False
        self._threads = [threading.Thread(target=self._work, args=[only], daemon=True) for only in (True, False)]

    def start(self) -> None:
        """Begin with whatever an earlier run left."""
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """There is new work."""
        with self._changed:
            self._wakes += 1
            self._changed.notify_all()

    def stop(self) -> None:
        """End after the stage in hand."""
        self._stopping = True
        self.wake()
        for thread in self._threads:
            thread.join()

    def _work(self, urgent_only: bool) -> None:
        while not self._stopping:
            wakes = self._wakes
            try:
                if self._step(urgent_only):
                    continue
            except DubitoError as error:
                _log.warning("The queue is paused. %s", error)
            with self._changed:
                if wakes == self._wakes and not self._stopping:
                    self._changed.wait(_IDLE_SECONDS)

    def _step(self, urgent_only: bool) -> bool:
        with self._changed:
            case = self._queue.next(self._taken, urgent_only=urgent_only)
            if case is None:
                return False
            self._taken.add(case.id)
        try:
            self._advance(case)
        finally:
            with self._changed:
                self._taken.remove(case.id)
        return True

    def _advance(self, case: Case) -> None:
        try:
            suggestion, done = self._checker.pipeline.advance(case, partial(self._cases.paragraphs, case.id))
            suggestion = _with_ids(suggestion)
            if suggestion.matches is not None and case.suggestion.matches is None:
                self._group(case)
        except Exception as error:  # One case must not stop the queue, whatever is wrong with it.
            message = str(error)
            if not isinstance(error, DubitoError):
                _log.exception("Case %d failed.", case.id)
                message = "Dubito met an unexpected fault. The server's log has the details."
            suggestion, done = case.suggestion.model_copy(update={"error": message}), True
        self._queue.suggest(case, suggestion, suggestion.status, done=done)

    def _group(self, case: Case) -> None:
        """A repeat must pass the same test as a match in the archive, so another number or year is no repeat."""
        vector = self._checker.models.embedder.embed([case.claim.text])[0]
        near = [found for found in self._queue.earlier(case, vector, _REPEAT_CANDIDATES) if found[2] >= _REPEAT_COSINE]
        same = [number for number, claim, _ in near if claim == case.claim]
        hits = [
            Hit(
                entry=Entry(id=str(number), claim=claim.text, speaker=claim.speaker, claim_date=claim.date),
                cosine=cosine,
            )
            for number, claim, cosine in near
        ]
        if hits and not same:
            matches = self._checker.profile.matcher.match(case.claim, hits)
            same = [int(match.id) for match in matches if match.id and match.relation == "same"]
        self._queue.group(case, vector, same[0] if same else None)


def _with_ids(suggestion: Suggestion) -> Suggestion:
    """An outside source's check has no id, and a person must be able to judge it too."""
    named = suggestion.matches and [
        match.model_copy(update={"id": match.id or f"{match.url} {one_line(match.claim[:200])}"})
        for match in suggestion.matches
    ]
    return suggestion.model_copy(update={"matches": named})
