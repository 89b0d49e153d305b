"""Asking a language model for a reply of a given shape, and how sure it was of each choice."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self, cast

import numpy as np

from dubito.errors import ReplyError
from dubito.models.language.adapter import Adapter
from dubito.models.language.prompt import Demonstration, Given, Message, Prompt, Schema, turns, written
from dubito.models.protocols import Floats
from dubito.models.scores import ScoreCache

# Stands in for the probability of a choice where a server reports none.
_UNREPORTED = 0.9
_MOST_BRACES = 100


@dataclass(frozen=True)
class Request:
    """`prefix` is the same for every call with one prompt."""

    prefix: list[Message]
    messages: list[Message]
    schema: Schema
    max_tokens: int
    adapter: Adapter | None = None
    adapted_lines: int = 1

    @classmethod
    def of(cls, prompt: Prompt, given: Given, adapter: Adapter | None = None) -> Self:
        """The plainest request that a prompt makes."""
        schema = prompt.reply_schema({})
        return cls(prompt.prefix, [_asking(given, "")], schema, prompt.max_tokens, adapter, prompt.adapted_lines)


class Runtime(Protocol):
    """Where a model runs."""

    @property
    def identity(self) -> str:
        """Names the weights. Loads nothing."""

    def complete(self, request: Request) -> dict[str, Any]:
        """The greedy reply, as one choice of OpenAI's chat completion."""


class OpenRuntime(Runtime, Protocol):
    """One whose model can be looked into."""

    @property
    def fingerprint(self) -> str:
        """Names the weights and their arithmetic, wherever they came from."""

    def state(self, request: Request) -> Floats:
        """The model's hidden state at the end of the request. Nothing is written."""

    def scores(self, request: Request) -> tuple[Floats, Floats]:
        """The logits that the request's adapter gives for its last lines, and one for each line before them."""


@dataclass(frozen=True)
class Replied:
    """A reply that fits its schema. `chances` has the probability of each choice, for the fields with a fixed set."""

    fields: dict[str, Any]
    chances: dict[str, dict[str, float]]

    def __getitem__(self, field: str) -> Any:
        return self.fields[field]


class LanguageModel:
    """Replies are only ever parsed and validated, and are kept by model and prompt."""

    def __init__(self, runtime: Runtime, cache: ScoreCache) -> None:
        self.runtime, self._cache = runtime, cache

    def ask(
        self,
        prompt: Prompt,
        given: Given,
        narrowed: Mapping[str, Schema | None] | None = None,
        demonstrations: Sequence[Demonstration] = (),
        task: str = "",
        adapter: Adapter | None = None,
    ) -> Replied:
        """The reply to `given`. `demonstrations` follow the prompt's own. Raises `ReplyError` for an unusable one."""
        messages, schema = [*turns(demonstrations), _asking(given, task)], prompt.reply_schema(narrowed or {})
        request = replace(Request.of(prompt, given, adapter), messages=messages, schema=schema)
        asked = {name: part for name, part in vars(request).items() if name != "adapter"}
        key = self._key([asked, adapter.identity] if adapter else asked)
        if known := self._cache.find([key]):
            return Replied(**json.loads(known[key]))
        replied = _parsed(self.runtime.complete(request), request.schema)
        self._cache.keep({key: json.dumps(vars(replied)).encode()})
        return replied

    @property
    def is_open(self) -> bool:
        """Whether it gives a `state`."""
        return hasattr(self.runtime, "state")

    @property
    def fingerprint(self) -> str:
        """Names the model that a decision is fitted on."""
        return cast(OpenRuntime, self.runtime).fingerprint if self.is_open else self.runtime.identity

    def state(self, prompt: Prompt, given: Given, task: str) -> Floats:
        """What the model has in mind when it has read `given` and the task."""
        request = Request(prompt.prefix, [_asking(given, task)], {}, 0)
        return self._kept("state", request, cast(OpenRuntime, self.runtime).state)

    def scores(self, prompt: Prompt, given: Given, adapter: Adapter) -> tuple[Floats, Floats]:
        """An adapter's logit for each of its classes, and for each line of `given` as the one that decides."""
        request, runtime = Request.of(prompt, given, adapter), cast(OpenRuntime, self.runtime)
        both = self._kept(adapter.identity, request, lambda asked: np.concatenate(runtime.scores(asked)))
        return both[: len(adapter.weights["bias"])], both[len(adapter.weights["bias"]) :]

    def _kept(self, kind: str, request: Request, compute: Callable[[Request], Floats]) -> Floats:
        key = self._key([kind, request.prefix, request.messages])
        if not (known := self._cache.find([key])):
            known = {key: compute(request).astype(np.float16).tobytes()}
            self._cache.keep(known)
        return np.frombuffer(known[key], np.float16).astype(np.float32)

    def _key(self, asked: object) -> bytes:
        return hashlib.sha256(json.dumps([self.runtime.identity, asked]).encode()).digest()


