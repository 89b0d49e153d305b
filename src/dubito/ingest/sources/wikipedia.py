"""Evidence from Wikipedia, in the claim's language."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, urljoin

from dubito.errors import InputError
from dubito.ingest.lists.rows import as_text
from dubito.ingest.sources.queries import keywords
from dubito.ingest.sources.service import Service, objects
from dubito.records import Claim, Paragraph, Question
from dubito.settings.desk import SourceSettings

ARTICLES = 3
QUESTIONS = 3
_QUERY = {"action": "query", "format": "json", "formatversion": "2"}


class Wikipedia:
    """The best articles for the claim, and the best one for each of its first questions."""

    def __init__(self, settings: SourceSettings) -> None:
        if not settings.contact:
            raise InputError("Wikipedia asks who is calling. Set DUBITO_SOURCES__CONTACT to your e-mail or site.")
        self._url, self._service = settings.wikipedia_url, Service(settings)

    def find(self, claim: Claim, questions: Sequence[Question]) -> Iterator[Paragraph | str]:
        """The paragraphs of the articles found."""
        url = self._url.replace("{language}", claim.language if re.fullmatch("[a-z]{2,3}", claim.language) else "en")
        read = set()
        for text, count in [(claim.text, ARTICLES), *((question.statement, 1) for question in questions[:QUESTIONS])]:
            for title in self._titles(url, keywords(text, claim.language), count):
                if title not in read:
                    read.add(title)
                    yield from self._article(url, title)

    def _titles(self, url: str, words: list[str], count: int) -> list[str]:
        """Every word must be in an article, so fewer are tried until one is found."""
        for query in filter(None, dict.fromkeys(" ".join(words[:length]) for length in (6, 4, 2))):
            params = _QUERY | {"list": "search", "srsearch": query, "srlimit": str(ARTICLES), "srprop": ""}
            if hits := objects(self._service.ask(url, params), "query", "search"):
                return [as_text(hit["title"]) for hit in hits if hit.get("title")][:count]
        return []

    def _article(self, url: str, title: str) -> Iterator[Paragraph]:
        reply = self._service.ask(url, _QUERY | {"prop": "extracts", "explaintext": "1", "titles": title})
        source = urljoin(url, f"/wiki/{quote(title.replace(' ', '_'))}")
        lines = [
            x.strip() for page in objects(reply, "query", "pages") for x in as_text(page.get("extract")).split("\n")
        ]
        for number, text in enumerate(line for line in lines if line and not line.startswith("==")):
            yield Paragraph(source=source, paragraph=number, text=text)
