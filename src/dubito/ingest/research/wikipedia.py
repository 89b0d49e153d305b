"""Wikipedia, in the claim's language."""

import re
from collections.abc import Callable
from urllib.parse import quote, urljoin

from dubito.errors import InputError
from dubito.ingest.lists.rows import as_text
from dubito.ingest.research.source import SEARCHES, Link
from dubito.ingest.research.wiki_page import read_wiki_page
from dubito.ingest.sources.queries import keywords, named, sentence
from dubito.ingest.sources.service import Service, json_object, objects
from dubito.records import Claim
from dubito.records.research import Page
from dubito.settings.desk import SourceSettings

_JSON = {"format": "json", "formatversion": "2"}


class Wikipedia:
    """An article is dated by the day that it is read, since anyone may have changed it until then."""

    name, searches, pages, edited = "Wikipedia", SEARCHES, 3, True

    def __init__(self, settings: SourceSettings) -> None:
        if not settings.contact:
            raise InputError("Wikipedia asks who is calling. Set DUBITO_SOURCES__CONTACT to your e-mail or site.")
        self._url, self._service = settings.wikipedia_url, Service(settings)

    def queries(self, claim: Claim) -> list[str]:
        """The claim, and its subject alone."""
        return [sentence(claim.text), *named(claim.text, claim.language)[:1]]

    def search(self, query: str, language: str) -> list[Link]:
        """Every word must be in an article, so fewer are tried until one is found. A link's preview is its title."""
        url, words = self._api(language), keywords(query, language)
        for asked in filter(None, dict.fromkeys(" ".join(words[:length]) for length in (6, 4, 2))):
            params = _JSON | {"action": "query", "list": "search", "srsearch": asked, "srlimit": "3", "srprop": ""}
            if hits := objects(self._service.ask(url, params), "query", "search"):
                titles = [as_text(hit["title"]) for hit in hits if hit.get("title")]
                return [Link(urljoin(url, f"/wiki/{quote(title.replace(' ', '_'))}"), title) for title in titles]
        return []

    def read(self, link: Link, language: str, warn: Callable[[str], object]) -> Page:
        """The page as it is shown."""
        params = _JSON | {"action": "parse", "page": link.preview, "prop": "text", "redirects": "1"}
        reply, day = self._service.dated(self._api(language), params, json_object)
        page = as_text(reply["parse"].get("text")) if isinstance(reply.get("parse"), dict) else ""
        found = read_wiki_page(page.encode(errors="replace"), link.address, day, link.preview)
        return Page(source=link.address, retrieved=day, paragraphs=found)

    def _api(self, language: str) -> str:
        return self._url.replace("{language}", language if re.fullmatch("[a-z]{2,3}", language) else "en")
