"""One request: who sent it, what its form holds, and the page that answers it."""

import getpass
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlencode

from babel import negotiate_locale
from fastapi import Depends, Path, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from markupsafe import Markup

from dubito.lexicon import LANGUAGES
from dubito.publish.articles import in_language
from dubito.store.cases.editing import ConflictError
from dubito.store.users import Users
from dubito.web.casework.bench import Bench
from dubito.web.forms import Form
from dubito.web.limits import MAX_FILES, MAX_LIST, MAX_NUMBER, SignInError, status_of
from dubito.web.rendering import render

SESSION_COOKIE = "dubito_session"
AUTHOR = "drawn_for"
"""The hidden field that names the signed-in user whom a form was drawn for."""
_POSTING = re.compile(r'<form [^>]*method="post"[^>]*>')
_LANGUAGE_COOKIE = "dubito_language"
_YEAR = 365 * 24 * 3600
_bearer = HTTPBearer(auto_error=False, description="From `dubito users token`, once the store has users.")


@dataclass
class Visit:
    """A route that takes a form first sets `again`: the page that shows the form once more, if anything fails."""

    request: Request
    bench: Bench
    user: str = ""
    signed_in: bool = False
    form: Form = field(default_factory=Form)
    again: Callable[..., Response] | None = None
    draft: str = ""
    """What static/drafts.js calls the text that it sent. It keeps that text until a reply names it in a cookie."""

    @property
    def language(self) -> str:
        """The one just picked, else the one picked before, else the browser's."""
        request = self.request
        accepted = [part.strip()[:2] for part in request.headers.get("accept-language", "").lower().split(",")]
        wanted = [request.query_params.get("lang", ""), request.cookies.get(_LANGUAGE_COOKIE, ""), *accepted]
        return (negotiate_locale(wanted, LANGUAGES, aliases={}) or "en").lower()

    @property
    def users(self) -> Users:
        """Who may sign in."""
        return Users(self.bench.checker.store)

    @property
    def is_shared(self) -> bool:
        """Whether people must sign in: others can reach the server, or the store has users."""
        return bool(self.request.app.state.site.needs_sign_in or self.users.names())

    def page(
        self, template: str, *, path: str = "", error: Exception | None = None, stored: bool = True, **values: Any
    ) -> Response:
        """A page, with `error` as a notice at its top. `path` shows it again, if the request's own does not."""
        lang, asked, path = self.language, self.request.query_params, path or self.request.url.path
        query = {name: value for name, value in asked.items() if name not in ("lang", "revision")}
        frame: dict[str, Any] = {
            "words": in_language(self.bench.desk, lang).scale,
            "sent": self.draft,
            "user": self.user,
            "signed_in": self.signed_in,
            "trouble": self.bench.worker.trouble,
            "here": f"{path}?{urlencode(query)}".rstrip("?"),
            "error": error,
            "conflict": isinstance(error, ConflictError),
        }
        html = render(template, lang, frame | values)
        if self.signed_in:
            author = Markup('<input type="hidden" name="{}" value="{}">').format(AUTHOR, self.user)
            html = _POSTING.sub(lambda form: f"{form[0]}{author}", html)
        reply = HTMLResponse(html, status_of(error) if error else values.get("status", 200))
        if "lang" in asked:
            reply.set_cookie(_LANGUAGE_COOKIE, lang, max_age=_YEAR, httponly=True)
        return self._with_receipt(reply) if stored and reply.status_code < 400 else reply

    def redirect(self, address: str) -> Response:
        """The form is stored, and another page follows."""
        return self._with_receipt(RedirectResponse(address, 303))

    def _with_receipt(self, reply: Response) -> Response:
        if self.draft:
            reply.set_cookie("dubito_stored", self.draft)
        return reply


async def visit_of(request: Request) -> Visit:
    """The same for a route and for the handler of its errors."""
    if not hasattr(request.state, "visit"):
        request.state.visit = Visit(request, request.app.state.bench)
    visit: Visit = request.state.visit
    return visit


TheVisit = Annotated[Visit, Depends(visit_of)]
Number = Annotated[int, Path(ge=1, le=MAX_NUMBER)]
Words = Annotated[str, Query(max_length=1_000)]
PageNumber = Annotated[int, Query(alias="page", ge=1, le=1_000_000)]


async def read_form(visit: TheVisit) -> AsyncIterator[None]:
    """Its files are closed once the reply is sent."""
    async with visit.request.form(max_files=MAX_FILES, max_fields=2 * MAX_LIST) as sent:
        visit.form = Form.of(sent)
        yield


def identify(visit: TheVisit, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> None:
    """The user is the one who is signed in, or on a private server the account that runs it."""
    name: str | None = "local"
    if shared := visit.is_shared:
        token = bearer.credentials if bearer else visit.request.cookies.get(SESSION_COOKIE)
        name = visit.users.holder(token) if token else None
    else:
        with suppress(KeyError, OSError):  # A container's user often has no name.
            name = getpass.getuser()
    if name is None:
        raise SignInError("You are not signed in. Sign in, or send a token from `dubito users token` as a Bearer.")
    # A form is applied only for the user whom its page was drawn for, even if another has signed in since.
    if visit.form.fields.get(AUTHOR, name) != name:
        raise SignInError("The page was opened by another user. Sign in as that user.")
    visit.user, visit.signed_in = name, shared
    if re.fullmatch(r"[0-9a-z]{1,40}", token := visit.form.fields.get("sent", "")):
        visit.draft = token


async def wake_worker(visit: TheVisit) -> AsyncIterator[None]:
    """Any request that changes something may have left work."""
    yield
    if visit.request.method != "GET":
        visit.bench.worker.wake()
