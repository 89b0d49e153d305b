"""Signing in and out."""

import re
import threading
import time
from collections import deque
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Response

from dubito.lexicon import say
from dubito.store.users import MAX_NAME
from dubito.web.forms import Form
from dubito.web.limits import RefusalError
from dubito.web.visits import AUTHOR, SESSION_COOKIE, TheVisit, Visit

router = APIRouter()

_SESSION_SECONDS = 14 * 24 * 3600
_MOST_TRIES, _PAUSE_SECONDS = 10, 300


class Attempts:
    """Slows guessing: so many tries for one name from one address, then a pause."""

    def __init__(self) -> None:
        self._failed, self._counting = deque[tuple[float, str]](maxlen=10_000), threading.Lock()

    def admit(self, who: str) -> bool:
        """Count a try. It counts before its outcome is known, so that tries made at once all count."""
        with self._counting:
            now = time.monotonic()
            if sum(other == who and now - then < _PAUSE_SECONDS for then, other in self._failed) >= _MOST_TRIES:
                return False
            self._failed.append((now, who))
            return True

    def forgive(self, who: str) -> None:
        """The try was right."""
        with self._counting:
            self._failed = deque((item for item in self._failed if item[1] != who), self._failed.maxlen)


def ask_to_sign_in(visit: Visit) -> Response:
    """An edit made after the sign-in ran out travels with the sign-in form, and is sent again once its author is in."""
    url, form = visit.request.url, visit.form
    address = "/sign-in?" + urlencode({"next": f"{url.path}?{url.query}".rstrip("?")})
    if visit.request.method != "POST":
        return visit.redirect(address)
    held = {"expired": "yes", "held": urlencode(form.fields), "lost_files": "yes" if form.files else ""}
    return _page(visit, held | {"name": form.fields.get(AUTHOR, "")}, here=address, status=401)


def _page(visit: Visit, fields: dict[str, str], **values: Any) -> Response:
    return visit.page("sign_in.html", form=fields, expired="expired" in fields, **values)


@router.get("/sign-in")
def show_sign_in(visit: TheVisit) -> Response:
    return _page(visit, {}) if visit.is_shared else visit.redirect("/")


@router.post("/sign-in")
def sign_in(visit: TheVisit, next: str = "/") -> Response:
    request, fields, name = visit.request, dict(visit.form.fields), visit.form.fields.get("name", "").strip()
    password, who = fields.pop("password", ""), f"{request.client.host if request.client else ''} {name[:MAX_NAME]}"
    visit.again = partial(_page, visit, fields)
    if not request.app.state.attempts.admit(who):
        raise RefusalError(say("web", visit.language, "too_many_tries"), 429)
    with visit.bench.passwords:
        if not visit.users.verify(name, password):
            raise RefusalError(say("web", visit.language, "wrong_password"), 401)
    request.app.state.attempts.forgive(who)
    # Only a path of this site: "//host" and "/\host" lead elsewhere.
    own, held = re.fullmatch(r"/(?!/)[\w/?=&%.+~-]*", next), dict(parse_qsl(fields.get("held", "")))
    if not (own and "expired" in fields):
        reply = visit.redirect(next if own else "/")
    elif (author := held.get(AUTHOR, name)) != name:
        reply = _page(visit, fields | {"name": author}, author=author, other=name)
    else:
        # An edit that names no author is shown first, and is applied only if this user takes it as theirs.
        shown: dict[str, Any] = {"lost_files": "lost_files" in fields, "unclaimed": AUTHOR not in held}
        reply = visit.page("resend.html", here="/", action=next, held=held, name=name, text=Form(held).typed, **shown)
    token = visit.users.issue(name, _SESSION_SECONDS)
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    reply.set_cookie(SESSION_COOKIE, token, max_age=_SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)
    return reply


@router.post("/sign-out")
def sign_out(visit: TheVisit) -> Response:
    visit.users.revoke(visit.request.cookies.get(SESSION_COOKIE, ""))
    reply = visit.redirect("/sign-in")
    reply.delete_cookie(SESSION_COOKIE)
    return reply
