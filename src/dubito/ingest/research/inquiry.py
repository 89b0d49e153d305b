"""One claim's search for sources: the claim first, then each question that is still open, within a budget."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, zip_longest
from queue import Empty, SimpleQueue
from typing import TypeVar
from urllib.parse import unquote

from dubito.check.retrieval.sources import is_listed
from dubito.errors import InputError
from dubito.ingest.research.copies import once
from dubito.ingest.research.sites import is_primary, is_social
from dubito.ingest.research.source import Link, Source
from dubito.ingest.research.spread import post, spread
from dubito.ingest.sources.queries import sentence, short
from dubito.lexicon import say
from dubito.progress import track
from dubito.records import Claim, Paragraph, Question
from dubito.records.research import Page, Spread
from dubito.records.tables import Table
from dubito.settings import Settings
from dubito.text.bm25 import bm25
from dubito.text.words import stems

T = TypeVar("T")
_log = logging.getLogger(__name__)

_PAGES_A_QUESTION = 2
# A primary source is fetched as if it stood this many times higher in the results.
_PRIMARY_LEAD = 3
_PARAGRAPHS, _TABLES = 12, 6
# Seconds for reading a page once it has come.
_GRACE = 5


@dataclass
class _Wanted:
    """Results still to be tried, best first, and how many more pages are to be read of them."""

    source: Source
    links: list[Link]
    count: int


class Inquiry:
    """It remembers, so nothing is searched or fetched twice."""

    def __init__(self, claim: Claim, sources: Sequence[Source], settings: Settings) -> None:
        self._claim, self._sources = claim, sources
        self._budget, self._desk = settings.sources, settings.evidence
        self._seconds = self._budget.max_seconds
        self._searched: set[tuple[Source, str]] = set()
        self._seen: set[str] = set()
        self._fetched = Counter[Source]()
        self._stems_of = cache(partial(stems, language=claim.language))
        self._turn = threading.Lock()
        self._opening: list[Page] | None = None
        self.pages: list[Page] = []
        self.spread: list[Spread] = []
        self.warnings: list[str] = []

    @property
    def searches(self) -> int:
        """How many have been made."""
        return len(self._searched)

    def paragraphs(self, questions: Sequence[Question]) -> list[Paragraph]:
        """What the pages say on the claim and its questions, primary sources first."""
        pages = [[each for each in page if not isinstance(each, Table)] for page in self._pursue(questions)]
        asked = [self._claim.text, *(question.statement or question.text for question in questions)]
        return once(self._bearing(page, asked) for page in pages)

    def tables(self) -> list[Table]:
        """The pages' tables of figures that share most words with the claim."""
        found = [each for page in self._pursue([]) for each in page if isinstance(each, Table)]
        return [found[at] for at in self._best(self._stems(found), self._claim.text, _TABLES)]

    def _stems(self, paragraphs: Sequence[Paragraph]) -> list[list[str]]:
        return [self._stems_of(each.text) for each in paragraphs]

    def _best(self, texts: Sequence[list[str]], query: str, count: int) -> list[int]:
        scores = bm25(self._stems_of(query), texts)
        return sorted(range(len(texts)), key=lambda at: -scores[at])[:count]

    def _bearing(self, page: Sequence[Paragraph], asked: Sequence[str]) -> list[Paragraph]:
        """Of a long page, its opening and the paragraphs that share most words with a question, with neighbours."""
        texts = self._stems(page)
        best = [1, *(at for query in asked for at in self._best(texts, query, _PARAGRAPHS))]
        kept = {at + step for at in best for step in (-1, 0, 1)}
        return [each for at, each in enumerate(page) if at in kept or len(page) <= 3 * _PARAGRAPHS]

    def _pursue(self, questions: Sequence[Question]) -> list[Sequence[Paragraph]]:
        """With no questions, only the claim's own pages, so that what was read for it stays the same."""
        with self._turn:
            if self._opening is None:
                opening = {source: [source.queries(self._claim)] for source in self._sources}
                self._read(self._search(opening, lambda source: source.pages))
                self._opening = list(self.pages)
            further = [[self._query(each)] for each in questions if each.unsettled]
            self._read(self._search(dict.fromkeys(self._sources, further), lambda _: _PAGES_A_QUESTION))
            pages = list(self.pages) if questions else self._opening
        return [page.paragraphs for page in sorted(pages, key=lambda p: not is_primary(p.source, self._desk.trusted))]

    def _query(self, question: Question) -> str:
        """A short one if the question goes beyond the claim, and its whole wording once a reading has left it open."""
        text = question.statement or question.text
        if question.note or question.standing:
            return sentence(text)
        beyond = set(self._stems_of(text)) - set(self._stems_of(self._claim.text))
        return short(text, self._claim.language, self._claim.speaker) if beyond else ""

    def _search(self, topics: dict[Source, list[list[str]]], count: Callable[[Source], int]) -> list[_Wanted]:
        """Each topic is some queries, whose results are taken in turns."""
        due = [(s, query) for s in topics for query in chain(*topics[s]) if self._may_search(s, query)]
        jobs = [partial(source.search, query, self._claim.language) for source, query in due]
        found: dict[tuple[Source, str], list[Link]] = {}
        for (source, query), links in zip(due, self._together(jobs, "Searching"), strict=True):
            if isinstance(links, str):
                self._warn("down", source=source.name, cause=links.rstrip("."))
            elif links:
                found[source, query] = self._ranked(links)
            else:
                self._warn("empty", source=source.name, query=query)
        return [
            _Wanted(source, list(filter(None, chain(*zip_longest(*lists)))), count(source))
            for source in topics
            for queries in topics[source]
            if (lists := [found.pop((source, query)) for query in queries if (source, query) in found])
        ]

    def _may_search(self, source: Source, query: str) -> bool:
        if not query or (source, query) in self._searched:
            return False
        made = sum(searched is source for searched, _ in self._searched)
        if made >= (self._budget.max_searches or source.searches):
            if made > 1:
                self._warn("spent", setting="max_searches")
            return False
        if self._may_fetch(source):
            self._searched.add((source, query))
        return (source, query) in self._searched

    def _may_fetch(self, source: Source) -> bool:
        spent = {"max_seconds": self._seconds <= 0, "max_pages": self._fetched[source] >= self._budget.max_pages}
        for setting in filter(spent.get, spent):
            self._warn("spent", setting=setting)
        return not any(spent.values())

    def _ranked(self, links: Sequence[Link]) -> list[Link]:
        """Those to fetch. A post on social media is never evidence, and is listed from its excerpt."""
        places = {}
        for place, link in enumerate(links, 1):
            if is_listed(link.address, self._desk.excluded):
                continue
            if is_primary(link.address, self._desk.trusted):
                places[link] = place / _PRIMARY_LEAD
            elif not is_social(link.address):
                places[link] = place
            elif self._is_new(link.address) and (posted := post(self._claim, link.address, link.preview)):
                self.spread.append(posted.model_copy(update={"date": link.date}))
        return sorted(places, key=places.__getitem__)

    def _is_new(self, address: str) -> bool:
        key = unquote(address).partition("#")[0]
        new = key not in self._seen
        self._seen.add(key)
        return new

    def _read(self, wanted: Sequence[_Wanted]) -> None:
        """A result that cannot be read, or is only the claim's spread, gives its place to the next."""
        while due := [(each, link) for each in wanted for link in self._next(each)]:
            jobs = [partial(each.source.read, link, self._claim.language, self.warnings.append) for each, link in due]
            for (each, link), page in zip(due, self._together(jobs, "Reading pages"), strict=True):
                if isinstance(page, str):
                    self._warn("unread", page=link.address, cause=page.rstrip("."))
                elif self._keep(page, each.source):
                    each.count -= 1

    def _next(self, wanted: _Wanted) -> Iterator[Link]:
        taken = 0
        while taken < wanted.count and wanted.links and self._may_fetch(wanted.source):
            if self._is_new((link := wanted.links.pop(0)).address):
                taken += 1
                self._fetched[wanted.source] += 1
                yield link

    def _keep(self, page: Page, source: Source) -> bool:
        if is_listed(page.source, self._desk.excluded) or any(page.source == each.source for each in self.pages):
            return False
        primary = is_primary(page.source, self._desk.trusted)
        if is_social(page.source) and not primary:  # A short link led there.
            return False
        if found := spread(self._claim, page.paragraphs, source.edited or primary):
            self.spread.append(found)
        else:
            self.pages.append(page)
        return not found

    def _together(self, jobs: Sequence[Callable[[], T]], doing: str) -> list[T | str]:
        """Each job's outcome, or why it has none. A late one is left behind, and does not hold up the exit."""
        done: SimpleQueue[tuple[int, T | str]] = SimpleQueue()
        outcomes: list[T | str] = ["it took too long"] * len(jobs)
        start = time.monotonic()
        deadline = start + min(self._seconds, self._budget.timeout + _GRACE)
        for at, job in enumerate(jobs):
            threading.Thread(target=lambda at=at, job=job: done.put((at, _outcome(job))), daemon=True).start()
        for _ in track(jobs, doing) if jobs else ():
            try:
                at, outcome = done.get(timeout=max(deadline - time.monotonic(), 0))
            except Empty:
                break
            outcomes[at] = outcome
        self._seconds -= time.monotonic() - start
        return outcomes

    def _warn(self, key: str, **values: object) -> None:
        if (warning := say("sources", self._claim.language, key, **values)) not in self.warnings:
            self.warnings.append(warning)


def _outcome(job: Callable[[], T]) -> T | str:
    try:
        return job()
    except InputError as error:
        return str(error)
    except Exception as error:  # No stranger's page may end the check, whatever it does to a reader.
        _log.debug("A source failed.", exc_info=error)
        return f"it failed with {type(error).__name__}"
