"""The first step. It decides where claims are sent, so a desk that several people share takes it on the server."""

from functools import partial
from typing import Any, get_args

from fastapi import APIRouter, Response
from pydantic import TypeAdapter

from dubito.lexicon import say
from dubito.setting_up import NEEDS, SOURCES, Choices, current, downloads, set_up, starters
from dubito.settings import load_settings
from dubito.settings.desk import EngineName
from dubito.web.visits import TheVisit, Visit

router = APIRouter()

_CHOICES = TypeAdapter(Choices)


def _page(visit: Visit, choices: Choices | None = None, **values: Any) -> Response:
    settings, language = visit.bench.checker.settings, visit.language
    return visit.page(
        "setup.html",
        s=partial(say, "setup", language),
        choices=choices or current(settings),
        keys=[name for name, value in (*settings.sources, *settings.models) if name.endswith("_key") and value],
        starters=starters(),
        sources=SOURCES,
        engines=get_args(EngineName),
        needs=NEEDS,
        downloads=downloads(settings, "local", language),
        **values,
    )


@router.get("/setup")
def show_setup(visit: TheVisit) -> Response:
    return _page(visit)


@router.post("/setup")
def take_setup(visit: TheVisit) -> Response:
    if visit.signed_in:
        return _page(visit, status=403)
    visit.again, checker = partial(_page, visit), visit.bench.checker
    typed = {name: value.strip() for name, value in visit.form.fields.items()}
    choices = visit.form.read(_CHOICES, **typed | {"sources": [name for name in SOURCES if name in typed]})
    visit.again, settings = partial(_page, visit, choices), checker.settings
    with visit.bench.files:
        outcomes = set_up(choices, settings, visit.language)
        checker.reconfigure(load_settings(archive=settings.archive, models={"device": settings.models.device}))
    return _page(visit, choices, outcomes=outcomes)
