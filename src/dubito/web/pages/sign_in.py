"""Signing in and out."""

import re
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from dubito.lexicon import say
from dubito.store.users import MAX_NAME, Users
from dubito.web.context import SESSION_COOKIE, TheBench
from dubito.web.forms import Posted
from dubito.web.rendering import language_of, page
from dubito.web.worker import Lane

_SESSION_SECONDS = 14 * 24 * 3600


class Attempts:
    """Slows guessing: so many tries for one name from one address, then a pause."""

    ALLOWED = 10
    SECONDS = 300

    def __init__(self) -> None:
        self._failed: deque[tuple[float, str]] = deque(maxlen=10_000)

    def admit(self, who: str) -> bool:
        """Count a try. It counts before its outcome is known, so that tries made at once all count."""
        now = time.monotonic()
        if sum(other == who and now - then < self.SECONDS for then, other in self._failed) >= self.ALLOWED:
            return False
        self._failed.append((now, who))
        return True

    def forgive(self, who: str) -> None:
        """The try was right."""
        self._failed = deque((item for item in self._failed if item[1] != who), self._failed.maxlen)


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # A lane of its own: anyone may try to sign in, and must not hold up those who have.
    app.state.attempts, app.state.hashing = Attempts(), Lane()
    yield


router = APIRouter(lifespan=_lifespan)


@router.get("/sign-in")
def show_sign_in(request: Request) -> Response:
    return page(request, "sign_in.html")


@router.post("/sign-in")
async def sign_in(request: Request, form: Posted, bench: TheBench, next: str = "/") -> Response:
    users, name = Users(bench.checker.store), form.fields.get("name", "").strip()
    attempts: Attempts = request.app.state.attempts
    who = f"{request.client.host if request.client else ''} {name[:MAX_NAME]}"
    if not attempts.admit(who):
        return _refuse(request, name, "too_many_tries", 429)
    if not await request.app.state.hashing.run(users.verify, name, form.fields.get("password", "")):
        return _refuse(request, name, "wrong_password", 401)
    attempts.forgive(who)
    token = await request.app.state.hashing.run(users.issue, name, _SESSION_SECONDS)
    # Only a path of this site: "//host" and "/\host" lead elsewhere.
    reply = RedirectResponse(next if re.fullmatch(r"/(?!/)[\w/?=&%.+~-]*", next) else "/", 303)
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    reply.set_cookie(SESSION_COOKIE, token, max_age=_SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)
    return reply


@router.post("/sign-out")
def sign_out(request: Request, bench: TheBench) -> Response:
    Users(bench.checker.store).revoke(request.cookies.get(SESSION_COOKIE, ""))
    reply = RedirectResponse("/sign-in", 303)
    reply.delete_cookie(SESSION_COOKIE)
    return reply


def _refuse(request: Request, name: str, why: str, status: int) -> Response:
    error = say("web", language_of(request), why)
    return page(request, "sign_in.html", error=error, status=status, form={"name": name})
