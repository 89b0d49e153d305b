"""A model behind any OpenAI-compatible server."""

import json
import re
import time
from dataclasses import dataclass
from typing import Any

from dubito.errors import InputError, ModelError, ReplyError
from dubito.models.language.model import Request

_ATTEMPTS = 3
_TIMEOUT = 600
_LONGEST_WAIT = 20
_LARGEST_REPLY = 20_000_000
# A model that thinks first spends its tokens before the reply begins.
_THINKING_TOKENS = 4000
_SHOWN = 200
_ABOUT_THE_TEXT = re.compile(r"context[ _](?:length|size|window)|content[ _](?:filter|policy)", re.IGNORECASE)
_REFUSABLE = {"max_tokens": "max_completion_tokens", "temperature": None, "logprobs": None}


@dataclass(frozen=True)
class _Response:
    status: int
    body: bytes
    retry_after: str


class ServerRuntime:
    """A parameter that the server refuses by name, as OpenAI's reasoning models do, is left out from then on."""

    def __init__(self, url: str, model: str, key: str | None = None) -> None:
        if not re.match(r"https?://[^/\s]", url):
            raise InputError("The chat server's address is no URL. Give one such as http://localhost:8080/v1.")
        if key and not (key.isascii() and key.strip().isprintable()):
            raise InputError("The chat server's key has characters that a key cannot have. Copy it again.")
        self._url = f"{url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._shown = re.sub(r"//[^/]*@", "//", url)
        self._model, self._headers = model, {"Authorization": f"Bearer {key.strip()}"} if key else {}
        self._refused: set[str] = set()

    @property
    def identity(self) -> str:
        """The address, less any password, and the model's name there."""
        return f"{self._shown} {self._model}"

    def complete(self, request: Request) -> dict[str, Any]:
        """A busy server is asked again."""
        attempts = 0
        while (response := self._post(sent := self._body(request))).status != 200:
            said = response.body.decode(errors="replace")
            named = {name for name in _REFUSABLE if name in said and name in sent}
            if response.status == 400 and named and not _ABOUT_THE_TEXT.search(said):
                self._refused |= named
                continue
            attempts += 1
            busy = response.status >= 500 or (response.status == 429 and "insufficient_quota" not in said)
            if not busy or attempts == _ATTEMPTS:
                raise self._error(response.status, said)
            time.sleep(min(int(response.retry_after), _LONGEST_WAIT) if response.retry_after.isdecimal() else 1)
        try:
            return dict(json.loads(response.body)["choices"][0])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ReplyError(f"The reply of {self._shown} is no chat completion. Check the address.") from None

    def _body(self, request: Request) -> dict[str, Any]:
        system, *rest = request.prefix
        shaped = f"{system['content']}\nReply with JSON only, in this shape: {json.dumps(request.schema)}"
        body = {
            "model": self._model,
            "messages": [system | {"content": shaped}, *rest, *request.messages],
            "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}},
            "max_tokens": request.max_tokens + _THINKING_TOKENS,
            "temperature": 0,
            "logprobs": True,
        }
        for name in tuple(self._refused):
            value = body.pop(name)
            if instead := _REFUSABLE[name]:
                body[instead] = value
        return body | ({"top_logprobs": 5} if "logprobs" in body else {})

    def _post(self, body: dict[str, Any]) -> _Response:
        import httpx2

        try:
            with httpx2.stream("POST", self._url, json=body, headers=self._headers, timeout=_TIMEOUT) as response:
                data, deadline = bytearray(), time.monotonic() + _TIMEOUT
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise ReplyError(f"The reply of {self._shown} does not end. Use another model.")
                return _Response(response.status_code, bytes(data), response.headers.get("retry-after", ""))
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise ModelError(
                f"Cannot reach the chat server at {self._shown} ({type(error).__name__}). "
                "Start it, or correct its address."
            ) from error

    def _error(self, status: int, said: str) -> ModelError:
        if status in (401, 403):  # The body of such a reply may repeat the key.
            return ModelError(f"The chat server at {self._shown} answered HTTP {status}. Set its key.")
        cause = " ".join("".join(filter(str.isprintable, said[:_SHOWN])).split())
        if status == 413 or (status == 400 and _ABOUT_THE_TEXT.search(said)):
            return ReplyError(f"The chat server at {self._shown} refused this text ({cause}). Give a shorter one.")
        return ModelError(
            f"The chat server at {self._shown} answered HTTP {status} ({cause}). "
            "Check its address (often ending in /v1), the model's name and any quota."
        )
