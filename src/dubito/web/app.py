"""The application: the routes, behind the guard, over one checker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import anyio
from fastapi import APIRouter, Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from dubito.checker import Checker
from dubito.web import api, pages
from dubito.web.bench import Bench
from dubito.web.context import identify
from dubito.web.drafts import Receipts
from dubito.web.failures import handle_errors
from dubito.web.guard import Guard, Site


def create_app(checker: Checker, site: Site | None = None) -> FastAPI:
    """The workbench and the API. The worker runs for as long as the application does."""
    bench, site = Bench(checker), site or Site()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        bench.worker.start()
        yield
        await anyio.to_thread.run_sync(bench.worker.stop)

    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="Dubito", version=version("dubito"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.bench, app.state.site = bench, site
    app.add_middleware(Receipts)
    app.add_middleware(Guard, site=site)
    handle_errors(app)
    known = APIRouter(dependencies=[Depends(identify)])
    known.include_router(api.router)
    known.include_router(pages.router, include_in_schema=False)
    app.include_router(known)
    app.include_router(api.public)
    app.include_router(pages.public, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("dubito.web", "static")]))
    return app
