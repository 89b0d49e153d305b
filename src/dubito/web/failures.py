"""Errors as replies: JSON under /api, a page elsewhere."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from dubito.errors import DubitoError
from dubito.records.base import in_words
from dubito.web.context import SignInError
from dubito.web.guard import HEADERS
from dubito.web.limits import status_of
from dubito.web.pages.sign_in import ask_to_sign_in
from dubito.web.rendering import page
from dubito.web.worker import UNEXPECTED

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "10"}}


async def _reply(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        # Without the input itself, which FastAPI's own reply would echo whole.
        status, message, headers = 422, "; ".join(in_words(each, each["loc"][1:]) for each in error.errors()[:10]), None
    else:
        status = 401 if isinstance(error, SignInError) else status_of(error)
        message, headers = str(error), _HEADERS.get(status)
    if request.url.path.startswith("/api/") and not (
        status == 401 and "text/html" in request.headers.get("accept", "")
    ):
        return JSONResponse({"error": message}, status, headers)
    if status == 401:
        return await ask_to_sign_in(request)
    return page(request, "error.html", error=message, status=status, typed=getattr(request.state, "typed", ""))


async def _apologise(request: Request, _: Exception) -> Response:
    """An unexpected fault goes on to the log. Its reply does not pass the guard, so it brings the headers itself."""
    reply = await _reply(request, HTTPException(500, UNEXPECTED))
    reply.headers.update(HEADERS)
    return reply


def handle_errors(app: FastAPI) -> None:
    """Answer every error in one way."""
    for kind in (DubitoError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _reply)
    app.add_exception_handler(Exception, _apologise)
