"""Errors as replies: JSON under /api, a page elsewhere."""

from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from dubito.errors import DubitoError
from dubito.web.context import SignInError
from dubito.web.limits import status_of
from dubito.web.rendering import page

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "10"}}


def _explain(error: RequestValidationError) -> str:
    """Without the input itself, which FastAPI's own reply would echo whole."""
    faults = [(".".join(map(str, fault["loc"][1:])), fault["msg"]) for fault in error.errors()[:10]]
    return "; ".join(
        message.removeprefix("Value error, ")
        if message.startswith("Value error") or not field
        else f"{field}: {message}"
        for field, message in faults
    )


def _reply(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        status, message, headers = 422, _explain(error), None
    else:
        status = 401 if isinstance(error, SignInError) else status_of(error)
        message, headers = str(error), _HEADERS.get(status)
    if request.url.path.startswith("/api/") and not (
        status == 401 and "text/html" in request.headers.get("accept", "")
    ):
        return JSONResponse({"error": message}, status, headers)
    if status == 401:
        back = f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/"
        return RedirectResponse(f"/sign-in?{urlencode({'next': back})}", 303)
    return page(request, "error.html", error=message, status=status)


def handle_errors(app: FastAPI) -> None:
    """Answer every expected error in one way."""
    for kind in (DubitoError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _reply)
