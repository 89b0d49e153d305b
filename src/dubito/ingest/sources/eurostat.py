"""Tables from Eurostat: its table of contents, then JSON-stat from its statistics API."""

import csv
import re
from collections.abc import Iterator
from typing import Any

from dubito.errors import InputError
from dubito.ingest.fetch import FetchError
from dubito.ingest.sources.catalogues import nearest
from dubito.ingest.sources.service import TOO_LARGE, Service, json_object
from dubito.models.protocols import Embedder
from dubito.records.tables import Table
from dubito.settings.desk import SourceSettings

# Eurostat queues a request for more than this, to be collected later. It counts every cell that a data set could have,
# and its contents list only those that are filled, so a set that is listed as smaller may still be refused.
_MOST_VALUES = 500_000
_NARROWER: tuple[dict[str, str], ...] = ({}, {"lastTimePeriod": "10"})


def _data(body: bytes) -> dict[str, Any]:
    """A request that is too large may get a 200 reply that holds only a warning."""
    if "warning" in (reply := json_object(body)) and "dimension" not in reply:
        raise FetchError("the data set is too large", TOO_LARGE)
    return reply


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
        """The data sets nearest to a topic. One that is too large is reported after the others are given."""
        titles, _ = self._service.dated(f"{self._url}/catalogue/toc/txt", {"lang": "en"}, _contents)
        too_large = False
        for code in nearest(topic, titles, embedder):
            found = self._data_set(f"{self._url}/statistics/1.0/data/{code}")
            too_large |= found is None
            yield from found or ()
        if too_large:
            raise FetchError("the data set is too large")

    def _data_set(self, url: str) -> list[Table] | None:
        """Whole or, failing that, its latest periods. None if even those are too many."""
        from dubito.tables.files.jsonstat import from_jsonstat

        for narrowed in _NARROWER:
            try:
                reply, day = self._service.dated(url, {"format": "JSON", "lang": "EN"} | narrowed, _data)
                return from_jsonstat(reply, url, retrieved=day)
            except FetchError as error:
                if error.status != TOO_LARGE:
                    raise
            except InputError:
                raise FetchError("its reply is not JSON-stat") from None
        return None
