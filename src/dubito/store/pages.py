"""Long streams, a page at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Enough for the embedder to batch by length, and well within what one statement may bind.
PAGE = 2048


def pages(items: Iterable[T], size: int = PAGE) -> Iterator[list[T]]:
    """`items` in lists of `size`. This is `itertools.batched`, which Python 3.11 lacks."""
    stream = iter(items)
    while page := list(islice(stream, size)):
        yield page
