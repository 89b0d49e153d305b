"""Signing in and out."""

import re
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from dubito.lexicon import say
from dubito.store.users import MAX_NAME, Users
from dubito.web.context import SESSION_COOKIE, TheBench, is_shared
from dubito.web.forms import Form, Posted, posted
from dubito.web.rendering import AUTHOR, language_of, page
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


async def ask_to_sign_in(request: Request) -> Response:
    """An edit made after the sign-in ran out travels with the sign-in form, and is sent again once its author is in."""
    wanted = f"{request.url.path}?{request.url.query}".rstrip("?")
    address = f"/sign-in?{urlencode({'next': wanted})}"
    if request.method != "POST":
        return RedirectResponse(address, 303)
    try:
        async with posted(request) as form:
            held = {"held": urlencode(form.fields), "lost_files": "yes" if form.files else ""}
    except HTTPException:
        return RedirectResponse("/sign-in", 303)
    return _holding(request, address, held, status=401)


def _holding(request: Request, address: str, held: dict[str, str], **values: Any) -> Response:
    author = dict(parse_qsl(held.get("held", ""))).get(AUTHOR)
    shown: dict[str, Any] = {
        "here": address,
        "switch": address,
        "form": held | {"name": author},
        "expired": True,
        "user": None,
    }
    return page(request, "sign_in.html", author=author, **shown | values)


@router.get("/sign-in")
def show_sign_in(request: Request, bench: TheBench) -> Response:
    return page(request, "sign_in.html") if is_shared(request, bench) else RedirectResponse("/", 303)


@router.post("/sign-in")
async def sign_in(request: Request, form: Posted, bench: TheBench, next: str = "/") -> Response:
    users, name = Users(bench.checker.store), form.fields.get("name", "").strip()
    attempts: Attempts = request.app.state.attempts
    who = f"{request.client.host if request.client else ''} {name[:MAX_NAME]}"
    if not attempts.admit(who):
        return _refuse(request, form, "too_many_tries", 429)
    if not await request.app.state.hashing.run(users.verify, name, form.fields.get("password", "")):
        return _refuse(request, form, "wrong_password", 401)
    attempts.forgive(who)
    token = await request.app.state.hashing.run(users.issue, name, _SESSION_SECONDS)
    # Only a path of this site: "//host" and "/\host" lead elsewhere.
    own = re.fullmatch(r"/(?!/)[\w/?=&%.+~-]*", next)
    reply: Response = RedirectResponse(next if own else "/", 303)
    if own and "expired" in form.fields:
        held = dict(parse_qsl(form.fields.get("held", "")))
        if held.get(AUTHOR, name) != name:
            kept = {field: form.fields.get(field, "") for field in ("held", "lost_files")}
            reply = _holding(request, f"/sign-in?{urlencode({'next': next})}", kept, other=name)
        else:
            # An edit that names no author is shown first, and is applied only if this user takes it as theirs.
            shown: dict[str, Any] = {"lost_files": "lost_files" in form.fields, "unclaimed": AUTHOR not in held}
            reply = page(
                request, "resend.html", here="/", action=next, held=held, name=name, text=Form(held, []).typed, **shown
            )
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    reply.set_cookie(SESSION_COOKIE, token, max_age=_SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)
    return reply


@router.post("/sign-out")
def sign_out(request: Request, bench: TheBench) -> Response:
    Users(bench.checker.store).revoke(request.cookies.get(SESSION_COOKIE, ""))
    reply = RedirectResponse("/sign-in", 303)
    reply.delete_cookie(SESSION_COOKIE)
    return reply


def _refuse(request: Request, form: Form, why: str, status: int) -> Response:
    error = say("web", language_of(request), why)
    kept = {name: value for name, value in form.fields.items() if name != "password"}
    return page(request, "sign_in.html", error=error, status=status, form=kept, expired="expired" in kept)
