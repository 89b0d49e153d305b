"""What the web, Wikipedia and a ZIM file have in common."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from dubito.records import Claim
from dubito.records.research import Page

SEARCHES = 10


@dataclass(frozen=True)
class Link:
    """A search result. `preview` is the search engine's excerpt, which is no exact quote."""

    address: str
    preview: str = ""
    date: dt.date | None = None


class Source(Protocol):
    """Something to search and read. Any thread may call it, and a failure is an `InputError`."""

    name: str
    searches: int
    """How many it gets for one claim, unless the settings say."""
    pages: int
    """How many are read for the claim itself."""
    edited: bool
    """Whether it is a work of reference, where the claim's own words are no mere repeat."""

    def queries(self, claim: Claim) -> list[str]:
        """What to search for first."""

    def search(self, query: str, language: str) -> list[Link]:
        """Best first."""

    def read(self, link: Link, language: str, warn: Callable[[str], object]) -> Page:
        """A result, whole."""
