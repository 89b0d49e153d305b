"""Tables from Eurostat: its table of contents, then JSON-stat from its statistics API."""

import csv
import re
from collections.abc import Iterator

from dubito.errors import InputError
from dubito.ingest.fetch import FetchError
from dubito.ingest.sources.catalogues import nearest
from dubito.ingest.sources.service import Service, json_object
from dubito.models.protocols import Embedder
from dubito.records.tables import Table
from dubito.settings.desk import SourceSettings

# Eurostat queues a request for more than this, to be collected later.
_MOST_VALUES = 500_000


def _contents(body: bytes) -> dict[str, str]:
    """The titles, by code, of the data sets that can be fetched whole."""
    try:
        rows = list(csv.DictReader(body.decode("utf-8-sig", "replace").splitlines(), delimiter="\t", restval=""))
        titles = {
            row["code"]: row["title"].strip()
            for row in rows
            if row["type"] in ("table", "dataset") and re.fullmatch(r"\w+", row["code"])
            if re.fullmatch(r"[0-9]{1,9}", row["values"]) and int(row["values"]) < _MOST_VALUES
        }
    except (KeyError, csv.Error):
        titles = {}
    if not titles:
        raise FetchError("its reply is not the table of contents")
    return titles


class Eurostat:
    """A data set is fetched whole, so that ranks and records can be computed."""

    def __init__(self, settings: SourceSettings) -> None:
        self._url, self._service = settings.eurostat_url.rstrip("/"), Service(settings)

    def tables(self, topic: str, embedder: Embedder) -> Iterator[Table]:
        """The data sets nearest to a topic."""
        from dubito.ingest.tables.jsonstat import from_jsonstat

        titles, _ = self._service.dated(f"{self._url}/catalogue/toc/txt", {"lang": "en"}, _contents)
        for code in nearest(topic, titles, embedder):
            url = f"{self._url}/statistics/1.0/data/{code}"
            reply, day = self._service.dated(url, {"format": "JSON", "lang": "EN"}, json_object)
            try:
                yield from from_jsonstat(reply, url, retrieved=day)
            except InputError:
                raise FetchError("its reply is not JSON-stat") from None
