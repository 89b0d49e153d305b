"""A converted model in this process."""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from dubito.errors import ReplyError
from dubito.models import hub
from dubito.models.language.model import Request
from dubito.models.language.native.checkpoint import CONTEXT, Checkpoint
from dubito.models.language.native.decoder import Decoder, Memory
from dubito.models.language.native.generation import generate
from dubito.models.language.prompt import Message
from dubito.models.protocols import Floats
from dubito.models.tokenizing import load_tokenizer
from dubito.settings import cache_folder

# The first names the arithmetic, which fitted weights depend on. The second names the converted files.
RECIPE, _FILES = "onnx int7 1", "3"
# A check goes back and forth between prompts. Each keeps the text that was last read with it.
_MEMORIES = 4
_SOURCE = "source.txt"


class NativeRuntime:
    """Loads on first use. Calls from several threads take turns."""

    def __init__(self, name: str, threads: int) -> None:
        self._name, self.threads = name, threads
        self._turn = Lock()
        self._memories: dict[str, Memory] = {}

    @cached_property
    def identity(self) -> str:
        """A hub model with its revision, or a folder's fingerprint."""
        return f"{hub.identity(self._name)} {RECIPE}"

    @cached_property
    def fingerprint(self) -> str:
        """Names the weights, whether they came from the hub or from a folder."""
        return f"{(self._folder / _SOURCE).read_text()} {RECIPE}"

    def complete(self, request: Request) -> dict[str, Any]:
        """A grammar makes the reply fit the schema."""
        with self._turn:
            prompt, memory = self._prompt(request), self._memory(request.prefix)
            memory.turn_to(prompt)  # An earlier reply may have been written with another adapter.
            adapter = request.adapter.weights if request.adapter else None
            logits = partial(self._decoder.logits, memory, adapter=adapter, reply_at=len(prompt))
            return generate(logits, self._vocabulary, prompt, request.schema, request.max_tokens)

    def state(self, request: Request) -> Floats:
        """Three views of the last layer that reads, end to end. The request's last line is its task.

        They are the state as the text ends, its mean over the task, and its mean over the opening of the reply.
        Together they tell more than the last token's alone.
        """
        chat, task = self._decoder.checkpoint.chat, request.messages[-1]["content"].rpartition("\n")[2]
        asking, opening = (len(self._encoded(text)) for text in (task, chat.closing + chat.opened("assistant")))
        with self._turn:
            states = self._decoder.states(self._memory(request.prefix), self._prompt(request), 1 + asking + opening)
        return np.concatenate([part.mean(axis=0) for part in np.split(states, [1, 1 + asking])])

    def scores(self, request: Request) -> Floats:
        """What the request's adapter makes of its last line, from the state at the line's end and the mean over it."""
        assert request.adapter
        weights = request.adapter.weights
        with self._turn:
            states = self._decoder.states(self._memory(request.prefix), *self._to_last_line(request), weights)
        return np.asarray(_pooled(states) @ weights["scores"] + weights["bias"])

    def rehearse_line(self, request: Request) -> dict[str, Any]:
        """All of a request that no adapter changes, from which one can be taught to give its `scores`.

        That is the last line's `hidden` states as they enter the layers that read, those layers' `attention` for the
        lines before it, and the `state` that the scores would be given from with no adapter.
        """
        with self._turn:
            (tokens, last), memory = self._to_last_line(request), self._memory(request.prefix)
            state, first = _pooled(self._decoder.states(memory, tokens, last)), len(tokens) - last
            attention = self._attention(memory, "reading", slice(len(self._tokens(request.prefix, "user")), first))
            return {"hidden": memory.skimmed[first : len(tokens)].copy(), "attention": attention, "state": state}

    def rehearse(self, request: Request, reply: str) -> dict[str, Any]:
        """All of a request and its right reply that no adapter changes, from which one can be taught.

        That is the reply's `tokens`, their `hidden` states as they enter the layers that write, and those layers'
        `attention`, the keys and values, for the request less its prefix.
        """
        with self._turn:
            prompt, tokens, memory = self._prompt(request), self._encoded(reply), self._memory(request.prefix)
            self._decoder.logits(memory, prompt)
            hidden = self._decoder.states(memory, [*prompt, *tokens[:-1]], len(tokens) - 1)
            own = slice(len(self._tokens(request.prefix, "user")), len(prompt))
            return {"tokens": tokens, "hidden": hidden, "attention": self._attention(memory, "writing", own)}

    def rehearse_prefix(self, prefix: list[Message], part: str) -> Floats:
        """The `attention` that all requests with one prompt share."""
        with self._turn:
            return self._attention(self._memory(prefix), part, slice(len(self._tokens(prefix, "user"))))

    def _attention(self, memory: Memory, part: str, tokens: slice) -> Floats:
        layers = self._decoder.checkpoint.parts[part]
        return np.array([memory.attention[layer][:, 0, :, tokens] for layer in layers], np.float16)

    def unload(self) -> None:
        """Free the memory that the model takes, until it is next asked."""
        with self._turn:
            self.__dict__.pop("_decoder", None)

    def original(self) -> Checkpoint:
        """The weights as they were before their conversion."""
        return Checkpoint(hub.fetch(self._name))

    @cached_property
    def _folder(self) -> Path:
        return hub.prepared(self._name, f"{RECIPE} {_FILES}", _convert)

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._folder, self.threads)

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self._folder / "tokenizer.json")

    @cached_property
    def _vocabulary(self) -> Any:
        from llguidance import LLTokenizer

        config, spelt = self._decoder.checkpoint.config, (self._folder / "tokenizer.json").read_text(encoding="utf-8")
        return LLTokenizer(spelt, n_vocab=config["vocab_size"], eos_token=config["eos_token_id"])

    def _tokens(self, messages: Sequence[Message], then: str) -> list[int]:
        chat = self._decoder.checkpoint.chat
        text = "".join(f"{chat.opened(each['role'])}{each['content']}{chat.closing}" for each in messages)
        return self._encoded(text + chat.opened(then))

    def _encoded(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _prompt(self, request: Request) -> list[int]:
        return self._within_context(self._tokens([*request.prefix, *request.messages], "assistant"), request)

    def _to_last_line(self, request: Request) -> tuple[list[int], int]:
        """The tokens of a request whose one message is left open, and how many of them are its last line."""
        [text] = (f"{message['content']}\n" for message in request.messages)
        tokens = self._within_context([*self._tokens(request.prefix, "user"), *self._encoded(text)], request)
        return tokens, len(self._encoded(text.splitlines(keepends=True)[-1]))

    def _within_context(self, tokens: list[int], request: Request) -> list[int]:
        if len(tokens) + 2 * request.max_tokens > CONTEXT:
            raise ReplyError("The text is too long for the language model. Shorten it, or lower models.brief_tokens.")
        return tokens

    def _memory(self, prefix: list[Message]) -> Memory:
        """One that has read the prompt's fixed part. That takes up to half a minute, so it is kept on disk."""
        name = hashlib.sha256(json.dumps([self.identity, prefix]).encode()).hexdigest()[:24]
        if (memory := self._memories.pop(name, None)) is None:
            memory, path = Memory(self._decoder.checkpoint), cache_folder() / "prefixes" / f"{name}.npz"
            if path.is_file():
                memory.load(path)
            else:
                print("The language model is reading one of its prompts. This happens once.", file=sys.stderr)
                self._decoder.logits(memory, self._tokens(prefix, "user"))
                path.parent.mkdir(parents=True, exist_ok=True)
                memory.save(draft := path.with_suffix(f".partial-{os.getpid()}.npz"))
                draft.replace(path)
        self._memories = dict([*self._memories.items(), (name, memory)][-_MEMORIES:])
        return memory


def _pooled(states: Floats) -> Floats:
    return np.concatenate([states[-1], states.mean(axis=0)])


def _convert(source: Path, out: Path) -> None:
    from dubito.models.language.native.graph import convert

    convert(source, out)
    (out / _SOURCE).write_text(hub.fingerprint(sorted(source.glob("*.safetensors"))))
