"""The web, through a search engine. Pages are read whole, since an excerpt is no exact quote."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from dubito.check.retrieval.sources import is_listed
from dubito.ingest.documents.evidence import read_served
from dubito.ingest.documents.pages import is_page
from dubito.ingest.fetch import Fetcher, FetchError
from dubito.ingest.research.engines import Engine
from dubito.ingest.research.source import Link
from dubito.ingest.research.wiki_page import read_wiki_page
from dubito.ingest.sources.queries import sentence, short
from dubito.lexicon import say
from dubito.limits import MAX_FOUND, MAX_FOUND_PAGE, MB
from dubito.records import Claim
from dubito.records.research import Page
from dubito.settings.desk import SourceSettings

_PAYWALL = re.compile(rb'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)
_MEDIAWIKI = re.compile(rb'<meta name="generator" content="MediaWiki')
_PATIENCE = 2.0


def page_fetcher(settings: SourceSettings) -> Fetcher:
    """For strangers' addresses. Another result is a better use of the time than a long wait for one."""
    return Fetcher(settings.timeout, settings.contact, public_only=True, limit=MAX_FOUND, patience=_PATIENCE)


class Web:
    """An engine's results, read by the readers of `--evidence`."""

    pages, edited = 8, False

    def __init__(self, engine: Engine, fetcher: Fetcher, excluded: Sequence[str]) -> None:
        self.name, self.searches = engine.name, engine.searches
        self._engine, self._fetcher, self._excluded = engine, fetcher, excluded

    def queries(self, claim: Claim) -> list[str]:
        """The claim's own words find its spread and its checks. Its topic, less its figures, finds the record."""
        return [sentence(claim.text), short(claim.text, claim.language, claim.speaker)]

    def search(self, query: str, language: str) -> list[Link]:
        """The engine's results."""
        return self._engine.search(query, language)

    def read(self, link: Link, language: str, warn: Callable[[str], object]) -> Page:
        """A page is cited by the address that it came from. One that gives no date of its own takes the engine's."""
        url, today = link.address, dt.date.today()

        def follow(address: str) -> None:
            nonlocal url
            if is_listed(url := address, self._excluded):
                raise FetchError("it leads to a source that you exclude")

        try:
            data, kind = replace(self._fetcher, on_redirect=follow).get(link.address)
        except FetchError as error:
            if error.status in (401, 402, 403):
                raise FetchError(f"{error}, as a paywall or a ban on programs does") from None
            raise
        if len(data) > MAX_FOUND_PAGE and ("text/" in kind or is_page(data)):
            raise FetchError(f"it is over the limit of {MAX_FOUND_PAGE // MB} MB")
        if _MEDIAWIKI.search(data):
            return Page(source=url, retrieved=today, paragraphs=read_wiki_page(data, url, today))
        found = [each.model_copy(update={"date": each.date or link.date}) for each in read_served(data, kind, url)]
        if _PAYWALL.search(data):
            warn(say("sources", language, "paywall", page=url))
        return Page(source=url, retrieved=today, paragraphs=found)
