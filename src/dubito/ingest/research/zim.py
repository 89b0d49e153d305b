"""A Kiwix ZIM file, searched where it lies through its own index. Nothing is embedded, and nothing is sent out."""

import datetime as dt
import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import Any

from dubito.errors import InputError
from dubito.ingest.lists.claimreview import day
from dubito.ingest.research.source import SEARCHES, Link
from dubito.ingest.research.wiki_page import read_wiki_page
from dubito.ingest.sources.queries import keywords, named, sentence
from dubito.limits import MAX_FOUND_PAGE, check_size
from dubito.records import Claim
from dubito.records.research import Page

_CANONICAL = re.compile(rb'<link rel="canonical" href="(https?://[^"\s]+)"')
_RESULTS, _WORDS, _NAMES = 10, 6, 3


class Zim:
    """An article is dated as the file is."""

    searches, pages, edited = SEARCHES, 8, True

    def __init__(self, path: Path) -> None:
        self.name, self._path = path.name, path

    @contextmanager
    def opened(self) -> Iterator[Any]:
        """The archive. Opening one reads only its header, and a drive may come and go between two uses."""
        try:
            from libzim.reader import Archive
        except ImportError:
            raise InputError("A ZIM file needs libzim. Install it with `pip install 'dubito[zim]'`.") from None
        if not self._path.is_file():
            raise InputError(f"{self._path} is not there. Connect its drive, or use `dubito library remove`.")
        try:
            archive = Archive(self._path)
            if not archive.has_fulltext_index:
                raise InputError(f"{self._path} has no full-text index. Download a ZIM file that has one.")
            yield archive
        except (RuntimeError, KeyError):
            raise InputError(f"{self._path} is no ZIM file, or is damaged or cut short. Download it again.") from None

    def queries(self, claim: Claim) -> list[str]:
        """The claim."""
        return [sentence(claim.text)]

    def search(self, query: str, language: str) -> list[Link]:
        """The index wants every word, and one that the claim gets wrong is in no article. So parts of it vote."""
        from_names = named(query, language)[:_NAMES]
        others = [word for word in keywords(query, language) if word not in " ".join(from_names).split()]
        terms = [*from_names, *others][:_WORDS]
        parts = [terms, *([name] for name in from_names), *combinations(terms, 2)]
        votes = defaultdict[str, float](float)
        with self.opened() as archive:
            from libzim.search import Query, Searcher

            searcher = Searcher(archive)
            for part in filter(None, dict.fromkeys(map(" ".join, parts))):
                search = searcher.search(Query().set_query(part))
                for rank, path in enumerate(search.getResults(0, _RESULTS), 1):
                    votes[path] += len(part.split()) / rank
        return [Link(f"{self._path}/{path}") for path in sorted(votes, key=lambda path: -votes[path])[:_RESULTS]]

    def read(self, link: Link, language: str, warn: Callable[[str], object]) -> Page:
        """An article is cited by its address on the web, if it gives one."""
        with self.opened() as archive:
            item = archive.get_entry_by_path(link.address.removeprefix(f"{self._path}/")).get_item()
            check_size(link.address, item.size, MAX_FOUND_PAGE)
            data, title = bytes(item.content), item.title
            date = (
                day(archive.get_metadata("Date").decode(errors="replace")) if "Date" in archive.metadata_keys else None
            )
        canonical = _CANONICAL.search(data)
        source = html.unescape(canonical[1].decode(errors="replace")) if canonical else link.address
        found = read_wiki_page(data, source, date, title)
        return Page(source=source, retrieved=date or dt.date.today(), paragraphs=found)
