"""The JSON routes."""

from typing import Any, Literal

from fastapi import APIRouter, Depends, Request
from pydantic_core import from_json

from dubito.errors import InputError
from dubito.records import Record
from dubito.web.api import archive, cases, verbs
from dubito.web.context import TheBench
from dubito.web.limits import BusyError


class Problem(Record):
    """Why a request was refused, and what to do about it."""

    error: str


class Health(Record):
    """The server is up, can read its store, and is working on its cases."""

    status: Literal["ok"] = "ok"


async def _require_unicode(request: Request) -> None:
    """Python's parser lets through half characters such as "\\ud83d", which no model or database takes."""
    if "json" in request.headers.get("content-type", "") and (body := await request.body()):
        try:
            from_json(body.removeprefix(b"\xef\xbb\xbf"))
        except ValueError as error:
            raise InputError(f"The body is not valid JSON ({error}). Send UTF-8 JSON.") from None


_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "The request cannot be served as it stands."},
    503: {"model": Problem, "description": "Too much work is waiting, or the archive or a model is unavailable."},
}

router = APIRouter(prefix="/api", responses=_PROBLEMS, dependencies=[Depends(_require_unicode)])
for _module in (verbs, cases, archive):
    router.include_router(_module.router)

public = APIRouter(prefix="/api", responses=_PROBLEMS)


@public.get("/health")
def health(bench: TheBench) -> Health:
    """Needs no sign-in and loads no model. The reply is 503 while cases cannot be worked on."""
    bench.archive.count()
    if bench.worker.trouble:
        raise BusyError("Cases are waiting, because the worker or a model is down. The server's log has the cause.")
    return Health()
