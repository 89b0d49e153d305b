"""A user's GGUF file in this process, on llama.cpp."""

import hashlib
import json
import os
import platform
import secrets
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from dubito.errors import ModelError, ReplyError
from dubito.models import hub
from dubito.models.language.model import Request
from dubito.models.language.prompt import tightened
from dubito.settings import cache_folder

# A check goes back and forth between prompts. Each slot keeps one prompt, and the passages last read with it.
_SLOTS = 3
_ALTERNATIVES = 10
_THINKING_TOKENS = 1000


class _UnparsedError(ReplyError):
    """llama.cpp cannot read the reply as a turn of the model's chat."""


class GgufRuntime:
    """Loads on first use. Calls from several threads take turns."""

    def __init__(self, name: str, threads: int, context: int) -> None:
        self._name, self._threads, self._context = name, threads, context
        self._thinks = False
        self._key = secrets.token_urlsafe()
        self._turn = Lock()
        self._slots: dict[str, int] = {}
        self._prefixes = cache_folder() / "prefixes"

    @cached_property
    def identity(self) -> str:
        """The file's fingerprint."""
        return hub.identity(str(self._file()))

    def complete(self, request: Request) -> dict[str, Any]:
        """A grammar makes the reply fit the schema. A model whose chat must open with its thoughts is left room."""
        messages, scored = [*request.prefix, *request.messages], {"logprobs": True, "top_logprobs": _ALTERNATIVES}
        with self._turn:
            slot = self._slot(request)
            if not self._thinks:
                grammar = _library().json_schema_to_grammar(tightened(request.schema))
                try:
                    return self._chat(messages, request.max_tokens, slot, grammar=grammar, **scored)
                except _UnparsedError:
                    self._thinks = True
            shape = {"type": "json_schema", "json_schema": {"schema": request.schema}}
            return self._chat(messages, request.max_tokens + _THINKING_TOKENS, slot, response_format=shape, **scored)

    def _file(self) -> Path:
        if not (path := Path(self._name).expanduser()).is_file():
            raise ModelError(f"There is no file {path}. Correct the setting models.language.")
        return path

    @cached_property
    def _server(self) -> Any:
        xllamacpp = _library()
        params = xllamacpp.CommonParams()
        params.model.path = str(self._file())
        params.n_parallel, params.n_ctx, params.cache_ram_mib = _SLOTS, _SLOTS * self._context, 0
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = self._threads
        # Weights are repacked for the CPU as they load. A mapped file would keep them in memory twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        params.verbosity, params.warmup, params.ui = -1, False, False
        # The runtime always listens on a loopback port too, which other users of the machine can reach.
        params.api_keys = [self._key]
        self._prefixes.mkdir(parents=True, exist_ok=True)
        params.slot_save_path = f"{self._prefixes}{os.sep}"
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            raise ModelError(
                f"Cannot load the language model {self._name} ({error}). "
                "Name a sound GGUF file in models.language, or use --profile quick."
            ) from error

    def _chat(self, messages: list[dict[str, str]], max_tokens: int, slot: int, **options: Any) -> dict[str, Any]:
        body = {"messages": messages, "max_tokens": max_tokens, "temperature": 0, "id_slot": slot, **options}
        body["chat_template_kwargs"] = {"enable_thinking": False, "reasoning_effort": "low"}
        server = self._server
        try:
            reply = server.handle_chat_completions(body)
        except (RuntimeError, ValueError) as error:
            raise _UnparsedError(
                f"Cannot read the reply of {self._name} ({error}). Serve it with llama-server."
            ) from error
        if "choices" not in reply:
            raise ReplyError(f"The language model refused the text ({reply.get('error', reply)}). Give a shorter one.")
        return dict(reply["choices"][0])

    def _slot(self, request: Request) -> int:
        """A slot that has read the prompt's fixed part. That takes a minute on two cores, so it is kept on disk."""
        name = hashlib.sha256(json.dumps([self.identity, _library().__version__, request.prefix]).encode()).hexdigest()[
            :24
        ]
        slot = self._slots.pop(name, None)
        if slot is None:
            free = set(range(_SLOTS)) - set(self._slots.values())
            slot = min(free) if free else self._slots.pop(next(iter(self._slots)))
            if not self._transfer("restore", slot, name):
                print("The language model is reading one of its prompts. This happens once.", file=sys.stderr)
                with suppress(_UnparsedError):
                    self._chat([*request.prefix, {"role": "user", "content": ""}], 1, slot)
                if self._transfer("save", slot, draft := f"{name}.partial-{os.getpid()}"):
                    (self._prefixes / draft).replace(self._prefixes / name)
        self._slots[name] = slot
        return slot

    def _transfer(self, action: str, slot: int, name: str) -> bool:
        import httpx2

        return httpx2.post(
            f"{self._server.listening_address}/slots/{slot}",
            params={"action": action},
            json={"filename": name},
            headers={"Authorization": f"Bearer {self._key}"},
            timeout=None,
            trust_env=False,
        ).is_success


def _library() -> Any:
    """Its wheel stops the whole process on a CPU that lacks the instructions it was built for."""
    from numpy._core._multiarray_umath import __cpu_features__

    remedy = "Use the default language model, which runs on any CPU, or a server."
    if platform.machine().lower() in ("x86_64", "amd64") and not __cpu_features__["AVX2"]:
        raise ModelError(f"A GGUF file needs a CPU with AVX2, which this one lacks. {remedy}")
    try:
        import xllamacpp
    except ImportError as error:
        raise ModelError(f"Cannot load llama.cpp ({error}). On Debian, install libgomp1. {remedy}") from error
    return xllamacpp
