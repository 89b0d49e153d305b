"""Evidence from the web, through the desk's own SearXNG instance."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from dubito.errors import InputError
from dubito.ingest.documents.evidence import read_url
from dubito.ingest.fetch import Fetcher, FetchError
from dubito.ingest.lists.rows import as_text
from dubito.ingest.sources.queries import sentence
from dubito.ingest.sources.service import Service, json_object, objects
from dubito.records import Claim, Paragraph, Question
from dubito.settings.desk import SourceSettings

RESULTS = 5
PAGES = 2


def _answered(body: bytes) -> dict[str, Any]:
    """With its engines down it still answers 200. That is no "nothing found", and must not be cached as one."""
    reply = json_object(body)
    if reply.get("unresponsive_engines") and not reply.get("results"):
        raise FetchError("its search engines did not answer")
    return reply


class Searxng:
    """One search a claim, as its limiter allows few. The pages are read whole: a snippet is no exact quote."""

    def __init__(self, settings: SourceSettings, pages: Fetcher | None = None) -> None:
        if not settings.searxng_url:
            raise InputError("SearXNG needs the address of your instance. Set DUBITO_SOURCES__SEARXNG_URL.")
        self._url = settings.searxng_url.rstrip("/").removesuffix("/search") + "/search"
        self._service = Service(settings)
        self._pages = pages or Fetcher(settings.timeout, settings.contact, public_only=True)
        self._read = lru_cache(maxsize=64)(lambda url: read_url(url, fetcher=self._pages))

    def find(self, claim: Claim, questions: Sequence[Question]) -> Iterator[Paragraph | str]:
        """The paragraphs of the pages found, and a warning for each page that cannot be read."""
        for url in self._addresses(claim):
            try:
                yield from self._read(url)
            except InputError as error:
                yield str(error)

    def _addresses(self, claim: Claim) -> list[str]:
        urls: dict[str, None] = {}
        query = sentence(claim.text)
        for page in range(1, PAGES + 1 if query else 1):
            params = {"q": query, "format": "json", "language": claim.language, "pageno": str(page)}
            try:
                results = objects(self._service.dated(self._url, params, _answered)[0], "results")
            except FetchError as error:
                if urls:
                    break
                if error.status == 403:
                    raise FetchError("it answered HTTP 403: add json to search.formats in its settings.yml") from None
                if error.status == 429:
                    raise FetchError("its limiter refused: add this machine to pass_ip in its limiter.toml") from None
                raise
            urls |= dict.fromkeys(as_text(result["url"]) for result in results if result.get("url"))
            if not results or len(urls) >= RESULTS:
                break
        return list(urls)[:RESULTS]
