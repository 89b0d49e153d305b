"""The four verbs: an input record in, the command's result out. Nothing is stored."""

from collections.abc import Callable

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from dubito.records import ClaimInput, Result
from dubito.web.bench import Bench, require_readable
from dubito.web.context import TheBench

router = APIRouter(tags=["verbs"])


async def _in_turn(bench: Bench, verb: Callable[[ClaimInput], Result], given: ClaimInput) -> Result:
    require_readable(len(given.evidence))
    return await bench.checks.run(verb, given)


@router.post("/check")
async def check(given: ClaimInput, bench: TheBench) -> Result:
    """A verdict from an earlier check or from evidence, or the reason for none."""
    return await _in_turn(bench, bench.checker.check, given)


@router.post("/match")
async def match(given: ClaimInput, bench: TheBench) -> Result:
    """Earlier checks of the claim, and their rating if it can be lent."""
    return await _in_turn(bench, bench.checker.match, given)


@router.post("/triage")
async def triage(given: ClaimInput, bench: TheBench) -> Result:
    """Whether the claim can be checked as worded. Without a `context` it runs no model, so it never waits."""
    if given.context:
        return await _in_turn(bench, bench.checker.triage, given)
    return await run_in_threadpool(bench.checker.triage, given)


@router.post("/decompose")
async def decompose(given: ClaimInput, bench: TheBench) -> Result:
    """The yes/no questions that would settle the claim."""
    return await _in_turn(bench, bench.checker.decompose, given)
