"""What all records share."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

Method = Literal["default", "paper"]
ProfileName = Literal["careful", "quick"]


class Record(BaseModel):
    """Immutable data. Change it with `model_copy(update=...)`."""

    model_config = ConfigDict(frozen=True)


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


def explain(error: ValidationError) -> str:
    """Pydantic's report as one line."""
    faults = []
    for fault in error.errors():
        field = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(message if fault["type"] == "value_error" or not field else f"{field}: {message}")
    return "; ".join(faults)
