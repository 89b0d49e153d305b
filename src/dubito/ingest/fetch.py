"""HTTP requests with a deadline, a size limit and, for strangers' addresses, no way into the private network."""

import ipaddress
import re
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING

from dubito.errors import InputError
from dubito.limits import MAX_FETCHED, MB

if TYPE_CHECKING:
    import httpx2

Params = Mapping[str, str | int]

REDIRECTS = 5
RETRIES = 2
LONGEST_WAIT = 30.0
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class FetchError(InputError):
    """A request failed. The message never holds a header, a query or the server's own words."""

    def __init__(self, cause: str, status: int | None = None, wait: float = 0.0) -> None:
        super().__init__(cause)
        self.status, self.wait = status, wait


def is_url(location: object) -> bool:
    """Whether a location is on the web and not on disk."""
    return isinstance(location, str) and bool(re.match(r"https?://", location, re.IGNORECASE))


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, also when an IPv6 address wraps an IPv4 one."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip)
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False))


def _pin_to_public(request: "httpx2.Request") -> None:
    """Send the request to the very address that was checked, so that a second look-up cannot differ."""
    from urllib.request import getproxies

    host = request.url.raw_host.decode("ascii")
    addresses = [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    if not all(map(is_public, addresses)):
        raise FetchError("it leads into a private network")
    # A proxy does its own look-up, and needs the name.
    if not getproxies().keys() & {request.url.scheme, "all"}:
        request.url = request.url.copy_with(host=addresses[0])
        request.extensions["sni_hostname"] = host


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than reading a page."""
    import httpx2

    return httpx2.create_ssl_context()


@cache
def _headers(contact: str | None) -> dict[str, str]:
    from importlib.metadata import version

    agent = f"Dubito/{version('dubito')} ({contact or 'fact-checking assistant'})"
    return {
        "User-Agent": " ".join(agent.encode("ascii", "ignore").decode().split()),
        # SearXNG's limiter takes a request without these for a bot's.
        "Accept": "*/*, text/html",
        "Accept-Language": "en, it;q=0.9, *;q=0.5",
    }


def _retry_after(value: str) -> float:
    try:
        return float(value) if value.isdecimal() else max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return 1.0


@dataclass(frozen=True)
class Fetcher:
    """`secrets` are headers that go to the first host only. `transport` stands in for the network.

    `limit` is in bytes. A busy server is waited for if it asks for no more than `patience` seconds.
    `on_redirect` is told each new address before it is asked for, and may refuse it with a `FetchError`.
    """

    timeout: float = 30.0
    contact: str | None = None
    public_only: bool = False
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    transport: "httpx2.BaseTransport | None" = None
    limit: int = MAX_FETCHED
    patience: float = LONGEST_WAIT
    on_redirect: Callable[[str], object] = len

    def get(self, url: str, params: Params | None = None, *, post: bool = False) -> tuple[bytes, str]:
        """A reply's body and content type. With `post`, the parameters go in the request's body, as JSON."""
        with self.stream(url, params, post=post) as response:
            body, deadline = bytearray(), time.monotonic() + 4 * self.timeout
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > self.limit:
                    raise FetchError(f"it is over the limit of {self.limit // MB} MB")
                if time.monotonic() > deadline:
                    raise FetchError("it timed out")
            return bytes(body), response.headers.get("content-type", "").lower()

    @contextmanager
    def stream(self, url: str, params: Params | None = None, *, post: bool = False) -> Iterator["httpx2.Response"]:
        """A successful reply whose body is still to be read."""
        import httpx2

        try:
            with httpx2.Client(
                timeout=self.timeout, headers=_headers(self.contact), verify=_certificates(), transport=self.transport
            ) as client:
                target = httpx2.URL(url).copy_merge_params(params) if params and not post else httpx2.URL(url)
                yield self._follow(client, target, params if post else None)
        except httpx2.TimeoutException:
            raise FetchError("it timed out") from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError):
            raise FetchError("the address is not valid") from None
        except (httpx2.HTTPError, socket.gaierror) as error:
            raise FetchError(f"the connection failed with {type(error).__name__}") from None

    def _follow(self, client: "httpx2.Client", first: "httpx2.URL", posted: Params | None) -> "httpx2.Response":
        url, retries = first, RETRIES
        for _ in range(1 + REDIRECTS + RETRIES):
            if url.scheme not in ("http", "https") or not url.host:
                raise FetchError("the address is not valid")
            same_site = (url.scheme, url.netloc) == (first.scheme, first.netloc)
            headers = dict(self.secrets) if same_site else None
            request = client.build_request("POST" if posted else "GET", url, json=posted, headers=headers)
            if self.public_only:
                _pin_to_public(request)
            response = client.send(request, stream=True)
            if response.is_success:
                return response
            response.close()
            if response.has_redirect_location:
                url = url.join(response.headers["location"])
                self.on_redirect(str(url))
                continue
            busy = response.status_code in (429, 503)
            wait = _retry_after(response.headers.get("retry-after", "")) if busy else 0.0
            if not busy or not retries or wait > self.patience:
                raise FetchError(f"it answered HTTP {response.status_code}", response.status_code, wait)
            retries -= 1
            time.sleep(wait)
        raise FetchError("it redirects too often")
