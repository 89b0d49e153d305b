"""What all records share."""

import hashlib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from dubito.errors import InputError

Method = Literal["default", "paper"]
ProfileName = Literal["careful", "quick"]


class Record(BaseModel):
    """Immutable data. Change it with `model_copy(update=...)`."""

    model_config = ConfigDict(frozen=True)

    @classmethod
    def from_user(cls, fields: Mapping[str, Any]) -> Self:
        """The record, or an `InputError` that says in plain words what is wrong with its fields."""
        try:
            return cls.model_validate(dict(fields))
        except ValidationError as error:
            raise InputError(explain(error)) from None


class Span(Record):
    """Characters `start` to `end` (excluded) of a text."""

    start: int
    end: int


class Label(StrEnum):
    """The six-step scale, from most false to most true."""

    PANTS_ON_FIRE = "pants-on-fire"
    FALSE = "false"
    MOSTLY_FALSE = "mostly-false"
    HALF_TRUE = "half-true"
    MOSTLY_TRUE = "mostly-true"
    TRUE = "true"

    @property
    def step(self) -> int:
        """The place on the scale, 0 to 5."""
        return list(Label).index(self)


def fingerprint(text: str) -> str:
    """Any text as a short name that is safe in an address or an attribute."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


_PLAIN = {
    "missing": "it is needed, so fill it in",
    "string_too_long": "it is too long, so keep it to {max_length:,} characters",
    "too_long": "there are too many, so give {max_length:,} at most",
    "string_pattern_mismatch": "give a full web address, starting with https://",
    "enum": "choose one of {expected}",
    "literal_error": "choose one of {expected}",
    "greater_than": "give more than {gt}",
    "greater_than_equal": "give {ge} or more",
    "less_than_equal": "give {le} or less",
    "list_type": "give a list",
    "string_type": "give text",
    "float_parsing": "give a number",
    "int_parsing": "give a whole number",
    "date_from_datetime_parsing": "give a date such as 2024-03-31",
    "date_parsing": "give a date such as 2024-03-31",
    "union_tag_invalid": "choose one of {expected_tags}",
}


def in_words(fault: Mapping[str, Any], place: Sequence[str | int]) -> str:
    """One of pydantic's faults in plain words, without the input."""
    message = str(fault["msg"]).removeprefix("Value error, ")
    message = _PLAIN[fault["type"]].format(**fault.get("ctx", {})) if fault["type"] in _PLAIN else message
    return message if fault["type"] == "value_error" or not place else f"{'.'.join(map(str, place))}: {message}"


def explain(error: ValidationError) -> str:
    """Pydantic's report as one line."""
    return "; ".join(in_words(fault, fault["loc"]) for fault in error.errors())
