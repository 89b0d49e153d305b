"""A lesson as an adapter that gives scores is taught it."""

from dataclasses import dataclass

from dubito.models.language.model import Request


@dataclass(frozen=True)
class Shown:
    """A request and the number of its class. Those of one `contrast` are taught in one step, to show what differs.

    For each source that decides it, `deciding` has the numbers of its lines in the message, counted from 0.
    """

    request: Request
    truth: int
    contrast: str
    set_aside: bool
    deciding: tuple[tuple[int, ...], ...] = ()
