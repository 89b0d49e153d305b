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
from numpy.typing import NDArray

from dubito.errors import ReplyError
from dubito.models import hub
from dubito.models.language.model import Request
from dubito.models.language.native.checkpoint import CONTEXT, Checkpoint
from dubito.models.language.native.decoder import Adapted, Decoder, Memory
from dubito.models.language.native.generation import generate
from dubito.models.language.prompt import Message
from dubito.models.protocols import Floats
from dubito.models.tokenizing import load_tokenizer
from dubito.settings import cache_folder

# The first names the arithmetic, which fitted weights depend on. The second names the converted files.
RECIPE, _FILES = "onnx int7 1", "4"
# A check goes back and forth between prompts. Each keeps the text that was last read with it.
_MEMORIES = 4
_SOURCE = "source.txt"
LEAST_ATTENTION = 1e-4
"""Added to a line's share of attention before its logarithm is taken."""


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
            adapted = Adapted(request.adapter.weights, self._reply_adapted_from(request)) if request.adapter else None
            logits = partial(self._decoder.logits, memory, adapted=adapted)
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

    def scores(self, request: Request) -> tuple[Floats, Floats]:
        """What the request's adapter makes of its last lines, and a logit for each line before them.

        The first come from the state at the end and its mean over those lines. The second come from the attention that
        each earlier line gets, likewise at the end and on average.
        """
        assert request.adapter
        weights, (tokens, start) = request.adapter.weights, self._left_open(request)
        with self._turn:
            states, attention = self._decoder.attending(self._memory(request.prefix), tokens, Adapted(weights, start))
        looks = np.log(_pooled(attention) @ self.lines(request) + LEAST_ATTENTION)
        return _pooled(states) @ weights["scores"] + weights["bias"], weights["pointer"] @ looks

    def lines(self, request: Request) -> NDArray[np.float32]:
        """A row for each token before the adapted ones, with a 1 for the line of the message that it is in."""
        text, lead = request.messages[-1]["content"], len(self._tokens(request.prefix, "user"))
        offsets = self._tokenizer.encode(f"{text}\n", add_special_tokens=False).offsets
        numbers = [*[-1] * lead, *(text.count("\n", 0, at) for at, _ in offsets)][: self._left_open(request)[1]]
        return np.equal.outer(numbers, range(text.count("\n") + 1 - request.adapted_lines)).astype(np.float32)

    def rehearse(self, request: Request, reply: str | None = None) -> dict[str, Any]:
        """All of a request that no adapter changes, from which one can be taught to score it or to give a `reply`.

        That is the adapted tokens' `hidden` states as they enter the layers that read, the `attention` (the keys and
        values) of the adapted layers for the tokens between the prefix and them, and the reply's `tokens`.
        """
        with self._turn:
            written, (tokens, start) = self._encoded(reply or ""), self._left_open(request)
            if written:
                tokens, start = [*self._prompt(request), *written[:-1]], self._reply_adapted_from(request)
            memory, own = self._memory(request.prefix), slice(len(self._tokens(request.prefix, "user")), start)
            hidden = self._decoder.rehearse(memory, tokens, start, writing=bool(written))
            return {"hidden": hidden, "attention": self._attention(memory, own, bool(written)), "tokens": written}

    def rehearse_prefix(self, prefix: list[Message], *, writing: bool) -> Floats:
        """The `attention` that all requests with one prompt share."""
        with self._turn:
            return self._attention(self._memory(prefix), slice(len(self._tokens(prefix, "user"))), writing)

    def _attention(self, memory: Memory, tokens: slice, writing: bool) -> Floats:
        layers = self._decoder.checkpoint.taught(writing=writing)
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

    def _left_open(self, request: Request) -> tuple[list[int], int]:
        """The tokens of a request whose last message is left open, and the place of the first that is adapted."""
        *earlier, last = request.messages
        tokens = [*self._tokens([*request.prefix, *earlier], "user"), *self._encoded(f"{last['content']}\n")]
        return self._within_context(tokens, request), len(tokens) - len(self._encoded(f"{_adapted(request)}\n"))

    def _reply_adapted_from(self, request: Request) -> int:
        chat = self._decoder.checkpoint.chat
        ending = self._encoded(_adapted(request) + chat.closing + chat.opened("assistant"))
        return len(self._prompt(request)) - len(ending)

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


def _adapted(request: Request) -> str:
    return "\n".join(request.messages[-1]["content"].split("\n")[-request.adapted_lines :])


def _pooled(states: Floats) -> Floats:
    return np.concatenate([states[-1], states.mean(axis=0)])


def _convert(source: Path, out: Path) -> None:
    from dubito.models.language.native.graph import convert

    convert(source, out)
    (out / _SOURCE).write_text(hub.fingerprint(sorted(source.glob("*.safetensors"))))
