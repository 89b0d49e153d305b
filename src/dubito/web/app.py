"""The application: the routes, behind the guard, over one checker. Errors are JSON under /api, and a page elsewhere."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.metadata import version

from anyio import to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from dubito.checker import Checker
from dubito.errors import DubitoError
from dubito.records.base import in_words
from dubito.web import api
from dubito.web.casework.bench import Bench
from dubito.web.casework.worker import UNEXPECTED
from dubito.web.guard import HEADERS, Guard, Site
from dubito.web.limits import MAX_WAITING, RefusalError, SignInError, status_of
from dubito.web.pages import archive, articles, cases, queue, setup, sign_in
from dubito.web.visits import Visit, identify, read_form, visit_of, wake_worker

_ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "10"}}
# Requests that wait in the bench's three lanes each hold a thread, and must leave some for the pages.
_THREADS = 3 * MAX_WAITING + 40


def create_app(checker: Checker, site: Site | None = None) -> FastAPI:
    """The workbench and the API. The worker runs for as long as the application does."""
    bench, site = Bench(checker), site or Site()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        to_thread.current_default_thread_limiter().total_tokens = _THREADS
        bench.worker.start()
        yield
        await to_thread.run_sync(bench.worker.stop)

    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="Dubito", version=version("dubito"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.state.bench, app.state.site, app.state.attempts = bench, site, sign_in.Attempts()
    app.add_middleware(Guard, site=site)
    for kind in (DubitoError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _refuse)
    form, known = Depends(read_form), [Depends(identify), Depends(wake_worker)]
    app.include_router(api.router, dependencies=known)
    app.include_router(api.public)
    for pages in (cases, articles, queue, archive, setup):
        app.include_router(pages.router, dependencies=[form, *known], include_in_schema=False)
    app.include_router(sign_in.router, dependencies=[form], include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[("dubito.web", "static")]))
    return app


async def _refuse(request: Request, raised: Exception) -> Response:
    """An unexpected fault goes on to the log. Its reply does not pass the guard, so it brings the headers itself."""
    for_script, visit = request.url.path.startswith("/api/"), await visit_of(request)
    error = raised if isinstance(raised, DubitoError) else RefusalError(UNEXPECTED, 500)
    if isinstance(raised, HTTPException):
        error = RefusalError(raised.detail, raised.status_code)
    elif isinstance(raised, RequestValidationError):
        # Without the input itself, which FastAPI's own reply would echo whole. Of a page, only the address is checked.
        faults = "; ".join(in_words(each, each["loc"][1:]) for each in raised.errors()[:10])
        error = RefusalError(faults if for_script else "Not Found", 422)
    if isinstance(error, SignInError) and (not for_script or "text/html" in request.headers.get("accept", "")):
        reply = await to_thread.run_sync(sign_in.ask_to_sign_in, visit)
    elif for_script:
        status = status_of(error)
        reply = JSONResponse({"error": str(error)}, status, getattr(raised, "headers", _ADVICE.get(status)))
    else:
        reply = await to_thread.run_sync(_page_with, error, visit)
    reply.headers.update(HEADERS)
    return reply


def _page_with(error: DubitoError, visit: Visit) -> Response:
    """The form's own page if that can still be drawn, and in any case what was typed."""
    if visit.again:
        with suppress(Exception):
            return visit.again(error=error)
    return visit.page("error.html", path="/", error=error, typed=visit.form.typed)
