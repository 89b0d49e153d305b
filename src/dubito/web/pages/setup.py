"""The first step. It decides where claims are sent, so a desk that several people share takes it on the server."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import TypeAdapter

from dubito.errors import DubitoError
from dubito.lexicon import say
from dubito.setting_up import NEEDS, SOURCES, Choices, StepReport, current, downloads, set_up, starters
from dubito.settings import load_settings
from dubito.web.bench import Bench
from dubito.web.context import TheBench
from dubito.web.forms import Posted
from dubito.web.rendering import language_of, page

router = APIRouter()

_CHOICES = TypeAdapter(Choices)


def _page(request: Request, bench: Bench, choices: Choices | None = None, **values: Any) -> Response:
    settings, language = bench.checker.settings, language_of(request)
    return page(
        request,
        "setup.html",
        s=partial(say, "setup", language),
        choices=choices or current(settings),
        keys=[name for name, value in (*settings.sources, *settings.models) if name.endswith("_key") and value],
        starters=starters(),
        sources=SOURCES,
        needs=NEEDS,
        downloads=downloads(settings, "local", language),
        **values,
    )


def _apply(choices: Choices, bench: Bench, language: str) -> list[StepReport]:
    checker = bench.checker
    outcomes = set_up(choices, checker.settings, language)
    checker.reconfigure(
        load_settings(archive=checker.settings.archive, models={"device": checker.settings.models.device})
    )
    bench.worker.wake()
    return outcomes


@router.get("/setup")
def show_setup(request: Request, bench: TheBench) -> Response:
    return _page(request, bench)


@router.post("/setup")
async def take_setup(request: Request, form: Posted, bench: TheBench) -> Response:
    if request.state.shared:
        return await run_in_threadpool(_page, request, bench, status=403)
    choices = None
    try:
        typed = {name: value.strip() for name, value in form.fields.items()}
        choices = form.read(_CHOICES, **typed | {"sources": [name for name in SOURCES if name in typed]})
        outcomes = await bench.files.run(_apply, choices, bench, language_of(request))
    except DubitoError as error:
        return await run_in_threadpool(_page, request, bench, choices, error=error)
    return await run_in_threadpool(_page, request, bench, choices, outcomes=outcomes)
