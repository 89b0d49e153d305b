"""A prompt is a TOML file beside its stage: instructions, demonstrations, and the schema of the reply."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, Self

from pydantic import Field

from dubito.records import Record

Message = dict[str, str]
Given = Mapping[str, str | Sequence[str] | None]
Schema = dict[str, Any]

# How chat templates spell their control tokens: <|im_end|>, </s>, <start_of_turn>. [INST] loses its brackets.
_CONTROL = re.compile(r"<(?=[^\s\d])")
_BRACKETS = str.maketrans("[]{}", "()()")
_QUOTATION = re.compile(r'(?<!\w)"(?=\S)')
_NO_CLOSING_BRACKET = r"^[^\]}]*$"
# The layout of the demonstrations. Left free, a model that is stuck fills its reply with white space.
_LAYOUT = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}


def fenced(text: str) -> str:
    """Users' words as data: on one line, so that they cannot open a field, and with no control token.

    Brackets become round and quotation marks curly, since a model that copied JSON's own would end its string there.
    """
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return _QUOTATION.sub("“", _CONTROL.sub("‹", line.translate(_BRACKETS))).replace('"', "”")


def written(given: Given) -> str:
    """One field a line. The items of a list are numbered, so that a reply can cite them."""
    lines = []
    for name, value in given.items():
        if value and isinstance(value, str):
            lines.append(f"{name}: {fenced(value)}")
        elif value:
            lines += [f"{name}:", *(f"[{number}] {fenced(item)}" for number, item in enumerate(value, 1))]
    return "\n".join(lines)


def tightened(schema: Schema) -> Schema:
    """For a grammar. A model that takes a quotation's last mark for its string's end must not close the JSON."""

    def within(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        free = part.get("type") == "string" and "enum" not in part
        return {"pattern": _NO_CLOSING_BRACKET} | part if free else {key: within(own) for key, own in part.items()}

    return dict(within(schema) | _LAYOUT)


class Demonstration(Record):
    """An input and the reply that it should get."""

    given: dict[str, str | list[str] | None]
    reply: dict[str, Any]


def turns(demonstrations: Iterable[Demonstration]) -> list[Message]:
    """Demonstrations as a chat that has taken place."""
    return [
        message
        for each in demonstrations
        for message in (
            {"role": "user", "content": written(each.given)},
            {"role": "assistant", "content": json.dumps(each.reply, ensure_ascii=False)},
        )
    ]


class Prompt(Record):
    """`fields` holds the JSON schema of each field of the reply, in the order in which they are written.

    A prompt that asks several things of one text has `tasks`, of which one closes each request. An adapter applies from
    the last `adapted_lines` of a request on.
    """

    instructions: str
    fields: dict[str, Schema]
    max_tokens: int
    demonstrations: list[Demonstration] = Field(default=[])
    tasks: dict[str, str] = Field(default={})
    adapted_lines: int = 1

    @classmethod
    @cache
    def load(cls, package: str, name: str) -> Self:
        """The prompt `name`.toml of a package."""
        return cls.model_validate(tomllib.loads((files(package) / f"{name}.toml").read_text(encoding="utf-8")))

    @property
    def prefix(self) -> list[Message]:
        """The part that never changes, which a runtime reads once."""
        return [{"role": "system", "content": self.instructions.strip()}, *turns(self.demonstrations)]

    def reply_schema(self, narrowed: Mapping[str, Schema | None]) -> Schema:
        """The reply's schema, with some fields narrowed for one call, or left out by None."""
        fields = {
            name: schema | (narrowed.get(name) or {})
            for name, schema in self.fields.items()
            if narrowed.get(name, {}) is not None
        }
        return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
