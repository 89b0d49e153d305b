"""A GGUF model in this process, on llama.cpp."""

import hashlib
import json
import os
import secrets
import sys
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from dubito.errors import ModelError, ReplyError
from dubito.models import hub
from dubito.models.language.model import Request
from dubito.settings import cache_folder

RECIPE = "gguf q4_0 1"
_CONTEXT = 3072
# A check goes back and forth between prompts. Each slot keeps one prompt, and the passages last read with it.
_SLOTS = 3
_ALTERNATIVES = 10
# The layout of the demonstrations. Left free, a model that is stuck fills its reply with white space.
_LAYOUT = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}
_NO_CLOSING_BRACKET = r"^[^\]}]*$"


class LocalRuntime:
    """Loads on first use. Calls from several threads take turns."""

    def __init__(self, name: str, threads: int) -> None:
        self._name, self._threads = name, threads
        self._key = secrets.token_urlsafe()
        self._turn = Lock()
        self._slots: dict[str, int] = {}
        self._prefixes = cache_folder() / "prefixes"

    @cached_property
    def identity(self) -> str:
        """A hub model with its revision, or a file's fingerprint."""
        return f"{hub.identity(self._name)} {RECIPE}"

    def complete(self, request: Request) -> dict[str, Any]:
        """The grammar makes the reply fit the schema."""
        from xllamacpp import json_schema_to_grammar

        grammar = json_schema_to_grammar(_tightened(request.schema) | _LAYOUT)
        options = {"grammar": grammar, "logprobs": True, "top_logprobs": _ALTERNATIVES}
        with self._turn:
            slot = self._slot(request)
            return self._chat([*request.prefix, *request.messages], request.max_tokens, slot, **options)

    def _file(self) -> Path:
        path = Path(self._name).expanduser()
        if path.suffix.lower() == ".gguf":
            if not path.is_file():
                raise ModelError(f"There is no file {path}. Correct the setting models.language.")
            return path
        return hub.prepared(self._name, RECIPE, _convert) / "model.gguf"

    @cached_property
    def _server(self) -> Any:
        import psutil
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(self._file())
        params.n_parallel, params.n_ctx, params.cache_ram_mib = _SLOTS, _SLOTS * _CONTEXT, 0
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = self._threads or min(
            psutil.cpu_count(logical=False) or 1, len(getattr(psutil.Process(), "cpu_affinity", list)()) or sys.maxsize
        )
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
        reply = self._server.handle_chat_completions(body | {"chat_template_kwargs": {"enable_thinking": False}})
        if "choices" not in reply:
            raise ReplyError(f"The language model refused the text ({reply.get('error', reply)}). Give a shorter one.")
        return dict(reply["choices"][0])

    def _slot(self, request: Request) -> int:
        """A slot that has read the prompt's fixed part. That takes a minute on two cores, so it is kept on disk."""
        from xllamacpp import __version__

        name = hashlib.sha256(json.dumps([self.identity, __version__, request.prefix]).encode()).hexdigest()[:24]
        slot = self._slots.pop(name, None)
        if slot is None:
            free = set(range(_SLOTS)) - set(self._slots.values())
            slot = min(free) if free else self._slots.pop(next(iter(self._slots)))
            if not self._transfer("restore", slot, name):
                print("The language model is reading one of its prompts. This happens once.", file=sys.stderr)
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


def _tightened(schema: Any) -> Any:
    """A model may take a quotation's last mark for the end of its string. It must not then close the JSON inside it."""
    if not isinstance(schema, dict):
        return schema
    free = schema.get("type") == "string" and "enum" not in schema
    return {"pattern": _NO_CLOSING_BRACKET} | schema if free else {key: _tightened(own) for key, own in schema.items()}


def _convert(source: Path, out: Path) -> None:
    from dubito.models.language.convert import convert

    convert(source, out / "model.gguf")
