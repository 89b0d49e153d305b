"""Outside sources of earlier checks and of evidence. None is asked unless the settings name it."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from dubito.ingest.fetch import FetchError
from dubito.ingest.sources.catalogues import topic
from dubito.ingest.sources.eurostat import Eurostat
from dubito.ingest.sources.google import Google
from dubito.ingest.sources.searxng import Searxng
from dubito.ingest.sources.wikipedia import Wikipedia
from dubito.ingest.sources.worldbank import WorldBank
from dubito.lexicon import say
from dubito.models.protocols import Embedder
from dubito.records import Claim, Entry, Paragraph, Question
from dubito.records.tables import Table
from dubito.settings.desk import DeskSettings, SourceSettings


class Source(Protocol):
    """A service that finds evidence."""

    def find(self, claim: Claim, questions: Sequence[Question]) -> Iterator[Paragraph | str]:
        """Paragraphs, and warnings as text."""


class Outside:
    """A source that is down costs a warning, never the check. One that is not set up is an error at once."""

    def __init__(self, settings: SourceSettings, desk: DeskSettings | None = None) -> None:
        self._google = Google(settings, desk or DeskSettings()) if "google" in settings.use else None
        self._sources: dict[str, Source] = {}
        if "wikipedia" in settings.use:
            self._sources["Wikipedia"] = Wikipedia(settings)
        if "searxng" in settings.use:
            self._sources["SearXNG"] = Searxng(settings)
        self._offices: dict[str, WorldBank | Eurostat] = {}
        if "worldbank" in settings.use:
            self._offices["World Bank"] = WorldBank(settings)
        if "eurostat" in settings.use:
            self._offices["Eurostat"] = Eurostat(settings)

    def checks(self, claim: Claim) -> tuple[list[Entry], list[str]]:
        """Earlier checks, and warnings."""
        try:
            return self._google.checks(claim) if self._google else [], []
        except FetchError as error:
            return [], [say("sources", claim.language, "down", source="Google Fact Check Tools", cause=error)]

    def tables(self, claim: Claim, embedder: Embedder) -> tuple[list[Table], list[str]]:
        """Tables from the statistics offices, and warnings."""
        tables, warnings = list[Table](), []
        for name, office in self._offices.items() if self._offices and (asked := topic(claim)) else ():
            try:
                tables.extend(office.tables(asked, embedder))
            except FetchError as error:
                warnings.append(say("sources", claim.language, "down", source=name, cause=error))
        return tables, warnings

    def paragraphs(self, claim: Claim, questions: Sequence[Question]) -> tuple[list[Paragraph], list[str]]:
        """Evidence, and warnings. What a source gave before it failed is kept."""
        found: list[Paragraph | str] = []
        for name, source in self._sources.items():
            try:
                found.extend(source.find(claim, questions))
            except FetchError as error:
                found.append(say("sources", claim.language, "down", source=name, cause=error))
        return [item for item in found if isinstance(item, Paragraph)], [i for i in found if isinstance(i, str)]
