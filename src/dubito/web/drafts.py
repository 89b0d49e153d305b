"""The server's side of static/drafts.js: whose text a form holds, and when the browser may forget it."""

import re

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dubito.web.context import SignInError, User
from dubito.web.forms import Posted
from dubito.web.rendering import AUTHOR


def note_sender(request: Request, form: Posted, user: User) -> None:
    """A form is applied only for the user whom its page was drawn for, even if another has signed in since."""
    if form.fields.get(AUTHOR, user) != user:
        raise SignInError("The page was opened by another user. Sign in as that user.")
    if re.fullmatch(r"[0-9a-z]{1,40}", token := form.fields.get("sent", "")):
        request.state.sent, request.state.sent_for_good = token, True


class Receipts:
    """Names the form that was just stored in a cookie. Without that receipt, the browser keeps its draft."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        state = scope.setdefault("state", {})

        async def send_with_receipt(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] < 400 and state.get("sent_for_good"):
                MutableHeaders(scope=message).append(
                    "Set-Cookie", f"dubito_stored={state['sent']}; Path=/; SameSite=Lax"
                )
            await send(message)

        await self._app(scope, receive, send_with_receipt)
