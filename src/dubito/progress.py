"""Progress bars on standard error, drawn only on a terminal."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, showing a bar once the work has taken a second."""
    yield from tqdm(items, desc=description, total=total, disable=None, delay=1, leave=False)
