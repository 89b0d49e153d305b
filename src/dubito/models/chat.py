"""A chat model behind any OpenAI-compatible server."""

import json
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from dubito.errors import InputError, ModelError
from dubito.records import explain

Reply = TypeVar("Reply", bound=BaseModel)

ATTEMPTS = 3
_TIMEOUT = 180
_LONGEST_WAIT = 20
_LARGEST_REPLY = 1_000_000
_MAX_TOKENS = 1500
_WRAPPING = re.compile(r"<think>.*?</think>|```(?:json)?", re.DOTALL)


class _Again(Exception):
    """A fault that another attempt may not have."""

    def __init__(self, fault: str, wait: float = 0) -> None:
        super().__init__(fault)
        self.wait = wait


class ChatClient:
    """Asks for JSON of a given shape. Replies are only ever parsed and validated."""

    def __init__(self, url: str, model: str, key: str | None = None) -> None:
        if not re.match(r"https?://[^/\s]", url):
            raise InputError("The chat server's address is no URL. Give one such as http://localhost:8080/v1.")
        if key and not (key.isascii() and key.strip().isprintable()):
            raise InputError("The chat server's key has characters that a key cannot have. Copy it again.")
        self._url = f"{url.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        self._shown = re.sub(r"//[^/]*@", "//", url)
        self._model, self._headers = model, {"Authorization": f"Bearer {key.strip()}"} if key else {}

    def ask(self, system: str, user: str, schema: type[Reply], check: Callable[[Reply], object] | None = None) -> Reply:
        """The model's reply. `check` may refuse one with a ValueError, and the model is then told why."""
        shape = schema.model_json_schema()
        messages = [
            {"role": "system", "content": f"{system}\nReply with JSON only, in this shape: {json.dumps(shape)}"},
            {"role": "user", "content": user},
        ]
        form = {"type": "json_schema", "json_schema": {"name": schema.__name__, "schema": shape}}
        fault = ""
        for attempt in range(ATTEMPTS):
            body = {"model": self._model, "messages": messages, "response_format": form, "max_tokens": _MAX_TOKENS}
            try:
                reply = schema.model_validate_json(self._post(body | {"temperature": 0.3 * attempt}))
                if check:
                    check(reply)
                return reply
            except _Again as error:
                fault = str(error)
                time.sleep(error.wait * (attempt < ATTEMPTS - 1))
            except ValueError as error:
                fault = (explain(error) if isinstance(error, ValidationError) else str(error))[:200]
                messages[1] = {"role": "user", "content": f"{user}\n\nYour last reply was refused: {fault}."}
        raise ModelError(
            f"The chat model at {self._shown} gave no usable reply in {ATTEMPTS} attempts ({fault}). "
            "Try again, or use a stronger model."
        )

    def _post(self, body: dict[str, Any]) -> str:
        import httpx

        try:
            with httpx.stream("POST", self._url, json=body, headers=self._headers, timeout=_TIMEOUT) as response:
                self._refuse(response.status_code, response.headers.get("retry-after", ""))
                data, deadline = b"", time.monotonic() + _TIMEOUT
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise _Again("the reply does not end")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ModelError(
                f"Cannot reach the chat server at {self._shown} ({type(error).__name__}). "
                "Start it, or correct its address."
            ) from error
        try:
            return _WRAPPING.sub("", json.loads(data)["choices"][0]["message"]["content"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise _Again("the reply is no chat completion") from None

    def _refuse(self, status: int, retry_after: str) -> None:
        if status == 429 or status >= 500:
            raise _Again(f"HTTP {status}", min(int(retry_after), _LONGEST_WAIT) if retry_after.isdecimal() else 1)
        if status != 200:
            remedy = "Set its key" if status in (401, 403) else "Check its address (often ending in /v1) and model name"
            raise ModelError(f"The chat server at {self._shown} answered HTTP {status}. {remedy}.")
