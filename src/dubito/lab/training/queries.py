"""Claims whose earlier checks are known."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from dubito.checker import Checker
from dubito.models import Models
from dubito.records import ClaimInput, Entry, Label, Method
from dubito.settings import Settings


@dataclass(frozen=True)
class Query:
    """A claim, the ids of the entries that check it (none, if none does) and its true label where known."""

    given: ClaimInput
    expected: frozenset[str]
    label: Label | None = None


@contextmanager
def scratch_checker(
    entries: Sequence[Entry], settings: Settings, models: Models, method: Method = "default"
) -> Iterator[Checker]:
    """A checker on a temporary archive of `entries`."""
    with (
        TemporaryDirectory() as folder,
        Checker(Path(folder, "archive.db"), method=method, settings=settings, models=models) as checker,
    ):
        checker.store.archive.add(entries)
        yield checker
