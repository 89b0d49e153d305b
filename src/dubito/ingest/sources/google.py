"""Earlier checks from Google Fact Check Tools."""

from contextlib import suppress

from dubito.errors import InputError
from dubito.ingest.lists.claimreview import google_rows
from dubito.ingest.lists.entries import to_entry
from dubito.ingest.sources.queries import keywords, sentence
from dubito.ingest.sources.service import Service, api_key, objects
from dubito.records import Claim, Entry
from dubito.settings.desk import DeskSettings, SourceSettings

PAGES = 3
_REMEDIES = {
    400: "it says so to an API key that is not valid, so check DUBITO_SOURCES__GOOGLE_KEY",
    403: "enable the Fact Check Tools API for the key's project in the Google Cloud console",
}


class Google:
    """Its `claims:search`."""

    def __init__(self, settings: SourceSettings, desk: DeskSettings) -> None:
        self._url, self._desk = settings.google_url, desk
        self._service = Service(settings, {"X-Goog-Api-Key": api_key(settings.google_key, "Google")}, _REMEDIES)

    def checks(self, claim: Claim) -> list[Entry]:
        """The checks found for the whole claim or, failing that, for its main words."""
        found = self._search(sentence(claim.text)) or self._search(" ".join(keywords(claim.text, claim.language)[:4]))
        return list({entry.identity: entry.model_copy(update={"id": entry.identity}) for entry in found}.values())

    def _search(self, query: str) -> list[Entry]:
        entries, params = [], {"query": query, "pageSize": "10"}
        for _ in range(PAGES if query else 0):
            reply = self._service.ask(self._url, params)
            for row in (row for item in objects(reply, "claims") for row in google_rows(item, "reply")):
                with suppress(InputError):
                    entries.append(to_entry(row, self._desk))
            if not reply.get("nextPageToken"):
                break
            params = params | {"pageToken": str(reply["nextPageToken"])}
        return entries
