"""A model behind any OpenAI-compatible server."""

import json
import re
import time
from typing import Any

from dubito.errors import InputError, ModelError, ReplyError
from dubito.models.language.model import Request

# In seconds, where the server names no wait. A rate limit is mostly by the minute.
_WAITS = {429: (2, 4, 8, 16, 32), 500: (1, 2)}
_TIMEOUT = 600
_LONGEST_WAIT = 60
_LARGEST_REPLY = 20_000_000
# A model that thinks first spends its tokens before the reply begins.
_THINKING_TOKENS = 4000
_SHOWN = 200
_ABOUT_THE_TEXT = re.compile(r"context[ _](?:length|size|window)|content[ _](?:filter|policy)", re.IGNORECASE)
_BOUNDS = ("minimum", "maximum", "minItems", "maxItems")
# What a request can do without, and how a server names each when it refuses it. The first that is named goes.
_REFUSABLE = {
    "bounds": "|".join(_BOUNDS[2:]) + r"|['\"`](?:minimum|maximum)|minimum, maximum",
    "max_tokens": "max_tokens",
    "temperature": "temperature",
    "logprobs": "logprobs",
    "response_format": "response_format|json_schema",
}
_UNNAMED = "default"


class ServerRuntime:
    """A parameter that the server refuses by name, as OpenAI's reasoning models do, is left out from then on."""

    def __init__(self, url: str, model: str, key: str | None = None) -> None:
        if not re.match(r"https?://[^/\s]", url):
            raise InputError("The chat server's address is no URL. Give one such as http://localhost:8080/v1.")
        if key and not (key.isascii() and key.strip().isprintable()):
            raise InputError("The chat server's key has characters that a key cannot have. Copy it again.")
        self._url = url.rstrip("/").removesuffix("/chat/completions")
        self._shown = re.sub(r"//[^/]*@", "//", url)
        self._model, self._headers = model, {"Authorization": f"Bearer {key.strip()}"} if key else {}
        self._refused: set[str] = set()
        self._served = model

    @property
    def identity(self) -> str:
        """The address, less any password, and the model's name there."""
        return f"{self._shown} {self._model}"

    def complete(self, request: Request) -> dict[str, Any]:
        """A busy server is asked again."""
        attempts, limited = 0, True
        while True:
            refused, served = frozenset(self._refused), self._served
            status, said, retry_after = self._send("POST", "chat/completions", self._body(request, refused, limited))
            if status == 200:
                break
            named = (name for name, words in _REFUSABLE.items() if name not in refused and re.search(words, said))
            waits = () if "insufficient_quota" in said else _WAITS.get(min(status, 500), ())
            if status == 400 and _ABOUT_THE_TEXT.search(said):
                if not limited:
                    raise self._error(status, said)
                # The room for thinking may be what passes the context. With no limit, a server gives all that is left.
                limited = False
            elif status in (400, 403, 422) and (name := next(named, None)):
                self._refused.add(name)
            elif status in (400, 404) and served == _UNNAMED and "model" in said.lower():
                self._served = self._only_model()
            elif attempts < len(waits):
                time.sleep(min(int(retry_after), _LONGEST_WAIT) if retry_after.isdecimal() else waits[attempts])
                attempts += 1
            else:
                raise self._error(status, said)
        try:
            return dict(json.loads(said)["choices"][0])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise ReplyError(f"The reply of {self._shown} is no chat completion. Check the address.") from None

    def _body(self, request: Request, refused: frozenset[str], limited: bool) -> dict[str, Any]:
        system, *rest = request.prefix
        shaped = f"{system['content']}\nReply with JSON only, in this shape: {json.dumps(request.schema)}"
        schema = _unbounded(request.schema) if "bounds" in refused else request.schema
        optional = {
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            "temperature": 0,
            "logprobs": True,
        }
        body = {name: value for name, value in optional.items() if name not in refused}
        if limited:
            limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
            body[limit] = request.max_tokens + _THINKING_TOKENS
        if "logprobs" in body:
            body["top_logprobs"] = 5
        return body | {"model": self._served, "messages": [system | {"content": shaped}, *rest, *request.messages]}

    def _only_model(self) -> str:
        try:
            names = [str(each["id"]) for each in json.loads(self._send("GET", "models")[1])["data"]]
        except (ValueError, LookupError, TypeError, RecursionError):
            names = []
        if len(names) != 1 or names == [_UNNAMED]:
            offered = f" It offers: {_one_line(', '.join(names))}." if names else ""
            raise ModelError(
                f"The chat server at {self._shown} needs a model's name. Set models.language_name.{offered}"
            )
        return names[0]

    def _send(self, method: str, route: str, body: dict[str, Any] | None = None) -> tuple[int, str, str]:
        """The reply's status, body and Retry-After."""
        import httpx2

        try:
            url = f"{self._url}/{route}"
            with httpx2.stream(method, url, json=body, headers=self._headers, timeout=_TIMEOUT) as response:
                data, deadline = bytearray(), time.monotonic() + _TIMEOUT
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise ReplyError(f"The reply of {self._shown} does not end. Use another model.")
                return (
                    response.status_code,
                    data.decode(errors="replace"),
                    response.headers.get("retry-after", ""),
                )
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise ModelError(
                f"Cannot reach the chat server at {self._shown} ({type(error).__name__}). "
                "Start it, or correct its address."
            ) from error

    def _error(self, status: int, said: str) -> ModelError:
        if status in (401, 403):  # The body of such a reply may repeat the key.
            return ModelError(f"The chat server at {self._shown} answered HTTP {status}. Set its key.")
        cause = _one_line(said)
        if status == 413 or (status == 400 and _ABOUT_THE_TEXT.search(said)):
            return ReplyError(f"The chat server at {self._shown} refused this text ({cause}). Give a shorter one.")
        return ModelError(
            f"The chat server at {self._shown} answered HTTP {status} ({cause}). "
            "Check its address (often ending in /v1), the model's name and any quota."
        )


def _one_line(said: str) -> str:
    return " ".join("".join(filter(str.isprintable, said[:_SHOWN])).split())


def _unbounded(schema: Any) -> Any:
    if not isinstance(schema, dict):
        return schema
    return {key: _unbounded(own) for key, own in schema.items() if key not in _BOUNDS}
