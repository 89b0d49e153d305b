"""The checks that every request passes before a route sees it, and the headers on every reply."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit, urlunsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dubito.errors import InputError
from dubito.limits import MB
from dubito.web.limits import MAX_BODY, MAX_RECORDING, MAX_UPLOAD

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # Not "no-referrer": with that, a browser sends its own forms with "Origin: null".
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# A report or a chart carries its styles inside it, so that it can be saved as one file. It needs nothing else.
SELF_CONTAINED = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
}
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d{1,5})?")


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


@dataclass(frozen=True)
class Site:
    """Where the server listens, and the address that people use if a proxy or a DNS name stands in between."""

    host: str = "127.0.0.1"
    url: str | None = None

    def __post_init__(self) -> None:
        if self.url and not re.fullmatch(rf"https?://{_HOST.pattern}/?", self.url.lower()):
            raise InputError(f"{self.url} is not the address of a site. Give one such as https://desk.example.org.")

    @property
    def needs_sign_in(self) -> bool:
        """Whether anyone but this machine's own users can reach it."""
        return self.url is not None or not _is_loopback(self.host)

    def answers_to(self, host_header: str) -> bool:
        """A name that is not ours means that another site has pointed its DNS here to read the replies."""
        found = _HOST.fullmatch(host_header.lower())
        name = (found["address"] or found["name"]) if found else ""
        if _is_loopback(name):
            return True
        names = {self.host.lower(), socket.gethostname().lower(), urlsplit(self.url or "").hostname}
        return self.needs_sign_in and (_address(name) is not None or name in names)

    def is_own(self, origin: str, host_header: str) -> bool:
        """Whether a request was made by one of our own pages."""
        own = {f"http://{host_header}", f"https://{host_header}", (self.url or "").rstrip("/")}
        return origin.lower() in {address.lower() for address in own if address}


class Guard:
    """Refuses foreign hosts, foreign origins and oversized bodies."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                reply = MutableHeaders(scope=message)
                if (leads := urlsplit(reply.get("location", ""))).netloc:
                    # Starlette's redirect for a last slash names the scheme and host that a proxy used, not the user's.
                    reply["location"] = urlunsplit(("", "", f"/{leads.path.lstrip('/')}", leads.query, ""))
                for name, value in HEADERS.items():
                    reply.setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        app = self._refusal(scope["method"], headers) or self._app
        return await app(scope, _bounded(receive, headers, scope["path"]), send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> JSONResponse | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._site.answers_to(host):
            error = "This server does not answer to that name. Use the address that it printed, or start it with --url."
            return JSONResponse({"error": error}, 400)
        foreign = method not in {"GET", "HEAD"} and headers.get("sec-fetch-site") in {"cross-site", "same-site"}
        if foreign or (origin is not None and not self._site.is_own(origin, host)):
            return JSONResponse({"error": "The request came from another site. Use the workbench's own pages."}, 403)
        return None


def _bounded(receive: Receive, headers: Headers, path: str) -> Receive:
    """Stops at the declared length before reading anything, and at the real one if none was declared."""
    upload = MAX_RECORDING if path == "/queue/speech" else MAX_UPLOAD
    limit = upload if headers.get("content-type", "").startswith("multipart/form-data") else MAX_BODY
    declared, seen = int(headers.get("content-length", 0)), 0

    async def bounded() -> Message:
        nonlocal seen
        if declared <= limit:
            message = await receive()
            seen += len(message.get("body", b""))
            if seen <= limit:
                return message
        raise HTTPException(413, f"The request is over {limit // MB} MB. Send less, or use the command line.")

    return bounded
