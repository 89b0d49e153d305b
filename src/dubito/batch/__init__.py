"""Many claims: streamed in order, resumable, here or on a Ray cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from dubito.batch.cluster import Cluster, packed
from dubito.batch.journal import Journal
from dubito.checker import Checker
from dubito.progress import track
from dubito.records import ClaimInput, Failure, Result
from dubito.store.batching import batched

Outcome = Result | Failure
Row = ClaimInput | Failure
Submit = Callable[[Sequence[ClaimInput]], Callable[[], list[Outcome]]]

# A chunk is a few seconds of work at most: all that a kill can lose, and how long a reader waits for a line.
_CHUNK = {"triage": 256, "match": 8}


def run(
    make_checker: Callable[[], Checker],
    verb: str,
    rows: Iterable[Row],
    *,
    ray: str | None = None,
    journal: Path | None = None,
    progress: bool = True,
) -> Iterator[Outcome]:
    """One outcome a row, in order. A row that is already a failure passes through."""
    with ExitStack() as stack:
        checker = stack.enter_context(make_checker())
        book = stack.enter_context(closing(Journal(journal, checker, verb))) if journal else None
        submit: Submit = partial(_run_later, checker, verb)
        ahead = 0
        if ray:
            cluster = stack.enter_context(closing(Cluster(ray, checker.settings.models)))
            submit = cluster.job(packed(checker, verb, cluster.models))
            ahead = 2 * cluster.workers
        elif "://" in (models := checker.settings.models).language and models.language_requests > 1:
            pool = ThreadPoolExecutor(ahead := models.language_requests)
            stack.callback(pool.shutdown, cancel_futures=True)
            submit = partial(_run_in, pool, checker, verb)
        outcomes = _in_order((_start(chunk, submit, book) for chunk in batched(rows, _CHUNK.get(verb, 1))), ahead)
        yield from track(outcomes, "Claims") if progress else outcomes


def _run_later(checker: Checker, verb: str, inputs: Sequence[ClaimInput]) -> Callable[[], list[Outcome]]:
    return partial(checker.run, verb, inputs)


def _run_in(pool: Executor, checker: Checker, verb: str, inputs: Sequence[ClaimInput]) -> Callable[[], list[Outcome]]:
    return pool.submit(checker.run, verb, inputs).result


def _start(chunk: list[Row], submit: Submit, book: Journal | None) -> Callable[[], list[Outcome]]:
    """Set off the rows that still need work. The function returned waits for the whole chunk."""
    known = [row if isinstance(row, Failure) else book.find(row) if book else None for row in chunk]
    todo = [row for row, outcome in zip(chunk, known, strict=True) if isinstance(row, ClaimInput) and not outcome]
    wait = submit(todo) if todo else list

    def finish() -> list[Outcome]:
        fresh = wait()
        if book:
            book.keep(zip(todo, fresh, strict=True))
        remaining = iter(fresh)
        return [outcome or next(remaining) for outcome in known]

    return finish


def _in_order(started: Iterable[Callable[[], list[Outcome]]], ahead: int) -> Iterator[Outcome]:
    """Only `ahead` chunks are in flight beside the one awaited, so memory is flat however long the input."""
    flying: deque[Callable[[], list[Outcome]]] = deque()
    for finish in started:
        flying.append(finish)
        if len(flying) > ahead:
            yield from flying.popleft()()
    for finish in flying:
        yield from finish()
