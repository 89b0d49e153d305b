"""Long streams, a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# Enough for the embedder to batch by length, and well within what one statement may bind.
BATCH = 2048


def batched(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    """`items` in lists of `size`. This is `itertools.batched`, which Python 3.11 lacks."""
    stream = iter(items)
    while batch := list(islice(stream, size)):
        yield batch
