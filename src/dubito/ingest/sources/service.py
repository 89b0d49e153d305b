"""Asking a JSON service politely: few requests at a time, nothing twice, and not while it is down."""

import datetime as dt
import hashlib
import json
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import SecretStr

from dubito.errors import InputError
from dubito.ingest.fetch import Fetcher, FetchError, Params
from dubito.ingest.files import replacing
from dubito.settings import cache_folder
from dubito.settings.desk import SourceSettings

REST = 60.0
TOO_LARGE = 413
T = TypeVar("T")


def api_key(key: SecretStr | None, name: str) -> str:
    """A service's key, for a header. It never goes in an address, since addresses end up in logs."""
    remedy = f"Run `dubito setup`, or set DUBITO_SOURCES__{name.upper()}_KEY."
    if not (typed := key.get_secret_value().strip() if key else ""):
        raise InputError(f"{name} needs an API key. {remedy}")
    if not (typed.isascii() and typed.isprintable()):
        raise InputError(f"{name}'s key has characters that a key cannot have. {remedy}")
    return typed


class Service:
    """After a failure the service is left alone for a while, so that a batch does not wait for it at each claim.

    `remedies` says what this service means by an HTTP status.
    """

    def __init__(
        self,
        settings: SourceSettings,
        secrets: Mapping[str, str] | None = None,
        remedies: Mapping[int, str] | None = None,
        *,
        post: bool = False,
        at_once: int = 1,
    ) -> None:
        self._fetcher = Fetcher(settings.timeout, settings.contact, secrets=secrets or {})
        self._remedies, self._post = remedies or {}, post
        self._keep = settings.cache_hours * 3600
        self._folder = cache_folder() / "sources"
        self._turn = threading.Semaphore(at_once)
        self._failure: FetchError | None = None
        self._down_until = 0.0
        with suppress(OSError):
            for path in self._folder.glob("*.json"):
                if time.time() - path.stat().st_mtime >= self._keep:
                    path.unlink()

    def ask(self, url: str, params: Params) -> dict[str, Any]:
        """The reply, which is one JSON object."""
        return self.dated(url, params, json_object)[0]

    def dated(self, url: str, params: Params, read: Callable[[bytes], T]) -> tuple[T, dt.date]:
        """The reply as `read` takes it, from the cache if it is there and fresh, and the day it was retrieved."""
        path = self._folder / f"{hashlib.sha256(json.dumps([url, params]).encode()).hexdigest()}.json"
        with self._turn:
            with suppress(OSError, FetchError):
                if time.time() - (kept := path.stat().st_mtime) < self._keep:
                    return read(path.read_bytes()), dt.date.fromtimestamp(kept)
            if self._failure and time.monotonic() < self._down_until:
                raise self._failure
            try:
                body = self._fetcher.get(url, params, post=self._post)[0]
                reply = read(body)
            except FetchError as error:
                if remedy := self._remedies.get(error.status or 0):
                    error.args = (f"{error}: {remedy}",)
                if error.status != TOO_LARGE:  # That says nothing of the next request.
                    self._failure, self._down_until = error, time.monotonic() + max(error.wait, REST)
                raise
            if self._keep:
                with suppress(OSError):
                    # Replies give away what is being checked.
                    self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                    with replacing(path) as draft:
                        draft.write_bytes(body)
            return reply, dt.date.today()


def json_object(body: bytes) -> dict[str, Any]:
    """A reply that should be one, and no error."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise FetchError("its reply is not the JSON expected")
    if "error" in reply:
        raise FetchError("its reply is an error")
    return reply


def objects(reply: Any, *keys: str) -> list[dict[str, Any]]:
    """The objects in the list at `keys`. Any field may be absent, or of another type."""
    for key in keys:
        reply = reply.get(key) if isinstance(reply, dict) else None
    return [item for item in reply if isinstance(item, dict)] if isinstance(reply, list) else []