def _asking(given: Given, task: str) -> Message:
    return {"role": "user", "content": "\n".join(filter(None, [written(given), task]))}


def _parsed(choice: dict[str, Any], schema: Schema) -> Replied:
    """Servers that do not hold a model to the schema let it think aloud, or wrap the JSON in a fence or in prose."""
    from jsonschema import ValidationError, validate

    try:
        fields = _last_object(_answer(choice))
        # Some servers cannot be told how long a list may be.
        limits = {name: field["maxItems"] for name, field in schema["properties"].items() if "maxItems" in field}
        fields |= {name: fields[name][:limit] for name, limit in limits.items()}
        validate(fields, schema)
        tokens = (choice.get("logprobs") or {}).get("content") or []
        listed = {name: field["enum"] for name, field in schema["properties"].items() if "enum" in field}
        return Replied(fields, {name: _chances(tokens, name, fields[name], listed[name]) for name in listed})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ValidationError) as error:
        fault = "was cut off" if choice.get("finish_reason") == "length" else "is not the JSON that was asked for"
        raise ReplyError(f"The language model's reply {fault}. Shorten the claim, or use a stronger model.") from error


def _answer(choice: dict[str, Any]) -> str:
    """Some servers leave the answer among the thoughts. Thoughts that were cut off hold drafts at best."""
    message = choice["message"]
    content = str(message.get("content") or "")
    if choice.get("finish_reason") == "length" and not (content.lstrip().startswith("{") or "</think>" in content):
        return ""
    return content or str(message.get("reasoning_content") or message["reasoning"])


def _last_object(text: str) -> dict[str, Any]:
    """What comes before it is thought, which may hold drafts. A reply that opens with the object is all answer."""
    found, at = [], 0 if text.lstrip().startswith("{") else text.rfind("</think>") + 1
    for _ in range(_MOST_BRACES):
        if (at := text.find("{", at)) < 0:
            break
        try:
            fields, at = json.JSONDecoder(strict=False).raw_decode(text, at)
            found.append(fields)
        except ValueError:
            at += 1
    return dict(found[-1])


def _chances(tokens: Sequence[dict[str, Any]], field: str, chosen: str, choices: Sequence[str]) -> dict[str, float]:
    """From the alternatives to the token in which the field's value begins. Choices should begin differently."""
    starts = [found.end() for found in re.finditer(rf'"{field}"\s*:\s*"', "".join(each["token"] for each in tokens))]
    mass, at = dict.fromkeys(choices, 0.0), 0
    for token in tokens if starts else []:
        if at + len(token["token"]) > starts[-1]:
            lead = token["token"][: starts[-1] - at]
            for other in token["top_logprobs"]:
                begun = other["token"].removeprefix(lead)
                fitting = [choice for choice in choices if begun and choice.startswith(begun)]
                for choice in [chosen] if chosen in fitting else fitting[:1]:
                    mass[choice] += math.exp(other["logprob"])
            break
        at += len(token["token"])
    if not (total := sum(mass.values())):
        return {
            choice: _UNREPORTED if choice == chosen else (1 - _UNREPORTED) / (len(choices) - 1) for choice in choices
        }
    return {choice: round(share / total, 5) for choice, share in mass.items()}
