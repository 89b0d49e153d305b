"""Outside sources of earlier checks and of evidence. None is asked unless the settings name it."""

import threading
from collections.abc import Sequence
from pathlib import Path

from dubito.ingest.fetch import Fetcher, FetchError
from dubito.ingest.research.engines import Searxng, chosen, engine
from dubito.ingest.research.inquiry import Inquiry
from dubito.ingest.research.source import Source
from dubito.ingest.research.web import Web, page_fetcher
from dubito.ingest.research.wikipedia import Wikipedia
from dubito.ingest.research.zim import Zim
from dubito.ingest.sources.catalogues import topic
from dubito.ingest.sources.eurostat import Eurostat
from dubito.ingest.sources.google import Google
from dubito.ingest.sources.worldbank import WorldBank
from dubito.lexicon import say
from dubito.models.protocols import Embedder
from dubito.records import Claim, Entry
from dubito.records.tables import Table
from dubito.settings import Settings

# As many as a batch checks at once.
_REMEMBERED = 64


class Outside:
    """A source that is down costs a warning, never the check. One that is not set up is an error at once.

    `pages` fetches search results in place of the guarded fetcher.
    """

    def __init__(self, settings: Settings, pages: Fetcher | None = None) -> None:
        self._settings, own = settings, settings.sources
        self._google = Google(own, settings.desk) if "google" in own.use else None
        self._sources: list[Source] = [Wikipedia(own)] if "wikipedia" in own.use else []
        engines = [engine(own)] if "web" in own.use else []
        if "searxng" in own.use and not (engines and chosen(own) == "searxng"):
            engines.append(Searxng(own))
        self._sources += [Web(each, pages or page_fetcher(own), settings.evidence.excluded) for each in engines]
        self._offices: dict[str, WorldBank | Eurostat] = {}
        if "worldbank" in own.use:
            self._offices["World Bank"] = WorldBank(own)
        if "eurostat" in own.use:
            self._offices["Eurostat"] = Eurostat(own)
        self._inquiries: dict[Claim, Inquiry] = {}
        self._turn = threading.Lock()

    def checks(self, claim: Claim) -> tuple[list[Entry], list[str]]:
        """Earlier checks, and warnings."""
        try:
            return self._google.checks(claim) if self._google else [], []
        except FetchError as error:
            return [], [say("sources", claim.language, "down", source="Google Fact Check Tools", cause=error)]

    def tables(self, claim: Claim, embedder: Embedder) -> tuple[list[Table], list[str]]:
        """Tables from the statistics offices, and warnings."""
        tables, warnings = list[Table](), []
        if not (self._offices and (asked := topic(claim))):
            return [], []
        for name, office in self._offices.items():
            try:
                tables.extend(office.tables(asked, embedder))
            except FetchError as error:
                warnings.append(say("sources", claim.language, "down", source=name, cause=error))
        return tables, warnings

    def inquiry(self, claim: Claim, zims: Sequence[str] = ()) -> Inquiry:
        """The search for a claim's sources, in these ZIM files too. One that was begun lately goes on."""
        with self._turn:
            sources = [*(Zim(Path(path)) for path in zims), *self._sources]
            self._inquiries[claim] = found = self._inquiries.pop(claim, None) or Inquiry(claim, sources, self._settings)
            if len(self._inquiries) > _REMEMBERED:
                del self._inquiries[next(iter(self._inquiries))]
            return found

    def begun(self, claim: Claim) -> Inquiry | None:
        """The claim's search, if there is one."""
        return self._inquiries.get(claim)

    def forget(self, claim: Claim) -> None:
        """Let the claim's next search start afresh, with a new budget."""
        with self._turn:
            self._inquiries.pop(claim, None)
